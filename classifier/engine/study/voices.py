"""Tells narration, quoted speech and verse apart, by punctuation and metre alone."""

import re
from collections.abc import Iterator
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from classifier.engine.text.sentences import Span

_HAN = "[\u3400-\u9fff\U00020000-\U0003ffff□]"
_STOP = "[，。！？；、,.!?;]"
# At least `least` verses in a row, all of five characters or all of seven.
_METRE = "|".join(
    rf"(?:{_HAN}{{{length}}}(?:{_STOP}|[ \u3000]|$)[ \u3000]*+){{%(least)s,}}+" for length in (5, 7)
)
_COUPLET = re.compile(rf"\s*+(?:{_METRE % {'least': 2}}|(?:{_HAN}{{4}}{_STOP}\s*+){{4,}}+)$")
_QUATRAIN = re.compile(rf"(?:^|(?<=[\s“「：]))(?:{_METRE % {'least': 4}})")
_ANNOUNCES_VERSE = re.compile(
    r"(?:[诗詩词詞歌赋賦偈赞讚铭銘]\w{0,3}[曰云道]|正是|[诗詩词詞][为為][证證])：\s*$"
)
_QUOTATION_MARK = re.compile(r'[“”「」『』"]')
_SIGN_OF_PROSE = re.compile("[了的道曰“「]|分解")
_MAX_VERSE_LENGTH = 400
_MAX_LOOSE_LENGTH = 30  # of a line that is taken for verse only because it follows verse


class Voice(IntEnum):
    NARRATION = 0
    SPEECH = 1
    VERSE = 2


def voices_of(text: str) -> NDArray[np.int8]:
    """Return each character's `Voice`. None runs on past its line, so a missing mark does little harm."""
    voices = np.full(len(text), Voice.NARRATION, np.int8)
    start = 0
    previous_line = ""
    is_verse = False
    for line in text.split("\n"):
        if line.strip():
            is_verse = _is_verse_line(line, previous_line, follows_verse=is_verse)
            verses = [(0, len(line))] if is_verse else [match.span() for match in _QUATRAIN.finditer(line)]
            for first, last in _quotations(line):
                voices[start + first : start + last] = Voice.SPEECH
            for first, last in verses:
                voices[start + first : start + last] = Voice.VERSE
            previous_line = line
        start += len(line) + 1
    return voices


def _is_verse_line(line: str, previous_line: str, *, follows_verse: bool) -> bool:
    """Say whether the whole line is verse.

    词 has no even metre. It is known by what announces it, or as a short line after verse.
    """
    if len(line) > _MAX_VERSE_LENGTH or "：" in line or _QUOTATION_MARK.search(line.strip()[1:-1]):
        return False
    if follows_verse and len(line.strip()) <= _MAX_LOOSE_LENGTH and not _SIGN_OF_PROSE.search(line):
        return True
    return bool(_COUPLET.match(line) or _ANNOUNCES_VERSE.search(previous_line[-20:]))


def _quotations(line: str) -> Iterator[Span]:
    """Yield the spans of the line's outermost quotations."""
    opened: int | None = None
    inner = 0  # quotations that are open inside that one
    is_first = True
    for mark in _QUOTATION_MARK.finditer(line):
        opens = mark[0] in "“「『" or (mark[0] == '"' and opened is None)
        if opens and opened is None:
            opened = mark.start()
        elif opens:
            if mark[0] != line[opened or 0]:  # The same mark again means that one was not closed.
                inner += 1
        elif inner:
            inner -= 1
        elif opened is not None or is_first:  # It may have been opened on an earlier line.
            yield opened or 0, mark.end()
            opened = None
        is_first = False
    if opened is not None:
        yield opened, len(line)
