#!/usr/bin/env python
from nbsite.cli import main

if __name__ == "__main__":
    main()
