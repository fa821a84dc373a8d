"""Rebuilds the speller's English counts: python -m scripts.build_speller WORD_LIST...

It needs `pip install wordfreq`. The word lists are SCOWL's: see docs/lab.md.
"""

import re
import sys
from math import log2
from pathlib import Path

from wordfreq import get_frequency_dict

from classifier.engine.lab.spelling import Speller
from classifier.services.lab import lab_files

_CREDIT = (
    "Frequencies from wordfreq by Robyn Speer (CC BY-SA 4.0), with the sources that it credits. "
    "Words from SCOWL, copyright Kevin Atkinson and others. This file is under CC BY-SA 4.0."
)
_PLAIN_WORD = re.compile(r"[a-z]+(?:'(?!s$)[a-z]+)*")
_WORDS_COUNTED = 10**9
_MIN_NAME_COUNT = 1000
_MIN_UNLISTED_COUNT = 250
# wordfreq counted misspellings too. A real word is far commoner than slips in another word can explain.
_MIN_SURPRISE_BITS = 12


def main(word_lists: list[Path]) -> None:
    seen = {word: round(share * _WORDS_COUNTED) for word, share in get_frequency_dict("en", "large").items()}
    listed = {word for path in word_lists for word in path.read_text(encoding="utf-8").split()}
    words = {
        word.lower() for word in listed if word.islower() or seen.get(word.lower(), 0) >= _MIN_NAME_COUNT
    }
    counts = {word: seen.get(word, 0) for word in sorted(words) if _PLAIN_WORD.fullmatch(word)}
    speller = Speller(counts)
    unlisted = {
        word: count
        for word, count in seen.items()
        if count >= _MIN_UNLISTED_COUNT
        and word not in counts
        and _PLAIN_WORD.fullmatch(word)
        and _is_no_slip(word, count, speller)
    }
    lab_files.shipped(lab_files.ENGLISH).write_bytes(lab_files.dumps(counts | unlisted, credit=_CREDIT))


def _is_no_slip(word: str, count: int, speller: Speller) -> bool:
    """Say whether the word is far too common to be a misspelling of any listed word."""
    most = log2(count / _WORDS_COUNTED) - _MIN_SURPRISE_BITS
    return all(correction.bits < most for correction in speller.candidates(word) if correction.edits)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
