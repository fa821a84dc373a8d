"""The other way round: the words of a 文言 text, and how translators rendered them."""

from math import log

from msgspec import Struct

from classifier.engine.proofreading.lexicon import MAX_WORD_LENGTH, Lexicon
from classifier.engine.proofreading.script import script_of
from classifier.engine.text.normalise import normalise
from classifier.engine.text.sentences import Span

_MATCHES = 5_000_000  # about how many the lexicon was counted from
_MIN_COMPOUND_USES = 5


class Rendering(Struct, frozen=True):
    word: str
    count: int


class Renderings(Struct, frozen=True):
    """`total` counts every place where `word` was matched to a word of a translation."""

    word: str
    total: int
    renderings: list[Rendering]


def renderings_of(word: str, lexicon: Lexicon) -> Renderings:
    found, written = lexicon.renderings.get(normalise(word)), script_of(word, lexicon)
    if not found:
        return Renderings(word, 0, [])
    return Renderings(word, found.total, [Rendering(written(each), count) for each, count in found.commonest])


def word_spans(text: str, lexicon: Lexicon) -> list[Span]:
    """The likeliest cut into words. Characters that are in no known word stand alone."""
    folded, best = normalise(text), [(0.0, 0)]
    for end in range(1, len(text) + 1):
        options = []
        for start in range(max(end - MAX_WORD_LENGTH, 0), end):
            found = lexicon.renderings.get(folded[start:end])
            total = found.total if found else 1
            if start == end - 1 or total >= _MIN_COMPOUND_USES:
                options.append((best[start][0] + log(total / _MATCHES), start))
        best.append(max(options))
    spans, end = [], len(text)
    while end:
        spans.append((best[end][1], end))
        end = best[end][1]
    return spans[::-1]
