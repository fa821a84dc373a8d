"""One round of the queue's learning on a multi-label corpus. learning.py is its single-label sibling."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Flags, Floats
from classifier.engine.evaluation.multi_label.resampling import MAX_GROUPS, f1, percentile_interval, resamples
from classifier.engine.evaluation.significance import MIN_MEASURED_ROWS
from classifier.engine.labelling.figures import (
    F1Point,
    MultiLabelFigures,
    earlier_sizes,
    has_levelled,
    sure_rows,
)
from classifier.engine.labelling.shares import multi_label_estimates
from classifier.engine.labelling.suggestions import set_confidence
from classifier.engine.labelling.texts import MIN_FEATURES, Text, folds_of, open_places, taught_in_folds
from classifier.engine.multi_label.calibration import HeldOutRows, calibrated, held_out_rows
from classifier.engine.multi_label.model import MultiLabelHeldOut, MultiLabelModel
from classifier.engine.multi_label.recipe import recipe
from classifier.engine.multi_label.training import LabelSetPool
from classifier.engine.multi_label.truth import truth_of

NO_LABEL = ""  # names the share of the rows that have none of the labels


class _FoldModels(NamedTuple):
    models: list[MultiLabelModel]  # one for each fold, which is neither trained nor calibrated on that fold
    held_out: list[HeldOutRows]  # what each made of its fold's random rows, before calibration


class _Guesses(NamedTuple):
    probabilities: Floats  # (texts, labels)
    chosen: Flags  # (texts, labels)
    confidence: Floats  # (texts,): the probability that exactly the chosen labels are right


class _Resampled(NamedTuple):
    """A micro-F1, and its values in resamples of the rows."""

    value: float
    draws: Floats


class MultiLabelLesson:
    def __init__(
        self, texts: Sequence[Text], seed_words: Iterable[tuple[str, str]] = (), offered: Iterable[str] = ()
    ) -> None:
        """Train on the texts. Those with labels are in order of labelling.

        At least one label must have a text or a seed word. The `offered` labels get a share even without.
        """
        self._texts = texts
        taught = [row for row in texts if row.labels is not None and not row.is_test]
        examples = [(row.labels or (), row.text) for row in taught]
        self._pool = LabelSetPool(examples, recipe({"seed_words": seed_words}))
        self._every_row = np.ones(len(taught), bool)
        self._folds = folds_of(taught)
        self._random = [row for row in taught if row.is_drawn and row.is_random]
        self._model = self._pool.fit(self._every_row)
        # The model's labels come first. It never guesses the others, which at most test rows have.
        others = {label for row in texts for label in row.labels or ()}.union(offered)
        self._labels = [*self._model.labels, *sorted(others.difference(self._model.labels))]

    def least_sure(self, count: int) -> list[int]:
        """Return the places of the unlabelled texts whose labels would teach the model most."""
        places = open_places(self._texts)
        if not places:
            return []
        scores, known = self._model.raw_scores(list(places))
        empty_share = sum(not row.labels for row in self._random) / max(len(self._random), 1)
        order = np.lexsort((_turns(scores, empty_share), known < MIN_FEATURES))[:count]
        return np.array(list(places.values()), int)[order].tolist()

    def measured(self, rows: int) -> tuple[MultiLabelModel, MultiLabelFigures]:
        """Return the calibrated model, and the figures for the `rows` rows that the sample was drawn from.

        Every text is judged by a model that lacks the labels of its fold.
        """
        labelled = len(self._folds)
        drawn = [row for row in self._texts if row.is_drawn]
        in_sample = np.array([row.is_random for row in drawn], bool)
        sample = list(compress(drawn, in_sample))
        truth = truth_of([row.labels for row in drawn], self._labels)
        folds = self._fold_models(labelled)
        guesses = self._guesses(folds.models, drawn)

        figures = MultiLabelFigures(labels=labelled, sample=len(sample), rows=rows)
        figures.estimates = multi_label_estimates(
            labels=[*self._labels, NO_LABEL],
            guesses=np.column_stack([guesses.probabilities, (1 - guesses.probabilities).prod(axis=1)]),
            truth=np.column_stack([truth, ~truth.any(axis=1)]),
            in_sample=in_sample,
            rows=rows,
            columns=[row.columns for row in drawn],
        )
        held_out = None
        sample_truth, chosen = truth[in_sample], guesses.chosen[in_sample]
        if len(sample) >= MIN_MEASURED_ROWS and sample_truth.any():
            self._add_curve(figures, sample, sample_truth, chosen)
            held_out = MultiLabelHeldOut(len(sample), figures.curve[-1].micro_f1)
            if all(fold_model.is_calibrated for fold_model in folds.models):
                figures.sure = sure_rows(guesses.confidence[in_sample], (chosen == sample_truth).all(axis=1))
        return replace(calibrated(self._model, folds.held_out), held_out=held_out), figures

    def _add_curve(self, figures: MultiLabelFigures, sample: list[Text], truth: Flags, chosen: Flags) -> None:
        """Measure the labels that were chosen for the sample, and those that fewer labels would choose."""
        chosen_by_size = {
            size: self._guesses(self._fold_models(size).models, sample).chosen
            for size in earlier_sizes(figures.labels)
        }
        chosen_by_size[figures.labels] = chosen
        # They are the same for every point, so that two can be compared.
        draws = resamples(min(len(sample), MAX_GROUPS))
        scores = [_micro_f1(truth, each, draws) for each in chosen_by_size.values()]
        figures.curve = [
            F1Point(size, score.value, *percentile_interval(score.value, score.draws, len(sample)))
            for size, score in zip(chosen_by_size, scores, strict=True)
        ]
        figures.majority_baseline = _best_constant_f1(truth)
        if len(scores) > 1:
            before, after = scores[-2:]
            error = float(np.nanstd(after.draws - before.draws))
            figures.has_levelled = has_levelled(after.value - before.value, error, len(sample))

    def _fold_models(self, labels: int) -> _FoldModels:
        """Return a model for each fold, trained on the first `labels` labelled rows less that fold's."""
        models = [self._pool.fit(taught) for taught in taught_in_folds(self._every_row, self._folds, labels)]
        held_out = []
        for fold, model in enumerate(models):
            in_fold = [row for row in self._random if row.fold == fold]
            truth = truth_of([row.labels for row in in_fold], model.labels)
            held_out.append(held_out_rows(model, [row.text for row in in_fold], truth))
        # Calibration moves each label's threshold, so it must not see the rows that measure it either.
        return _FoldModels(
            [calibrated(model, held_out[:fold] + held_out[fold + 1 :]) for fold, model in enumerate(models)],
            held_out,
        )

    def _guesses(self, models: list[MultiLabelModel], texts: Sequence[Text]) -> _Guesses:
        """Return what the model of each text's own fold makes of it."""
        shape, learned = (len(texts), len(self._labels)), len(self._model.labels)
        guesses = _Guesses(np.zeros(shape), np.zeros(shape, bool), np.zeros(len(texts)))
        folds = folds_of(texts)
        for fold, model in enumerate(models):
            in_fold = folds == fold
            predictions = model.predict([row.text for row in compress(texts, in_fold)])
            guesses.probabilities[in_fold, :learned] = predictions.probabilities
            guesses.chosen[in_fold, :learned] = predictions.chosen
            guesses.confidence[in_fold] = set_confidence(predictions)
        return guesses


