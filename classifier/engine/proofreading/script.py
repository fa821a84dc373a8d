"""The lexicon is in simplified characters. A text in traditional ones is answered in those."""

from collections.abc import Callable

from classifier.engine.proofreading.lexicon import Lexicon
from classifier.engine.proofreading.marks import han_flags
from classifier.engine.text.normalise import character_tables, code_points


def script_of(text: str, lexicon: Lexicon) -> Callable[[str], str]:
    """What writes a word of the lexicon in the text's script."""
    sample = text[:2_000]
    points = code_points(sample)
    traditional = (han_flags(sample) & (character_tables()[0].take(points) != points)).sum()
    if traditional <= sum(map(lexicon.traditional.__contains__, sample)):
        return str
    return lambda word: "".join(lexicon.traditional.get(each, each) for each in word)
