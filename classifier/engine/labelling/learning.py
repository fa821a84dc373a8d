"""One round of the queue's learning: a model, what the random rows say of it, and the rows to ask next."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from classifier.engine.arrays import Flags, Floats, Integers
from classifier.engine.evaluation.significance import MIN_MEASURED_ROWS, interval
from classifier.engine.labelling.shares import Estimate, estimates
from classifier.engine.scoring.calibration import Calibration
from classifier.engine.scoring.model import Model
from classifier.engine.training.fitting import held_out_scores
from classifier.engine.training.held_out import calibrate
from classifier.engine.training.presets import FEW_LABELS, adjusted
from classifier.engine.training.sampling import FOLDS, text_hash
from classifier.engine.training.semi_supervised import Pool

SURE = 0.8, 0.9, 0.95, 0.99  # the probabilities from which suggestions may be accepted
_UNCALIBRATED = Calibration(temperature=2, growth=0.5)
_CURVE = 0.125, 0.25, 0.5  # the shares of the labels at the curve's earlier points
_MIN_LABELS = 10  # for a point of the curve
_MIN_FEATURES = 3  # A text with fewer known features is asked about last.
# The curve has levelled if a sample of this size shows that doubling the labels gained less than this.
_LEVEL_SAMPLE = 100
_LEVEL_GAIN = 0.02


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
    def __init__(self, texts: Sequence[Text], seed_words: Iterable[tuple[str, str]] = ()) -> None:
        """Train on the texts. Those with labels are in order of labelling.

        Two classes or more must have labelled texts or seed words, which are (label, word) pairs.
        """
        self._texts = texts
        training = [row for row in texts if not row.is_test]
        is_random = np.array([row.is_random for row in training], bool)
        recipe = adjusted(FEW_LABELS, {"seed_words": seed_words})
        self._pool = Pool([(row.label, row.text) for row in training], recipe, is_random)
        self._folds = np.array([_fold(row) for row in training])
        self._model = self._pool.fit(self._pool.is_labelled)

    def least_sure(self, count: int) -> list[int]:
        """Return the places of the unlabelled texts whose two best classes are closest. None repeats a
        text.
        """
        seen = {row.text for row in self._texts if row.label}
        places = {
            row.text: place
            for place, row in enumerate(self._texts)
            if row.is_open and not row.is_test and row.text not in seen
        }
        sums, known, *_ = self._model.feature_sums(list(places))
        sorted_scores = np.sort(sums + self._model.prior_bits(), axis=1)
        margins = (sorted_scores[:, -1] - sorted_scores[:, -2]) / np.sqrt(np.maximum(known, 1))
        order = np.lexsort((margins, known < _MIN_FEATURES))[:count]
        return np.array(list(places.values()), int)[order].tolist()

    def measured(self, rows: int) -> tuple[Model, Figures]:
        """Return the calibrated model, and the figures for the `rows` rows that the sample was drawn from.

        Every text is judged by a model that lacks the labels of its fold.
        """
        labelled = int(self._pool.is_labelled.sum())
        drawn = [row for row in self._texts if row.is_drawn]
        sample = [row for row in drawn if row.is_random]
        fold_models = self._fold_models(labelled)
        model = self._calibrated(fold_models, sample)
        guesses = _guesses(fold_models, drawn, model.calibration)
        # A label that only test rows have is a class too, which the model never guesses.
        unlearned = sorted({row.label for row in sample} - set(model.labels))
        classes = [*model.labels, *unlearned]
        columns = {label: column for column, label in enumerate(classes)}
        truth = np.array(
            [columns[row.label] if row.is_random and row.label else -1 for row in drawn], np.int64
        )
        padded = np.pad(guesses, [(0, 0), (0, len(unlearned))])
        figures = Figures(labels=labelled, sample=len(sample), rows=rows)
        figures.estimates = estimates(classes, padded, truth, rows, [row.columns for row in drawn])
        if len(sample) >= MIN_MEASURED_ROWS:
            sample_guesses, sample_truth = guesses[truth >= 0], truth[truth >= 0]
            right = sample_guesses.argmax(axis=1) == sample_truth
            earlier = self._right_with_fewer_labels(labelled, sample, sample_truth)
            figures.curve = [_point(size, flags) for size, flags in [*earlier.items(), (labelled, right)]]
            figures.majority_baseline = float(np.bincount(sample_truth).max() / len(sample_truth))
            figures.has_levelled = bool(earlier) and _has_levelled(earlier[max(earlier)], right)
            if model.calibration:
                figures.sure = [_sure_rows(least, sample_guesses, right) for least in SURE]
        return model, figures

    def _calibrated(self, fold_models: list[Model], sample: list[Text]) -> Model:
        """Return the model, calibrated on what each fold's model makes of that fold's random rows."""
        usable = [row for row in sample if row.label in self._model.labels and not row.is_test]
        held_out = []
        for fold, fold_model in enumerate(fold_models):
            examples = [(row.label, row.text) for row in usable if _fold(row) == fold]
            if examples:
                held_out.append(held_out_scores(fold_model, examples))
        return calibrate(self._model, held_out, spare_thresholds=False)

    def _right_with_fewer_labels(
        self, labelled: int, sample: list[Text], truth: Integers
    ) -> dict[int, Flags]:
        """Return, for each smaller number of labels on the curve, the sample's rows that it gets right."""
        sizes = [round(share * labelled) for share in _CURVE]
        return {
            size: _guesses(self._fold_models(size), sample, None).argmax(axis=1) == truth
            for size in sizes
            if size >= _MIN_LABELS
        }

    def _fold_models(self, labels: int) -> list[Model]:
        """Return a model for each fold, trained on the first `labels` labels less those of that fold."""
        is_early = np.cumsum(self._pool.is_labelled) <= labels
        return [self._pool.fit(is_early & (self._folds != fold)) for fold in range(FOLDS)]


def _fold(text: Text) -> int:
    return text_hash(text.text) % FOLDS


def _guesses(models: list[Model], texts: Sequence[Text], calibration: Calibration | None) -> Floats:
    """Return probabilities of shape (texts, classes), each text's from the model of its own fold."""
    folds = np.array([_fold(row) for row in texts])
    guesses = np.zeros((len(texts), len(models[0].labels)))
    for fold, model in enumerate(models):
        in_fold = [row.text for row in compress(texts, folds == fold)]
        calibrated = replace(model, calibration=calibration or _UNCALIBRATED)
        guesses[folds == fold] = calibrated.predict(in_fold).probabilities
    return guesses


def _point(labels: int, right: Flags) -> Point:
    low, high = interval(int(right.sum()), len(right)) or (0, 1)
    return Point(labels, float(right.mean()), low, high)


def _sure_rows(least: float, guesses: Floats, right: Flags) -> SureRows:
    is_sure = guesses.max(axis=1) >= least
    return SureRows(probability=least, rows=int(is_sure.sum()), right=int(right[is_sure].sum()))


def _has_levelled(before: Flags, after: Flags) -> bool:
    """Say whether doubling the labels gained little, even with a standard error added."""
    gains = after.astype(int) - before
    return len(gains) >= _LEVEL_SAMPLE and bool(gains.mean() + gains.std() / len(gains) ** 0.5 < _LEVEL_GAIN)
