"""Half characters, which JSON escapes and Python strings can hold but UTF-8 and databases cannot."""

import re

# Matches half of a UTF-16 pair, such as the "\ud83d" that is left when an emoji is cut in two.
SURROGATE = re.compile("[\ud800-\udfff]")


def without_surrogates(text: str, stand_in: str = "\ufffd") -> str:
    """Return the text with one stand-in for each half character, so that offsets into it still hold."""
    return SURROGATE.sub(stand_in, text)
