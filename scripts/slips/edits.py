"""An edit that puts a slip into a sound sentence, and the edits that a sentence's translation suggests."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from classifier.engine.proofreading.plain_text import STOPS

# A character's label. Training passes over those that are UNKNOWN.
SOUND, SLIP, UNKNOWN = "0", "1", "2"
_MAX_REPLACED = 2


class Labelled(NamedTuple):
    text: str
    labels: str  # one for each character


def labelled(text: str, label: str) -> Labelled:
    return Labelled(text, label * len(text))


def joined(parts: Iterable[Labelled]) -> Labelled:
    texts, labels = zip(*parts, strict=True)
    return Labelled("".join(texts), "".join(labels))


class Edit(NamedTuple):
    """The sentence's characters from start to end give way to `new`."""

    start: int
    end: int
    new: Labelled


def slip(start: int, end: int, text: str) -> Edit:
    return Edit(start, end, labelled(text, SLIP))


def edited(sentence: str, edits: Iterable[Edit]) -> Labelled:
    """Apply the edits. One that overlaps an earlier one, or adds at the same place, is left out."""
    parts = []
    done = 0
    last_start = -1
    for start, end, new in sorted(edits):
        if start >= done and start > last_start:
            parts += [labelled(sentence[done:start], SOUND), new]
            done, last_start = end, start
    return joined([*parts, labelled(sentence[done:], SOUND)])


def translation_edits(original: str, words: Sequence[str], modern: Container[str]) -> Iterator[Edit]:
    """Yield the edits that each bring one modern word of the translation into the original.

    The two are aligned by their longest common subsequence. So 的 and 了 go where a modern writer puts them.
    """
    translation = "".join(words)
    # The place in the original of each character that the translation shares with it.
    shared = {
        block.b + step: block.a + step
        for block in Indel.editops(original, translation).as_matching_blocks()
        for step in range(block.size)
    }
    shared[-1] = -1
    start = 0
    for word in words:
        end = start + len(word)
        if word in modern and word not in original:
            kept = [shared[place] for place in range(start, end) if place in shared]
            if kept and kept[-1] - kept[0] < len(word):  # 已 becomes 已经.
                yield slip(kept[0], kept[-1] + 1, word)
            elif not kept and start - 1 in shared and end in shared:
                first, last = shared[start - 1] + 1, shared[end]
                if last - first <= _MAX_REPLACED and not any(stop in original[first:last] for stop in STOPS):
                    yield slip(first, last, word)
        start = end
