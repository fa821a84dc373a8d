"""The public Python names. See docs/python.md."""
