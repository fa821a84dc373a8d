"""One round of the queue's learning: a model, what the random rows say of it, and the rows to ask next."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from classifier.engine.arrays import Flags, Floats
from classifier.engine.evaluation.significance import MIN_MEASURED_ROWS, interval
from classifier.engine.examples import truth_of
from classifier.engine.labelling.shares import Estimate, estimates
from classifier.engine.scoring.calibration import Calibration
from classifier.engine.scoring.model import Model
from classifier.engine.training.fitting import held_out_scores
from classifier.engine.training.held_out import calibrate
from classifier.engine.training.presets import FEW_LABELS
from classifier.engine.training.sampling import FOLDS, text_hash
from classifier.engine.training.semi_supervised import Pool

SURE = 0.8, 0.9, 0.95, 0.99  # the probabilities from which suggestions may be accepted
_UNCALIBRATED = Calibration(temperature=2, growth=0.5)
_CURVE = 0.125, 0.25, 0.5, 1  # of the labels
_MIN_LABELS, _MIN_FEATURES = 10, 3
_LEVEL_SAMPLE, _LEVEL_GAIN = 100, 0.02


class Text(NamedTuple):
    text: str
    label: str = ""
    is_test: bool = False
    is_drawn: bool = True  # one of a random part of the corpus, labelled or not
    is_random: bool = False  # one of the labelled random sample
    is_open: bool = True  # It may be asked about.
    columns: Mapping[str, str] = {}


class Point(Struct):
    labels: int
    accuracy: float
    low: float
    high: float


class SureRows(Struct):
    """The random rows whose suggestion had at least this probability."""

    probability: float
    rows: int
    right: int


class Acceptable(Struct):
    """How many unlabelled rows the saved model would label, if it took those with this probability."""

    probability: float
    rows: int
    is_estimate: bool  # Only a random part of the rows was judged.


class Figures(Struct):
    labels: int = 0
    sample: int = 0
    curve: list[Point] = []
    majority_baseline: float = 0
    has_levelled: bool = False
    sure: list[SureRows] = []
    estimates: list[Estimate] = []
    acceptable: list[Acceptable] = []
    # The figures describe the rows whose ids go up to `last_row`. Later ones need more random labels.
    rows: int = 0
    last_row: int = 0
    later_rows: int = 0
    labels_needed: int = 0
    cut_at: int | None = None  # how many characters of each row were read, if any row has more

    @property
    def beats_guessing(self) -> bool:
        return bool(self.curve) and self.curve[-1].low > self.majority_baseline


class Lesson:
    def __init__(self, texts: Sequence[Text]) -> None:
        """The labelled ones are in the order that they were labelled. Two labels must be among them."""
        self._texts, self._train = texts, [each for each in texts if not each.is_test]
        is_random = np.array([each.is_random for each in self._train], bool)
        self._pool = Pool([(each.label, each.text) for each in self._train], FEW_LABELS, is_random)
        self._folds = np.array([_fold(each) for each in self._train])
        self._model = self._pool.fit(self._pool.is_labelled)

    def least_sure(self, count: int) -> list[int]:
        """Places of unlabelled texts, by the margin between their two best classes. None repeats a text."""
        seen = {each.text for each in self._texts if each.label}
        places = {
            each.text: place
            for place, each in enumerate(self._texts)
            if each.is_open and not each.is_test and each.text not in seen
        }
        sums, known, _ = self._model.feature_sums(list(places))
        best = np.sort(sums + self._model.prior_bits(), axis=1)
        margins = (best[:, -1] - best[:, -2]) / np.sqrt(np.maximum(known, 1))
        order = np.lexsort((margins, known < _MIN_FEATURES))[:count]
        return np.array(list(places.values()), int)[order].tolist()

    def measured(self, rows: int) -> tuple[Model, Figures]:
        """Every text is judged by a model that lacks the labels of its fold. The sample is of `rows` rows."""
        labels, labelled = self._model.labels, int(self._pool.is_labelled.sum())
        drawn = [each for each in self._texts if each.is_drawn]
        sample, models = [each for each in drawn if each.is_random], self._fold_models(labelled)
        folds = [
            [(e.label, e.text) for e in sample if _fold(e) == fold and e.label in labels and not e.is_test]
            for fold in range(FOLDS)
        ]
        held_out = [held_out_scores(own, fold) for own, fold in zip(models, folds, strict=True) if fold]
        model = calibrate(self._model, held_out, spare_thresholds=False)
        guesses = _guesses(models, drawn, model.calibration)
        every = [*labels, *sorted({each.label for each in sample} - set(labels))]
        truth = truth_of([(each.label * each.is_random, "") for each in drawn], ["", *every]) - 1
        padded = np.pad(guesses, [(0, 0), (0, len(every) - len(labels))])
        figures = Figures(labelled, len(sample), rows=rows)
        figures.estimates = estimates(every, padded, truth, rows, [each.columns for each in drawn])
        if len(sample) >= MIN_MEASURED_ROWS:
            own, truth = guesses[truth >= 0], truth[truth >= 0]
            sizes = [size for share in _CURVE[:-1] if (size := round(share * labelled)) >= _MIN_LABELS]
            earlier = [_guesses(self._fold_models(size), sample, None) for size in sizes]
            rights = [each.argmax(axis=1) == truth for each in [*earlier, own]]
            figures.curve = list(map(_point, [*sizes, labelled], rights))
            figures.majority_baseline = float(np.bincount(truth).max() / len(truth))
            figures.has_levelled = len(rights) > 1 and _has_levelled(*rights[-2:])
            figures.sure = [
                SureRows(least, int(is_sure.sum()), int(rights[-1][is_sure].sum()))
                for least in (SURE if model.calibration else ())
                for is_sure in [own.max(axis=1) >= least]
            ]
        return model, figures

    def _fold_models(self, labels: int) -> list[Model]:
        is_early = np.cumsum(self._pool.is_labelled) <= labels
        return [self._pool.fit(is_early & (self._folds != fold)) for fold in range(FOLDS)]


def _fold(text: Text) -> int:
    return text_hash(text.text) % FOLDS


def _guesses(models: list[Model], texts: Sequence[Text], calibration: Calibration | None) -> Floats:
    folds, guesses = np.array(list(map(_fold, texts))), np.zeros((len(texts), len(models[0].labels)))
    for fold, model in enumerate(models):
        own = [each.text for each in compress(texts, folds == fold)]
        calibrated = replace(model, calibration=calibration or _UNCALIBRATED)
        guesses[folds == fold] = calibrated.predict(own).probabilities
    return guesses


def _point(labels: int, right: Flags) -> Point:
    return Point(labels, float(right.mean()), *(interval(int(right.sum()), len(right)) or (0, 1)))


def _has_levelled(before: Flags, after: Flags) -> bool:
    """Whether doubling the labels gained little, even with a standard error added."""
    gains = after.astype(int) - before
    return len(gains) >= _LEVEL_SAMPLE and bool(gains.mean() + gains.std() / len(gains) ** 0.5 < _LEVEL_GAIN)
