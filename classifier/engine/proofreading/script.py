"""The lexicon is in simplified characters. A text in traditional ones is answered in those."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from classifier.engine.proofreading.lexicon import Lexicon
from classifier.engine.proofreading.marks import han_flags
from classifier.engine.text.normalise import character_tables, code_points, normalise

# The everyday list has 髮, since 发 has two traditional forms.
_simplified = lru_cache(maxsize=10_000)(normalise)


def script_of(text: str, lexicon: Lexicon) -> Callable[[str], str]:
    """Return a function that writes a word of the lexicon in the text's script."""
    sample = text[:2_000]
    points = code_points(sample)
    folds, _ = character_tables()
    traditional = np.count_nonzero(han_flags(sample) & (folds.take(points) != points))
    simplified = sum(character in lexicon.traditional for character in sample)
    if traditional <= simplified:
        return _simplified
    return lambda word: "".join(lexicon.traditional.get(character, character) for character in word)
