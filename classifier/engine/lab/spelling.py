"""Corrects an unknown word to the one that maximises P(word) · P(typed | word)."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from classifier.common.chunking import chunks
from classifier.common.errors import InputError
from classifier.common.messages import LabMessage
from classifier.engine.arrays import softmax2
from classifier.engine.lab.error_model import HOPELESS_BITS, LetterEdit, likeliest_edits
from classifier.engine.lab.letter_model import LetterModel
from classifier.engine.lab.near_words import DeletionIndex, sounds
from classifier.engine.scoring.counts import FeatureCounter
from classifier.engine.scoring.estimator import Estimator
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.normalise import normalise
from classifier.engine.training.fitting import CHUNK_CHARACTERS

MAX_WORD_LENGTH = 50
MAX_WORDS = 300_000
SMOOTHING = 1
# A rough score picks the few words that are worth the full error model.
_SHORTLIST = 40
_BITS_PER_LETTER = 5
_BITS_PER_SOUND = 8
# log₂ of the prior that a word is right though the counts lack it. With a capital it may be a name.
_NEW_WORD_BITS = -16
_NEW_NAME_BITS = -7

_LETTER = r"[^\W\d_\u2e80-\ua4cf\uf900-\ufaff\U00020000-\U0003ffff]"
# An address, or anything with a digit, is matched first so that it is passed over whole.
_TOKEN = re.compile(
    rf"(?:https?://|www\.|@)[!-~]+|(?<![!-~])[!-~]+@[!-~]+|[0-9_][a-zA-Z0-9_]*"
    rf"|(?P<word>{_LETTER}++(?:['’]{_LETTER}++)*+)(?P<digits>[0-9_][a-zA-Z0-9_]*)?"
)
_SENTENCE_START = re.compile(r"(?:^|[.!?:…。！？：\n>])[\W_]*?(?=\w)")
_PINYIN_NAME = re.compile(
    r"(?=[A-Z])(?i:(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])"
    r"(?:[iu]?a(?:ng?|[io])?|i?ong|[ei]ng?|[iu]e|iu|ei|ou|u[ino]|[eiou])){1,2}"
)
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof|St)\.\s*(?=\w)")


class Correction(NamedTuple):
    word: str
    count: int  # type: ignore[assignment]
    word_bits: float  # log₂ P(word)
    typing_bits: float  # log₂ P(typed | word)
    edits: list[LetterEdit]
    share: float  # of all the candidates' products

    @property
    def bits(self) -> float:
        """Return log₂ of the product, P(word) · P(typed | word)."""
        return self.word_bits + self.typing_bits


class CheckedText(NamedTuple):
    """A part of a text. Only an unknown word has `candidates`."""

    typed: str
    corrected: str
    candidates: list[Correction] | None = None


def count_words(texts: Iterable[str]) -> dict[str, int]:
    """Count the commonest alphabetic words of the texts, the commonest first."""
    counter = FeatureCounter(FeatureConfig(character_orders=(), alphabetic_words=True), once=False)
    for chunk in chunks((text.replace("’", "'") for text in texts), str, characters=CHUNK_CHARACTERS):
        counter.add_texts("", chunk)
    words = {}
    if counter.labels:
        counts = counter.counts()
        ranked = np.argsort(-counts.feature_totals, kind="stable")[:MAX_WORDS].tolist()
        for feature in ranked:
            word = counts.vocabulary.text(feature)
            if len(word) <= MAX_WORD_LENGTH and word.replace("'", "").isalpha():
                words[word] = int(counts.feature_totals[feature])
    if not words:
        raise InputError(LabMessage.NO_ALPHABETIC_WORDS)
    return words


class Speller:
    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts = counts
        self.total = sum(counts.values())
        words = list(counts)
        self._words = np.array(words, object)
        self._sounds = np.array(sounds(words), object)
        estimator = Estimator(np.array(self.total), len(words))
        self._bits = estimator.bits(np.array([counts[word] for word in words]), SMOOTHING)
        self._by_letters = DeletionIndex(words, deletions=2)
        self._by_sound = DeletionIndex(self._sounds.tolist(), deletions=1)
        self._letters = frozenset("".join(words))
        self._letter_model = LetterModel(words)
        self.candidates = lru_cache(4096)(self._candidates)

    def correct(self, text: str) -> list[CheckedText]:
        """Return the whole text in parts: each unknown word with its correction, and what lies between."""
        parts = []
        done = 0
        for start, end in self.unknown_words(text):
            between, typed = text[done:start], text[start:end]
            candidates = self.candidates(_folded(typed), typed[0].isupper())
            best = candidates[0]
            corrected = _written_like(typed, best.word) if best.edits else typed
            parts += [CheckedText(between, between), CheckedText(typed, corrected, candidates)]
            done = end
        return [*parts, CheckedText(text[done:], text[done:])]

    def unknown_words(self, text: str) -> list[tuple[int, int]]:
        """Return the spans of the words that the counts lack, names and acronyms aside."""
        spans = []
        sentence_starts = {match.end() for match in _SENTENCE_START.finditer(text)}
        sentence_starts -= {match.end() for match in _TITLE.finditer(text)}
        is_all_capitals = all(map(str.isupper, filter(str.isalpha, text)))
        for match in _TOKEN.finditer(text):
            if not match["word"] or match["digits"]:
                continue
            word = _folded(match["word"])
            if len(word) > MAX_WORD_LENGTH:
                raise InputError(
                    LabMessage.WORD_TOO_LONG,
                    start=match["word"][:12],
                    place=f"{match.start() + 1:,}",
                    length=f"{len(word):,}",
                    limit=MAX_WORD_LENGTH,
                )
            stem = word.removesuffix("'s")
            is_known = word in self.counts or stem in self.counts
            # Only a sentence's first letter is a capital for no reason of the word's own.
            letters = match["word"][1:] if match.start() in sentence_starts else match["word"]
            is_name = not is_all_capitals and (
                letters != letters.lower() or _PINYIN_NAME.fullmatch(match["word"])
            )
            # A word in another script is no misspelling.
            if not (is_known or is_name) and not self._letters.isdisjoint(stem):
                spans.append((match.start(), match.start() + len(stem)))
        return spans

    def _candidates(self, typed: str, is_capitalised: bool = False) -> list[Correction]:
        """Return the possible corrections, the likeliest first. The word as typed is always among them."""
        (sound,) = sounds([typed])
        near = np.union1d(self._by_letters.near(typed), self._by_sound.near(sound))
        rough_bits = self._bits[near]
        rough_bits -= _BITS_PER_LETTER * cdist([typed], self._words[near], scorer=OSA.distance)[0]
        rough_bits -= _BITS_PER_SOUND * cdist([sound], self._sounds[near], scorer=OSA.distance)[0]
        new_word_bits = _NEW_NAME_BITS if is_capitalised else _NEW_WORD_BITS
        as_typed_bits = new_word_bits + self._letter_model.bits(typed)
        candidates = [Correction(typed, count=0, word_bits=as_typed_bits, typing_bits=0, edits=[], share=0)]
        for place in near[np.argsort(-rough_bits, kind="stable")[:_SHORTLIST]]:
            word = self._words[place]
            bits, edits = likeliest_edits(word, typed)
            if bits >= HOPELESS_BITS:
                candidates.append(
                    Correction(word, self.counts[word], float(self._bits[place]), bits, edits, share=0)
                )
        shares = softmax2(np.array([[candidate.bits for candidate in candidates]]))[0].tolist()
        candidates = [
            candidate._replace(share=share) for candidate, share in zip(candidates, shares, strict=True)
        ]
        return sorted(candidates, key=lambda candidate: -candidate.bits)


def _folded(word: str) -> str:
    return normalise(word).replace("’", "'")


def _written_like(typed: str, word: str) -> str:
    """Return the word with the capitals and the kind of apostrophe that were typed."""
    word = word.replace("'", "’") if "’" in typed else word
    if typed.isupper() and len(typed) > 1:
        return word.upper()
    return word[0].upper() + word[1:] if typed[0].isupper() else word
