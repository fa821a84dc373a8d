r"""Rewrites an expression as people type it for Python or JavaScript into RE2's syntax.

This is done once, as a pattern is entered. A recipe holds only RE2, so a stored pattern's meaning never
changes: there, \w is still ASCII alone.
"""

import re
import sys

from classifier.engine.text.normalise import Kind, character_tables, normalise

_HAN = "㐀-鿿"  # \p{Han} is ten times as large a program, so \w{1,20} would pass the limit.
# All but \w and those. It skips ſ and the Kelvin sign, which would match s and k.
_NOT_WORD = (
    r"\x00-\x2f\x3a-\x40\x5b-\x5e\x60\x7b-\x{17e}"
    r"\x{180}-\x{2129}\x{212b}-\x{33ff}\x{a000}-\x{10ffff}"
)
_CODE = r"\\u\{(?P<braced>[0-9a-fA-F]{1,6})\}|\\u(?P<short>[0-9a-fA-F]{4})|\\U(?P<long>[0-9a-fA-F]{8})"
_HAN_NAMES = r"(?i:(?:script=|sc=|scx=|is)?hani?|unified_ideograph|incjk_?unified_?ideographs)"
_CLASS = r"\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*+\]"
_ESCAPE = rf"{_CODE}|\\(?P<property>[pP])\{{{_HAN_NAMES}\}}|\\."
# RE2 would take {,9}, {0, 9} and {0，9} for plain text, and find nothing.
_REPEAT = r"\{(?P<least>[0-9]*)[,，] ?(?P<most>[0-9]+)\}"
_OUTSIDE = re.compile(rf"(?P<quoted>\\Q.*?(?:\\E|$))|(?P<set>{_CLASS})|{_ESCAPE}|{_REPEAT}")
_INSIDE = re.compile(rf"{_ESCAPE}|.")


def to_re2(pattern: str) -> str:
    return _OUTSIDE.sub(_outside, pattern)


def _outside(match: re.Match[str]) -> str:
    """Rewrite a whole character class, or an escape that stands outside any."""
    if match["set"]:
        return _character_class(match["set"])
    if match["most"]:
        return f"{{{match['least'] or 0},{match['most']}}}"
    if match[0] == r"\w":
        return rf"[\w{_HAN}]"
    if match[0] == r"\W":
        return rf"[^\w{_HAN}]"
    return _escape(match)


def _character_class(text: str) -> str:
    """Rewrite a class such as [a-z一-龥], brackets included."""
    parts = list(_INSIDE.finditer(text))
    written = list(map(_escape, parts))
    for place, part in enumerate(parts[1:-1], 1):
        # Characters are normalised as texts are, but that must not move the end of a range of Han ones.
        ends_a_range = "-" in (parts[place - 1][0], parts[place + 1][0])
        character = written[place]
        if ends_a_range and len(character) == 1 and (part[0] != character or _is_folded_han(character)):
            written[place] = rf"\x{{{ord(character):x}}}"
    if r"\w" in written and _HAN not in text:
        written[written.index(r"\w")] += _HAN
    return "".join(_NOT_WORD if part == r"\W" else part for part in written)


def _escape(match: re.Match[str]) -> str:
    """Rewrite a code point or a name for Han characters as RE2 spells it. Anything else stays."""
    if match["property"]:
        return rf"\{match['property']}{{Han}}"
    digits = match["braced"] or match["short"] or match["long"]
    if not digits:
        return match[0]
    code = int(digits, 16)
    is_plain = 0x7F < code <= sys.maxunicode and chr(code).isprintable()
    return chr(code) if is_plain else rf"\x{{{code:x}}}"


def _is_folded_han(character: str) -> bool:
    return character_tables().kinds[ord(character)] == Kind.HAN and normalise(character) != character
