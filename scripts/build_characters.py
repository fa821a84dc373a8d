"""Rebuild classifier/engine/text/characters.npz from OpenCC and Python's Unicode database.

The table is frozen in the package so that a model gives the same verdicts under every
version of either. Changing it changes what every stored model means.
"""

import sys
import unicodedata

import numpy as np
from opencc import OpenCC

from classifier.engine.text.normalise import TABLE_PATH, Kind

# Scripts written without spaces are read as Han is: through their characters.
UNSPACED = ("CJK UNIFIED", "CJK COMPATIBILITY IDEOGRAPH", "HIRAGANA", "KATAKANA", "THAI")


def kind_of(character: str) -> Kind:
    category = unicodedata.category(character)
    name = unicodedata.name(character, "")
    in_ideographic_plane = 0x20000 <= ord(character) < 0x40000
    if in_ideographic_plane or (name.startswith(UNSPACED) and category[0] in "LM") or character == "〇":
        return Kind.HAN
    if category[0] in "ZC" or "VARIATION SELECTOR" in name or category == "Me":
        return Kind.SPACE
    return {"L": Kind.LETTER, "M": Kind.LETTER, "N": Kind.DIGIT}.get(category[0], Kind.PUNCTUATION)


def fold(character: str, simplifier: OpenCC) -> str:
    """Apply each step that keeps the length, until none changes the character."""
    if kind_of(character) is Kind.SPACE:
        return character
    if character == "’":
        return "'"  # Word processors curl the apostrophe in "don't".
    for step in (lambda c: unicodedata.normalize("NFKC", c), str.lower, simplifier.convert):
        result = step(character)
        if len(result) == 1 and result != character:
            return fold(result, simplifier)
    return character


def main() -> None:
    simplifier = OpenCC("t2s")
    folded = [fold(chr(point), simplifier) for point in range(sys.maxunicode + 1)]
    pairs = [(point, ord(to)) for point, to in enumerate(folded) if point != ord(to)]
    np.savez_compressed(
        TABLE_PATH,
        folds=np.array(pairs, np.uint32).T,
        kinds=np.array([kind_of(character) for character in folded], np.uint8),
    )


if __name__ == "__main__":
    main()
