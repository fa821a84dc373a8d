"""Where the files that ship with Wenbai are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
SHIPPED_DATA = _PACKAGE / "data"  # the built-in models, word lists and samples
LOCALE = _PACKAGE / "locale"
