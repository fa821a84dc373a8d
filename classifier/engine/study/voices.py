"""Tells narration, quoted speech and verse apart, by punctuation and metre alone."""

import re
from collections.abc import Iterator
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from classifier.engine.text.sentences import Span

_HAN = "[\u3400-\u9fff\U00020000-\U0003ffff□]"
_STOP = "[，。！？；、,.!?;]"
_METRE = "|".join(
    rf"(?:{_HAN}{{{length}}}(?:{_STOP}|[ \u3000]|$)[ \u3000]*+){{%(least)s,}}+" for length in (5, 7)
)
_COUPLET = re.compile(rf"\s*+(?:{_METRE % {'least': 2}}|(?:{_HAN}{{4}}{_STOP}\s*+){{4,}}+)$")
_QUATRAIN = re.compile(rf"(?:^|(?<=[\s“「：]))(?:{_METRE % {'least': 4}})")
_ANNOUNCES_VERSE = re.compile(
    r"(?:[诗詩词詞歌赋賦偈赞讚铭銘]\w{0,3}[曰云道]|正是|[诗詩词詞][为為][证證])：\s*$"
)
_QUOTATION_MARK = re.compile(r'[“”「」『』"]')
_MAX_VERSE_LENGTH, _MAX_LOOSE_LENGTH = 400, 30


class Voice(IntEnum):
    NARRATION = 0
    SPEECH = 1
    VERSE = 2


def voices_of(text: str) -> NDArray[np.int8]:
    """For each character. Nothing runs on past the end of its line, so a missing mark does little harm."""
    voices, start, before, was_verse = np.zeros(len(text), np.int8), 0, "", False
    for line in text.split("\n"):
        if line.strip():
            was_verse = _is_set_off(line, before, was_verse)
            spans = [(0, len(line))] if was_verse else (each.span() for each in _QUATRAIN.finditer(line))
            for voice, its in ((Voice.SPEECH, _quotations(line)), (Voice.VERSE, spans)):
                for first, last in its:
                    voices[start + first : start + last] = voice
            before = line
        start += len(line) + 1
    return voices


def _is_set_off(line: str, before: str, was_verse: bool) -> bool:
    """词 has no even metre. It is known by what announces it, or as a short line after verse."""
    if len(line) > _MAX_VERSE_LENGTH or "：" in line or _QUOTATION_MARK.search(line.strip()[1:-1]):
        return False
    goes_on = (
        was_verse and len(line.strip()) <= _MAX_LOOSE_LENGTH and not re.search("[了的道曰“「]|分解", line)
    )
    return goes_on or bool(_COUPLET.match(line) or _ANNOUNCES_VERSE.search(before[-20:]))


def _quotations(line: str) -> Iterator[Span]:
    opened: int | None = None
    inner, is_first = 0, True
    for mark in _QUOTATION_MARK.finditer(line):
        opens = mark[0] in "“「『" or (mark[0] == '"' and opened is None)
        if opens and opened is None:
            opened = mark.start()
        elif opens:
            inner += mark[0] != line[opened or 0]  # The same mark again means that one was not closed.
        elif inner:
            inner -= 1
        elif opened is not None or is_first:  # It may have been opened on an earlier line.
            yield opened or 0, mark.end()
            opened = None
        is_first = False
    if opened is not None:
        yield opened, len(line)
