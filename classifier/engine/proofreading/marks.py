"""What proofreading finds, and which of it is shown at a strictness and with some words allowed."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Literal, get_args

import numpy as np
from msgspec import Struct, structs

from classifier.common.messages import ExplanationMessage, Message
from classifier.engine.arrays import Flags, as_spans, covered
from classifier.engine.proofreading.names import heading_end
from classifier.engine.text.batch import Batch
from classifier.engine.text.normalise import Kind, character_tables, code_points
from classifier.engine.text.sentences import sentences
from classifier.engine.text.word_lists import keyword_spans

Strictness = Literal["lenient", "normal", "strict"]
LEVELS: tuple[Strictness, ...] = get_args(Strictness)
FlagKind = Literal["word", "particle", "pattern", "clause"]
MODERN_THING = "modern_thing"  # the cause of the softer note


class Match(Struct, frozen=True, gc=False):
    """Translators rendered `word` by the marked word `count` times, most often in these phrases.

    A model-written suggestion has a count of 0. An empty word means "delete it".
    """

    word: str
    count: int
    phrases: list[str]


class Flag(Struct, frozen=True, gc=False):
    start: int
    end: int
    text: str
    kind: FlagKind
    probability: float
    strictness: Strictness  # the most lenient at which it is shown
    suggestions: list[str] = []
    matches: list[Match] = []  # one for each suggestion
    cause: str = ""  # the name of its ExplanationMessage, in lower case
    explanation: str = ""  # that message in English

    def __post_init__(self) -> None:
        """Fill in the explanation. A flag with no cause, as 0.2.0 stored them, gets that of its kind."""
        structs.force_setattr(self, "cause", self.cause or self.kind)
        structs.force_setattr(self, "explanation", str(self.message))

    @property
    def message(self) -> Message:
        """Return the explanation, to be translated where it is shown."""
        return Message(ExplanationMessage[self.cause.upper()], word=self.text)

    @property
    def is_modern_thing(self) -> bool:
        """Return whether it only names a modern thing, such as 手机, which a pupil may well keep."""
        return self.cause == MODERN_THING

    @property
    def is_slip(self) -> bool:
        """Return whether it is on a word, particle or pattern that the pupil should mend."""
        return self.kind != "clause" and not self.is_modern_thing


class Proofreading(Struct, frozen=True):
    flags: list[Flag]  # in the order of their ends, so a clause comes after the words in it
    characters: int  # Han characters, without the heading's
    share: float | None  # of those, the ones under no flag
    reason: str | None = None  # why there is no share


def measured(text: str, flags: list[Flag], reason: str | None) -> Proofreading:
    """Return the flags with the share of the text's Han characters that none of them covers."""
    is_checked = han_flags(text)
    is_checked[: heading_end(text)] = False
    is_marked = covered(*as_spans([(flag.start, flag.end) for flag in flags]), len(text))
    characters = int(is_checked.sum())
    if not reason and not characters:
        reason = "no_evidence"
    share = None if reason else round(float(np.mean(~is_marked[is_checked])), 4)
    return Proofreading(flags, characters, share, reason)


def han_flags(text: str) -> Flags:
    """Say which of the text's characters are Han."""
    return character_tables()[1].take(code_points(text)) == Kind.HAN


def shown(text: str, flags: Sequence[Flag], strictness: Strictness, allowed: tuple[str, ...]) -> list[Flag]:
    """Return the flags that are shown at this strictness, without those on allowed words."""
    is_allowed = np.zeros(len(text), bool)
    if allowed and flags:
        # A batch has a line break before its text, which the slice drops.
        is_allowed = covered(*keyword_spans(Batch([text]), allowed), len(text) + 1)[1:]
    kept = [
        flag
        for flag in flags
        if LEVELS.index(flag.strictness) <= LEVELS.index(strictness)
        and not (is_allowed[flag.start] and is_allowed[flag.end - 1] and flag.kind != "clause")
    ]
    return _without_lone_clauses(text, kept)


def _without_lone_clauses(text: str, flags: list[Flag]) -> list[Flag]:
    """Drop a clause's flag if its sentence has no marked slip, so that no mark is without a cause."""
    if all(flag.kind != "clause" for flag in flags):
        return flags
    starts = [start for start, _ in sentences(text)]
    sentences_with_slip = {bisect_right(starts, flag.start) for flag in flags if flag.is_slip}
    return [
        flag
        for flag in flags
        if flag.kind != "clause" or bisect_right(starts, flag.start) in sentences_with_slip
    ]


def in_order(flags: Iterable[Flag]) -> list[Flag]:
    """Sort the flags by their ends, so that a clause comes after the words in it."""
    return sorted(flags, key=lambda flag: (flag.end, -flag.start))
