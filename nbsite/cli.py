"""The `nbsite` command, which is `manage.py` in a checkout."""

import io
import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "nbsite.settings"
    # Windows would otherwise write its local code page, which may have no Chinese.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    execute_from_command_line()


if __name__ == "__main__":
    main()
