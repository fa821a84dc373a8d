"""Helps to read 文言: cuts a text into words, and tells how translators rendered each."""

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
    """How translators rendered a word. `total` counts every place where it was matched to a word of
    theirs.
    """

    word: str
    total: int
    renderings: list[Rendering]


def renderings_of(word: str, lexicon: Lexicon) -> Renderings:
    """Return the word's commonest renderings, in the script that the word is written in."""
    gloss = lexicon.renderings.get(normalise(word))
    if not gloss:
        return Renderings(word, total=0, renderings=[])
    in_script = script_of(word, lexicon)
    renderings = [Rendering(in_script(rendering), count) for rendering, count in gloss.commonest]
    return Renderings(word, gloss.total, renderings)


def word_spans(text: str, lexicon: Lexicon) -> list[Span]:
    """Return the likeliest cut into words. Characters that are in no known word stand alone."""
    folded = normalise(text)
    # For the likeliest cut of each prefix: its log probability, and where its last word starts.
    scores = [0.0]
    last_starts = [0]
    for end in range(1, len(text) + 1):
        options = []
        for start in range(max(end - MAX_WORD_LENGTH, 0), end):
            gloss = lexicon.renderings.get(folded[start:end])
            uses = gloss.total if gloss else 1
            if start == end - 1 or uses >= _MIN_COMPOUND_USES:
                options.append((scores[start] + log(uses / _MATCHES), start))
        score, start = max(options)
        scores.append(score)
        last_starts.append(start)
    spans = []
    end = len(text)
    while end:
        spans.append((last_starts[end], end))
        end = last_starts[end]
    return spans[::-1]
