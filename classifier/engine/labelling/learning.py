"""One round of the queue's learning: a model, what the random rows say of it, and the rows to ask next."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from classifier.engine.arrays import Flags, Floats, Integers
from classifier.engine.evaluation.significance import MIN_MEASURED_ROWS, interval
from classifier.engine.labelling.figures import Figures, Point, earlier_sizes, has_levelled, sure_rows
from classifier.engine.labelling.shares import estimates
from classifier.engine.labelling.texts import MIN_FEATURES, Text, folds_of, open_places, taught_in_folds
from classifier.engine.scoring.calibration import Calibration
from classifier.engine.scoring.model import Model
from classifier.engine.training.fitting import held_out_scores
from classifier.engine.training.held_out import calibrate
from classifier.engine.training.presets import FEW_LABELS, adjusted
from classifier.engine.training.semi_supervised import Pool

_UNCALIBRATED = Calibration(temperature=2, growth=0.5)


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
        self._folds = folds_of(training)
        self._model = self._pool.fit(self._pool.is_labelled)

    def least_sure(self, count: int) -> list[int]:
        """Return the places of the unlabelled texts whose two best classes are closest."""
        places = open_places(self._texts)
        sums, known, *_ = self._model.feature_sums(list(places))
        sorted_scores = np.sort(sums + self._model.prior_bits(), axis=1)
        margins = (sorted_scores[:, -1] - sorted_scores[:, -2]) / np.sqrt(np.maximum(known, 1))
        order = np.lexsort((margins, known < MIN_FEATURES))[:count]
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
                figures.sure = sure_rows(sample_guesses.max(axis=1), right)
        return model, figures

    def _calibrated(self, fold_models: list[Model], sample: list[Text]) -> Model:
        """Return the model, calibrated on what each fold's model makes of that fold's random rows."""
        usable = [row for row in sample if row.label in self._model.labels and not row.is_test]
        held_out = []
        for fold, fold_model in enumerate(fold_models):
            examples = [(row.label, row.text) for row in usable if row.fold == fold]
            if examples:
                held_out.append(held_out_scores(fold_model, examples))
        return calibrate(self._model, held_out, spare_thresholds=False)

    def _right_with_fewer_labels(
        self, labelled: int, sample: list[Text], truth: Integers
    ) -> dict[int, Flags]:
        """Return, for each smaller number of labels on the curve, the sample's rows that it gets right."""
        return {
            size: _guesses(self._fold_models(size), sample, None).argmax(axis=1) == truth
            for size in earlier_sizes(labelled)
        }

    def _fold_models(self, labels: int) -> list[Model]:
        """Return a model for each fold, trained on the first `labels` labels less those of that fold."""
        return [
            self._pool.fit(taught) for taught in taught_in_folds(self._pool.is_labelled, self._folds, labels)
        ]


def _guesses(models: list[Model], texts: Sequence[Text], calibration: Calibration | None) -> Floats:
    """Return probabilities of shape (texts, classes), each text's from the model of its own fold."""
    folds = folds_of(texts)
    guesses = np.zeros((len(texts), len(models[0].labels)))
    for fold, model in enumerate(models):
        in_fold = [row.text for row in compress(texts, folds == fold)]
        calibrated = replace(model, calibration=calibration or _UNCALIBRATED)
        guesses[folds == fold] = calibrated.predict(in_fold).probabilities
    return guesses


def _point(labels: int, right: Flags) -> Point:
    low, high = interval(int(right.sum()), len(right)) or (0, 1)
    return Point(labels, float(right.mean()), low, high)


def _has_levelled(before: Flags, after: Flags) -> bool:
    gains = after.astype(int) - before
    return has_levelled(gains.mean(), gains.std() / len(gains) ** 0.5, len(gains))
