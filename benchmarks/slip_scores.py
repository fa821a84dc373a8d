"""Scores proofreading's marks against compositions whose slips are labelled."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from benchmarks.measuring import percent
from classifier.engine.proofreading.marks import Flag, Proofreading

KINDS = "word", "particle", "pattern"
PASSAGE_CHARACTERS = 180
_MAX_EXCESS = 4  # A mark that is longer than a slip by more than this does not show where the slip is.


class LabelledSlip(msgspec.Struct):
    start: int
    end: int
    kind: str
    better: list[str] = []


class LabelledComposition(msgspec.Struct):
    text: str
    slips: list[LabelledSlip]


class Scores(NamedTuple):
    """Each is a percentage."""

    found: dict[str, float]  # by kind
    right: float  # of the marks, those that overlap any slip
    suggested: float  # of the found words that have a labelled replacement, those where it is suggested


def overlaps(flag: Flag, slip: LabelledSlip) -> bool:
    return flag.start < slip.end and slip.start < flag.end


def finds(flag: Flag, slip: LabelledSlip) -> bool:
    return overlaps(flag, slip) and flag.end - flag.start <= slip.end - slip.start + _MAX_EXCESS


def scores(compositions: Sequence[LabelledComposition], results: Sequence[Proofreading]) -> Scores:
    found: dict[str, list[bool]] = {kind: [] for kind in KINDS}
    right = []
    suggested = []
    for composition, result in zip(compositions, results, strict=True):
        right += [any(overlaps(flag, slip) for slip in composition.slips) for flag in result.flags]
        for slip in composition.slips:
            flags = [flag for flag in result.flags if finds(flag, slip)]
            if slip.kind in found:
                found[slip.kind].append(bool(flags))
            if slip.kind == "word" and flags and slip.better:
                suggested.append(any(word in slip.better for flag in flags for word in flag.suggestions))
    by_kind = {kind: percent(found[kind]) for kind in KINDS}
    return Scores(by_kind, percent(right), percent(suggested) if suggested else 0)


def passages(sentences: Sequence[str]) -> list[str]:
    """Join the sentences, and cut them into passages of a composition's length."""
    text = "".join(sentences)
    return [text[start : start + PASSAGE_CHARACTERS] for start in range(0, len(text), PASSAGE_CHARACTERS)]


def marks_per_thousand(texts: Sequence[str], results: Sequence[Proofreading]) -> float:
    return 1_000 * sum(len(result.flags) for result in results) / sum(map(len, texts))
