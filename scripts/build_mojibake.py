"""Rebuild classifier/engine/scoring/mojibake.npz from the folders of training files that are named.

Each character's weight is log₂ of its probability in mojibake over that in real text. The table is frozen in
the package: changing it changes the verdicts of every stored model that checks for junk.
"""

import sys
from collections.abc import Iterable

import numpy as np
from opencc import OpenCC

from classifier.engine.arrays import Floats
from classifier.engine.examples import Example
from classifier.engine.scoring.junk import MOJIBAKE_PATH, STEPS_PER_BIT
from classifier.engine.text.normalise import Kind, character_tables, code_points
from scripts.training_data import examples_in

SAVED_AS = ("utf-8", "gb18030", "cp950", "cp932")
OPENED_AS = (*SAVED_AS, "euc_jp", "euc_kr", "utf-16-le", "utf-16-be")
SAMPLE_CHARACTERS = 1_500_000
# One odd character proves little either way.
MAX_BITS = 6
# What no reader types: controls, the rest of Latin-1, private use, half-width kana, a bad byte's mark.
DEBRIS = ((0x80, 0xFF), (0xE000, 0xF8FF), (0xFF61, 0xFF9F), (0xFFFD, 0xFFFD))
DEBRIS_BITS = 3
ASCII_BITS = -0.5
OTHER_LETTER_BITS = -1


def shares(texts: Iterable[str], is_han: np.ndarray) -> Floats:
    """Return the mean of the texts' distributions of Han characters."""
    counts_by_text = [np.bincount(code_points(text), minlength=len(is_han)) * is_han for text in texts]
    return np.mean([counts / counts.sum() for counts in counts_by_text if counts.sum() > 1_000], axis=0)


def weights_from(examples: list[Example]) -> np.ndarray:
    """Return a weight for every code point, in steps of a bit. A positive one suggests mojibake."""
    folds, kinds = character_tables()
    is_han = (kinds == Kind.HAN) & (np.arange(len(kinds)) >= 0x3400)
    is_han[0xFB00:0x20000] = False
    classes = sorted({label for label, _ in examples})
    by_class = ["".join(text for label, text in examples if label == name) for name in classes]
    stride = sum(map(len, by_class)) // SAMPLE_CHARACTERS
    sample = "".join(text for _, text in examples[::stride])
    traditional = {standard: OpenCC(standard).convert(sample) for standard in ("s2t", "s2tw", "s2hk")}
    written = (shares(by_class, is_han) + shares(traditional.values(), is_han)) / 2
    anything = is_han / is_han[:0x10000].sum()
    # A variant that the corpora lack is about as real as the character that it folds to.
    real = written + 0.02 * np.bincount(folds, written, len(folds)).take(folds) + 0.003 * anything
    misread = (
        text.encode(saved, "ignore").decode(opened, "ignore")
        for text in (sample[::5], traditional["s2tw"][::5])
        for saved in SAVED_AS
        for opened in OPENED_AS
        if opened != saved
    )
    junk = (shares(misread, is_han) + anything) / 2
    bits = np.where(kinds >= Kind.LETTER, OTHER_LETTER_BITS, 0.0)
    bits[:0x80] = np.where(kinds[:0x80] == Kind.LETTER, ASCII_BITS, 0)
    bits[is_han] = np.log2(junk[is_han] / real[is_han]).clip(-MAX_BITS, MAX_BITS)
    for first, last in DEBRIS:
        bits[first : last + 1] = DEBRIS_BITS
    bits[code_points("\xa0\xad·°×÷")] = 0
    return np.round(bits * STEPS_PER_BIT).astype(np.int8)


def main() -> None:
    np.savez_compressed(MOJIBAKE_PATH, weights=weights_from(examples_in(sys.argv[1:])))


if __name__ == "__main__":
    main()
