"""Whole pieces of work that need no Django, shared by the site, the commands and the library."""
