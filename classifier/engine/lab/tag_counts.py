"""All that the taggers learn from: each word's tags, by the tag before it and by the tag after it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from classifier.common.errors import InputError
from classifier.common.messages import LabMessage
from classifier.engine.text.normalise import normalise

Sentence = Sequence[tuple[str, str]]  # words with their tags


MAX_TAGS = 200
_MAX_CELLS = 20_000_000
EDGE_WORD = ""  # stands before a sentence


class TagPair(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """How often one tag followed another."""

    earlier: int
    later: int
    count: int


class TagCounts(msgspec.Struct, frozen=True):
    """The pairs of tags that were seen around each word.

    A tag is its place in `tags`. One more, len(tags), stands before and after a sentence.
    """

    tags: list[str]
    entering: dict[str, list[TagPair]]  # by word: the tag before it, and its own
    leaving: dict[str, list[TagPair]]  # by word: its own tag, and the next


def count_tags(sentences: Iterable[Sentence]) -> TagCounts:
    # Both count (word, earlier tag, later tag). The empty tag is a sentence's edge.
    entering: Counter[tuple[str, str, str]] = Counter()
    leaving: Counter[tuple[str, str, str]] = Counter()
    known_tags: set[str] = set()
    for sentence in sentences:
        words = folded([word for word, _ in sentence])
        tags = [tag for _, tag in sentence]
        entering.update(zip(words, ["", *tags], tags, strict=False))
        leaving.update(zip([EDGE_WORD, *words], ["", *tags], [*tags, ""], strict=True))
        known_tags.update(tags)
        if len(known_tags) > MAX_TAGS:
            raise InputError(LabMessage.TOO_MANY_TAGS, limit=MAX_TAGS)
    if len({word for word, _, _ in entering}) * len(known_tags) > _MAX_CELLS:
        raise InputError(LabMessage.TOO_MANY_WORDS_AND_TAGS)
    places = {tag: place for place, tag in enumerate([*sorted(known_tags), ""])}

    def by_word(counts: Counter[tuple[str, str, str]]) -> dict[str, list[TagPair]]:
        pairs = defaultdict(list)
        for (word, earlier, later), count in sorted(counts.items()):
            pairs[word].append(TagPair(places[earlier], places[later], count))
        return dict(pairs)

    return TagCounts(sorted(known_tags), by_word(entering), by_word(leaving))


def folded(words: Sequence[str]) -> list[str]:
    """Normalise the words, all in one call for speed."""
    return normalise("\n".join(words)).split("\n") if words else []