def _turns(scores: Floats, empty_share: float) -> Floats:
    """Return each text's turn to be asked about. `empty_share` of the random rows have none of the labels.

    Two lists are interleaved. One has the texts that are nearest to some label's threshold. By itself it
    does worse than chance where labels are many, since it never finds those that the model has yet to meet.
    So the other has the weakest texts that should still have a label. Its share of the turns is the
    probability that a text in which the model finds no label does have one.
    """
    best = scores.max(axis=1)
    near_threshold = _ranks(np.abs(scores).min(axis=1))
    overlooked = _ranks(np.abs(best - np.quantile(best, empty_share)))
    found_empty = float(np.mean(best < 0))
    share = 1 - empty_share / found_empty if found_empty > empty_share else 0
    with np.errstate(divide="ignore"):
        return np.minimum(overlooked / share, near_threshold / (1 - share))


def _ranks(values: Floats) -> Floats:
    """Return each value's place in ascending order, from 1."""
    return values.argsort(kind="stable").argsort().astype(float) + 1


def _micro_f1(truth: Flags, chosen: Flags, draws: Floats) -> _Resampled:
    """Return the rows' micro-F1. They are dealt into as many groups as `draws` resamples."""
    groups = np.arange(len(truth)) % draws.shape[1]
    hits = np.bincount(groups, (truth & chosen).sum(axis=1))
    mistakes = np.bincount(groups, (truth != chosen).sum(axis=1))
    return _Resampled(float(f1(hits.sum(), mistakes.sum())), f1(draws @ hits, draws @ mistakes))


def _best_constant_f1(truth: Flags) -> float:
    """Return the best micro-F1 that comes of giving every row the same few commonest labels."""
    hits = np.sort(truth.sum(axis=0))[::-1].cumsum()
    given = len(truth) * np.arange(1, len(hits) + 1)
    return float((2 * hits / (given + truth.sum())).max())
