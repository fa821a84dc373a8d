"""Word's fields that print one thing over another, whose text is only in their instruction."""

import re

# Matches such a field, and captures both things. Word's phonetic guide is
# EQ \* jc2 \o\ad(\s\up 9(yuè),说), and a circled character is EQ \o\ac(○,注).
_OVERLAY = re.compile(r"(?is)\s*eq\b.*?\\o\s*(?:\\a\w\s*)?\((.*)\)")
# Matches the part of such a field that is raised or lowered, such as \s\up 9(yuè).
_READING = re.compile(r"(?i)\\s\s*\\(?:up|do)\s*-?\d*\s*\([^()]*\)")
# Matches a switch, bracket or enclosing shape in such a field, such as \up 9 or ○.
_OVERLAY_MARKUP = re.compile(r"\\(?:up|do) ?-?\d*|\\[a-z]+|[(),;○□△◇]")
MAX_INSTRUCTION = 2_000


def base_text(instruction: str) -> str:
    """Return the text that an overlay prints on the line, or "" for any other field."""
    overlay = _OVERLAY.match(instruction[:MAX_INSTRUCTION])
    if not overlay:
        return ""
    base = _READING.sub("", overlay[1])
    # With nothing left, it is two short lines set in the height of one.
    return _OVERLAY_MARKUP.sub("", base).strip() or _OVERLAY_MARKUP.sub("", overlay[1]).strip()
