"""What to suggest in place of a 白话 word."""

from collections.abc import Mapping

from classifier.engine.proofreading.everyday_words import EverydayWord
from classifier.engine.proofreading.lexicon import MAX_SUGGESTIONS, ClassicalWord, Lexicon

_MIN_SHARE_OF_BEST = 0.15  # A word that is much rarer than the best is mostly a fault of the alignment.


def suggestions_for(word: str, lexicon: Lexicon, everyday: Mapping[str, EverydayWord]) -> list[ClassicalWord]:
    """Return the everyday list's replacements for the word if it is listed, or else the translators'."""
    entry = lexicon.entries.get(word)
    attested = entry.suggestions if entry else ()
    if word in everyday:
        by_word = {suggestion.word: suggestion for suggestion in attested}
        return [by_word.get(new, ClassicalWord(new, count=0)) for new in everyday[word].replacements]
    least = _MIN_SHARE_OF_BEST * max((suggestion.count for suggestion in attested), default=0)
    return [suggestion for suggestion in _halves_last(attested) if suggestion.count >= least][
        :MAX_SUGGESTIONS
    ]


def _halves_last(suggestions: tuple[ClassicalWord, ...]) -> list[ClassicalWord]:
    """Put a word such as 以 last, where the alignment has mostly found it as half of 以为."""

    def is_half(part: ClassicalWord) -> bool:
        wholes = (whole for whole in suggestions if whole is not part and part.word in whole.word)
        return any(part.count <= 2 * whole.count for whole in wholes)

    return sorted(suggestions, key=is_half)
