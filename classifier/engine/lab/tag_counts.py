"""All that the taggers learn from: each word's tags, by the tag before it and by the tag after it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from classifier.common.errors import InputError
from classifier.common.messages import LabMessage
from classifier.engine.text.normalise import normalise

Sentence = Sequence[tuple[str, str]]  # words with their tags
Cells = list[tuple[int, int, int]]  # an earlier tag, the tag after it, and how often

MAX_TAGS = 200
_MAX_CELLS = 20_000_000
EDGE_WORD = ""  # stands before a sentence


class TagCounts(msgspec.Struct, frozen=True):
    """A tag is its place in `tags`. One more, len(tags), stands before and after a sentence."""

    tags: list[str]
    entering: dict[str, Cells]  # by word: the tag before it, and its own
    leaving: dict[str, Cells]  # by word: its own tag, and the next


def count_tags(sentences: Iterable[Sentence]) -> TagCounts:
    entering, leaving = Counter[tuple[str, str, str]](), Counter[tuple[str, str, str]]()
    known: set[str] = set()
    for sentence in sentences:
        words, tags = folded([word for word, _ in sentence]), [tag for _, tag in sentence]
        entering.update(zip(words, ["", *tags], tags, strict=False))
        leaving.update(zip([EDGE_WORD, *words], ["", *tags], [*tags, ""], strict=True))
        known.update(tags)
        if len(known) > MAX_TAGS:
            raise InputError(LabMessage.TOO_MANY_TAGS, limit=MAX_TAGS)
    if len({word for word, _, _ in entering}) * len(known) > _MAX_CELLS:
        raise InputError(LabMessage.TOO_MANY_WORDS_AND_TAGS)
    places = {tag: place for place, tag in enumerate([*sorted(known), ""])}

    def by_word(counts: Counter[tuple[str, str, str]]) -> dict[str, Cells]:
        cells = defaultdict(list)
        for (word, earlier, later), count in sorted(counts.items()):
            cells[word].append((places[earlier], places[later], count))
        return dict(cells)

    return TagCounts(sorted(known), by_word(entering), by_word(leaving))


def folded(words: Sequence[str]) -> list[str]:
    return normalise("\n".join(words)).split("\n") if words else []
