"""Fits the detector on slips that are made by undoing translators' matches in sound sentences."""

import random
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import structs
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from classifier.engine.arrays import Flags, Floats, Integers
from classifier.engine.proofreading.candidates import Candidates
from classifier.engine.proofreading.character_model import CharacterModel
from classifier.engine.proofreading.detector import FALSE_ALARMS, Detector
from classifier.engine.proofreading.lexicon import Entry, Lexicon
from classifier.engine.scoring.event_models.language_weights import without_first
from classifier.engine.scoring.model import Model
from classifier.engine.text import ngrams
from classifier.engine.text.batch import batches
from classifier.engine.text.normalise import normalise

_UNITS, _PASSES = 32, 30
_MIN_GRAM_COUNTS = np.array([0, 1, 2, 3])  # by order
_MIN_RATIO = 4  # of a word's uses in 白话 to those in 文言. Below it, as with 国家, a swap would be no slip.
_SKEW = 1.4  # Pupils keep to common words even more than books do.
_MAX_USES = 5_000  # so that 的 and 了 are not most of the slips
_UNTRANSLATED_SHARE = 0.1  # of slips, which are any modern word, as 电脑 is


class Swap(NamedTuple):
    """A sentence with one 白话 word where the 文言 word `was`. In a sound one, the span is empty."""

    text: str
    start: int = 0
    end: int = 0
    was: str = ""


def swaps(sentences: Sequence[str], lexicon: Lexicon) -> Iterator[Swap]:
    """One for each sentence. A word is put in the oftener the more that people and translators use it."""
    chance, texts, places = random.Random(0), list(map(normalise, sentences)), defaultdict(list)
    for text in texts:
        for at in range(len(text) - 1):
            for was in (text[at], text[at : at + 2]):
                places[was].append((text, at))
    entries = {
        word: e for word, e in lexicon.entries.items() if e.modern + e.translated > _MIN_RATIO * e.classical
    }
    options = [
        (
            word,
            each.word,
            each.count / entry.translated * _popularity(entry),
        )
        for word, entry in entries.items()
        for each in entry.suggestions
        if each.word in places
    ]
    modern = {word: entry.modern for word, entry in entries.items() if len(word) > 1}
    chosen = chance.choices(options, [weight for *_, weight in options], k=len(texts))
    others = chance.choices(list(modern), list(modern.values()), k=len(texts))
    for (word, was, _), other in zip(chosen, others, strict=True):
        text, at = chance.choice(places[was])
        word = other if chance.random() < _UNTRANSLATED_SHARE else word
        yield Swap(text[:at] + word + text[at + len(was) :], at, at + len(word), was)


def count_characters(texts: Sequence[str]) -> CharacterModel:
    """Count the texts' character 1- to 3-grams, and leave out the rare ones."""
    windows = np.concatenate([batch.windows for batch in batches(texts)])
    stays_in_clause = ngrams.first_symbols(without_first(windows)) != ngrams.BOUNDARY
    grams = ngrams.prefixes(windows, 1), ngrams.prefixes(windows, 2), windows[stays_in_clause]
    keys, counts = np.unique(np.concatenate(grams), return_counts=True)
    is_kept = counts >= _MIN_GRAM_COUNTS[ngrams.orders(keys)]
    return CharacterModel(keys[is_kept], counts[is_kept])


def _popularity(entry: Entry) -> float:
    return min(entry.modern + entry.translated, _MAX_USES) ** _SKEW


class _Examples(NamedTuple):
    evidence: Floats
    owners: Integers  # the sentence of each candidate
    is_slip: Flags


def _examples(sentences: Sequence[Swap], lexicon: Lexicon, model: CharacterModel, judge: Model) -> _Examples:
    parts, first = [], 0
    slip_starts, slip_ends = np.array([each[1:3] for each in sentences]).T
    for batch in batches([each.text for each in sentences]):
        candidates = Candidates(batch, lexicon, model, judge)
        starts, ends = candidates.spans
        owners = np.searchsorted(batch.bounds, starts) - 1
        starts, ends, owners = batch.offsets(starts, owners), batch.offsets(ends, owners), owners + first
        parts.append(
            (candidates.evidence(), owners, (starts == slip_starts[owners]) & (ends == slip_ends[owners]))
        )
        first += batch.size
    return _Examples(*map(np.concatenate, zip(*parts, strict=True)))


def fit_detector(
    for_weights: Sequence[str],
    for_thresholds: Sequence[str],
    lexicon: Lexicon,
    model: CharacterModel,
    judge: Model,
) -> Detector:
    """Both are sound sentences that the lexicon and the models have not seen, and they share no book."""
    sentences = [*map(Swap, for_weights), *swaps(for_weights, lexicon)]
    evidence, _, is_slip = _examples(sentences, lexicon, model, judge)
    mean, spread = evidence.mean(axis=0), evidence.std(axis=0) + 1e-9
    network = MLPClassifier([_UNITS], batch_size=min(512, len(is_slip)), max_iter=_PASSES, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # It is meant to stop early.
        network.fit((evidence - mean) / spread, is_slip)
    (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
    detector = Detector(
        (hidden / spread[:, None]).round(6).tolist(),
        (hidden_bias - mean / spread @ hidden).round(6).tolist(),
        output.ravel().round(6).tolist(),
        round(float(output_bias[0]), 6),
    )
    evidence, owners, _ = _examples(list(map(Swap, for_thresholds)), lexicon, model, judge)
    highest = np.zeros(len(for_thresholds))
    np.maximum.at(highest, owners, detector.probabilities(evidence))
    thresholds = {
        name: round(float(np.quantile(highest, 1 - rate)), 4) for name, rate in FALSE_ALARMS.items()
    }
    return structs.replace(detector, thresholds=thresholds)
