"""Names for files that are made from a user's names."""

import re

# Matches a character that Windows refuses in a name, or the start of a device's name, such as con.txt.
_REFUSED_BY_WINDOWS = re.compile(r'[<>:"/\\|?*\0-\x1f]|(?i:^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)))')


def name_for_windows(name: str) -> str:
    """Return a file's name with _ for whatever Windows would refuse: `a:b.csv` becomes `a_b.csv`."""
    return _REFUSED_BY_WINDOWS.sub("_", name)
