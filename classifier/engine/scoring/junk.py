"""Finds what is not Chinese prose of any kind: another language, mojibake or repetition.

No check depends on a model's own counts, so they work for a model of any size. Stored models depend on these
rules and on mojibake.npz, so those must never change.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Flags, Integers, gather, run_starts
from classifier.engine.scoring.rules import Outcome
from classifier.engine.text import ngrams
from classifier.engine.text.batch import Batch
from classifier.engine.text.normalise import Kind, character_tables, code_points

MOJIBAKE_PATH = Path(__file__).with_name("mojibake.npz")
STEPS_PER_BIT = 4
_GARBLED_BITS = 8

# How much of a text each character makes up: a Han character says as much as six letters, or two kana.
# A text whose characters add up to more than 0 is in another language.
_HAN = -6
_LETTER = 1
_THAI = 2
_KANA_OR_HANGUL = 3
# Japanese and Korean may be mostly Han characters. Against their kana and Hangul count only the signs of
# Chinese: these, and any character that neither language has in common use.
_CHINESE_SIGNS = "的了是我這那也之其而曰於矣乎把叫裡說與從對為，《》“”"
_SIGN = -9
_HIRAGANA = 6  # It spells grammar, whereas what Chinese borrows is mostly in katakana.
# Level 1 of JIS X 0208, in Shift JIS.
_FIRST_COMMON_KANJI = b"\x88\x9f"
_LAST_COMMON_KANJI = b"\x98\x72"

_MIN_REPEATS = 3
_MAX_DISTINCT_SHARE = 0.4  # of the 4-grams
# Any long text comes back to its own phrases, so repeats count only within a block.
_BLOCK_CHARACTERS = 2_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def junk_outcomes(batch: Batch) -> Integers:
    """Return for each text the first of rules.JUNK that it is, or 0 if it is none."""
    checks = _garbled(batch), _in_other_language(batch), _repetitive(batch)
    return np.select(checks, (Outcome.GARBLED, Outcome.OTHER_LANGUAGE, Outcome.REPETITIVE))


@cache
def _mojibake_weights() -> NDArray[np.int8]:
    with np.load(MOJIBAKE_PATH) as stored:
        return stored["weights"]


def _garbled(batch: Batch) -> Flags:
    """Say which texts are mojibake. A character weighs log₂ of its probability there over in real text."""
    return batch.totals(gather(_mojibake_weights(), batch.points)) > _GARBLED_BITS * STEPS_PER_BIT


@cache
def _foreign_weights() -> NDArray[np.int8]:
    """Return, by code point, how much a character speaks for a language other than Chinese."""
    folds, kinds = character_tables()
    weights = np.select([kinds == Kind.HAN, kinds == Kind.LETTER], [_HAN, _LETTER]).astype(np.int8)
    # Kana, Thai and other scripts without spaces have the kind HAN too, but lie outside its blocks.
    is_unspaced = (kinds == Kind.HAN) & ((folds < 0x3400) | ((folds > 0xFAFF) & (folds < 0x20000)))
    weights[is_unspaced] = _KANA_OR_HANGUL
    weights[0xAC00:0xD7A4] = _KANA_OR_HANGUL
    weights[0x0E00:0x0E80] = _THAI
    weights[code_points("〇々")] = _HAN
    return weights


@cache
def _neighbour_weights() -> NDArray[np.int8]:
    """Return, by code point, how much a character speaks for Japanese or Korean against Chinese."""
    foreign = _foreign_weights()
    weights = np.select([foreign == _KANA_OR_HANGUL, foreign == _HAN], [foreign, _SIGN]).astype(np.int8)
    for point in (*range(0x4E00, 0xA000), *range(0xF900, 0xFB00)):
        is_common_kanji = (
            _FIRST_COMMON_KANJI <= chr(point).encode("shift_jis", "ignore") <= _LAST_COMMON_KANJI
        )
        is_common_hanja = bool(chr(point).encode("euc_kr", "ignore"))
        if is_common_kanji or is_common_hanja:
            weights[point] = 0
    weights[code_points("々〇")] = 0
    weights[0x3041:0x3097] = _HIRAGANA
    weights[code_points(_CHINESE_SIGNS)] = _SIGN
    return weights


def _in_other_language(batch: Batch) -> Flags:
    weights = gather(_foreign_weights(), batch.points)
    is_other = batch.totals(weights) > 0
    if weights.max() == _KANA_OR_HANGUL:  # Only a batch that has some needs the second look.
        is_other |= batch.totals(gather(_neighbour_weights(), batch.points)) > 0
    return is_other


def _repetitive(batch: Batch) -> Flags:
    # Repetition that fills most of a text also fills its middle. That rules out nearly all texts cheaply.
    sizes = np.diff(batch.bounds)
    middles = np.repeat(batch.windows.take(batch.bounds[:-1] + sizes // 2), sizes)
    is_suspect = batch.totals(batch.windows == middles) >= _MIN_REPEATS
    if not is_suspect.any():
        return is_suspect
    # Narrow types and work in place, since one text may have a million characters.
    symbols = ngrams.first_symbols(batch.windows[np.repeat(is_suspect, sizes)]).astype(np.uint32)
    is_text = symbols != ngrams.BOUNDARY
    owners = np.repeat(np.flatnonzero(is_suspect).astype(np.int32), sizes[is_suspect])[is_text]
    return _distinct_shares(symbols[is_text], owners, batch.size) <= _MAX_DISTINCT_SHARE


def _distinct_shares(symbols: NDArray[np.uint32], owners: NDArray[np.int32], texts: int) -> NDArray:
    """Return, for each text, its different 4-grams over all its 4-grams, or 1 if it has none."""
    is_start = owners[3:] == owners[:-3]
    owners = owners[:-3][is_start]
    # A 4-gram's key is a hash of the number of its block within its text, and then of its four symbols.
    keys = ((np.arange(len(owners)) - np.searchsorted(owners, owners)) // _BLOCK_CHARACTERS).view(np.uint64)
    for step in range(4):
        keys *= _MIXER
        keys += symbols[step : step + len(is_start)][is_start]
    # With its text in a key's top bits, a plain sort groups them, and `owners` still fits.
    owner_bits = texts.bit_length()
    keys *= _MIXER
    keys >>= owner_bits
    keys |= owners.astype(np.uint64) << (64 - owner_bits)
    keys.sort()
    distinct = run_starts(keys)
    totals = np.bincount(owners, minlength=texts)
    return np.where(totals, np.bincount(owners.take(distinct), minlength=texts) / np.maximum(totals, 1), 1)
