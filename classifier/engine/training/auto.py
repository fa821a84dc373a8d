"""Tries a few recipes on held-out rows, and trains the best. Features are extracted once, for all of them."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from scipy import sparse

from classifier.common.limits import DEFAULT_LIMITS
from classifier.engine.arrays import Flags, Integers
from classifier.engine.examples import (
    Example,
    checked_classes,
    truth_of,
    without_picked,
)
from classifier.engine.progress import OnProgress, step, unwatched
from classifier.engine.scoring.counts import Counts, frequent
from classifier.engine.scoring.event_models.registry import event_model_of
from classifier.engine.scoring.model import CandidateScore, Model
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.scorer import sums_in_parts
from classifier.engine.scoring.seed_words import seeded_vocabulary
from classifier.engine.scoring.vocabulary import Vocabulary
from classifier.engine.scoring.weights import stored_columns
from classifier.engine.text import ngrams
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.features import FeatureKind, Occurrences, extract, prepared
from classifier.engine.training import sampling
from classifier.engine.training.fitters import fitter_of
from classifier.engine.training.fitting import OnStage, Stage, ignore_stage, require_features
from classifier.engine.training.held_out import (
    HeldOutScores,
    calibrate,
    calibrated_predictions,
    scorable_rows,
)
from classifier.engine.training.trainers import train

# Beyond this much text, the recipes are compared on a sample, and the winner is trained in the usual way.
SHARED_CHARACTERS = 3_000_000
# A regression's work is about its matrix's entries times its fits. Past this, one fold is held out, not five.
_WORK_FOR_EVERY_FOLD = 5_000_000


def train_auto(
    examples: Iterable[Example],
    candidates: Mapping[str, Recipe],
    *,
    picked: Container[str] = (),
    max_classes: int = DEFAULT_LIMITS.classes,
    on_stage: OnStage = ignore_stage,
    on_progress: OnProgress = unwatched,
) -> Model:
    """Return a model of the candidate with the lowest log loss on held-out rows.

    The first candidate must have every kind of feature that any has. It wins where too few rows can be held
    out to calibrate.
    """
    on_stage(Stage.COUNTING)
    rows = sampling.shuffled(examples)
    first_name, first_recipe = next(iter(candidates.items()))
    labels = checked_classes((label for label, _ in rows), first_recipe.features.seed_words, max_classes)
    if not rows:  # Only seed words are left to learn from, so there is nothing to compare.
        return train(rows, first_recipe, max_classes=max_classes, on_stage=on_stage, on_progress=on_progress)
    shared = _SharedFeatures(_comparison_rows(rows), labels, first_recipe.features)
    work = shared.matrix.nnz * stored_columns(len(labels))
    folds = shared.folds(picked, only_one=work > _WORK_FOR_EVERY_FOLD)

    held_out: dict[str, list[HeldOutScores]] = {}
    steps = len(candidates) + 1
    for number, (name, recipe) in enumerate(candidates.items()):
        on_stage(Stage.CALIBRATING)
        on_trial = step(on_progress, number, steps)
        if folds and work <= fitter_of(recipe).max_work_in_auto:
            held_out[name] = [
                shared.hold_out(fold, recipe, step(on_trial, place, len(folds)))
                for place, fold in enumerate(folds)
            ]
    leaderboard = ranked(candidate_score(name, scores) for name, scores in held_out.items())
    winner = leaderboard[0].name if leaderboard else first_name

    on_stage(Stage.FITTING)
    on_fit = step(on_progress, len(candidates), steps)
    if len(shared.rows) < len(rows):
        model = train(rows, candidates[winner], picked=picked, max_classes=max_classes, on_progress=on_fit)
    else:
        model, _ = shared.fit(np.ones(len(rows), bool), candidates[winner], on_fit)
        model = calibrate(model, held_out.get(winner, []))
    return replace(model, leaderboard=leaderboard)


def _comparison_rows(rows: Sequence[Example]) -> list[Example]:
    """Return the first rows, up to SHARED_CHARACTERS, and the first row of any class that those lack."""
    size = int(np.searchsorted(np.cumsum([len(text) for _, text in rows]), SHARED_CHARACTERS)) + 1
    present = {label for label, _ in rows[:size]}
    first_of_missing = {label: (label, text) for label, text in reversed(rows) if label not in present}
    return [*rows[:size], *first_of_missing.values()]


def candidate_score(name: str, held_out: Sequence[HeldOutScores]) -> CandidateScore | None:
    """Return the candidate's score, or None if the rows are too few to calibrate it.

    The log loss of raw probabilities would favour the most timid recipe, and not the best.
    """
    predictions = calibrated_predictions(held_out[0].model, held_out)
    if predictions.model.calibration is None:
        return None
    truth = np.concatenate([scores.truth for scores in held_out])
    of_true_class = predictions.probabilities[np.arange(len(truth)), truth]
    # One sure error should cost a lot, but not decide everything.
    of_true_class = np.maximum(of_true_class, 1 / (len(truth) + 1))
    accuracy = float(np.mean(predictions.favoured == truth))
    return CandidateScore(name, accuracy, log_loss=float(-np.log2(of_true_class).mean()))


def ranked(scores: Iterable[CandidateScore | None]) -> tuple[CandidateScore, ...]:
    """Return the scores as a leaderboard, with the lowest log loss first."""
    return tuple(sorted(filter(None, scores), key=lambda score: score.log_loss))


class _SharedFeatures:
    """Every row's features as one matrix. A recipe takes some of its columns, and a fold some of its rows."""

    def __init__(self, rows: list[Example], labels: Sequence[str], features: FeatureConfig) -> None:
        self.rows = rows
        self._labels = tuple(labels)
        self._truth = truth_of(rows, labels)
        batches = prepared([text for _, text in rows], features)
        by_batch = [list(extract(batch, features)) for batch in batches]
        self._vocabulary = _vocabulary_of(chain.from_iterable(by_batch), features)
        parts = [self._vocabulary.matrix_of(kinds, None, once=False) for kinds in by_batch]
        self.matrix = sparse.vstack(parts, "csr")  # (rows, features)
        self.matrix.sum_duplicates()
        self._counts = self._count(self.matrix, self._truth)
        require_features(self._counts, features)

    def folds(self, picked: Container[str], *, only_one: bool) -> list[list[Example]]:
        folds = sampling.held_out_folds(without_picked(self.rows, picked), len(self.rows))
        if only_one:
            folds = folds[:1]
        scorable = [scorable_rows(fold, self._counts) for fold in folds]
        return [fold for fold in scorable if fold]

    def _count(self, values: sparse.csr_array, truth: Integers) -> Counts:
        classes, rows = len(self._labels), len(truth)
        membership = sparse.csr_array((np.ones(rows), (truth, np.arange(rows))), shape=(classes, rows))
        table = (membership @ values).T.tocsr().astype(np.int32)
        return Counts(self._labels, np.bincount(truth, minlength=classes), self._vocabulary, table)

    def fit(self, chosen: Flags, recipe: Recipe, on_progress: OnProgress) -> tuple[Model, Flags]:
        """Return a model of the chosen rows, and which of the matrix's columns are its features."""
        values = self.matrix[chosen]
        truth = self._truth[chosen]
        if event_model_of(recipe).counts_once:
            values = values.sign()
        counts = self._count(values, truth)
        columns = frequent(self._vocabulary, counts.feature_totals, recipe.features.min_count)
        columns |= self._vocabulary.of_kind(FeatureKind.SEED_WORD)
        for kind in _kinds_left_out(recipe.features):
            columns &= ~self._vocabulary.of_kind(kind)
        counts = counts.select(columns)
        weights = fitter_of(recipe).fit_values(values[:, columns], truth, counts, recipe, on_progress)
        return Model(recipe, counts, weights), columns

    def hold_out(self, fold: list[Example], recipe: Recipe, on_progress: OnProgress) -> HeldOutScores:
        """Score the fold with a model of all the other rows."""
        members = set(fold)
        is_held = np.array([row in members for row in self.rows])
        model, columns = self.fit(~is_held, recipe, on_progress)
        values = self.matrix[is_held][:, columns]
        if model.event_model.scores_once:
            values = values.sign()
        sums = sums_in_parts(model.weights, values.indices, values.data, values.indptr)
        return HeldOutScores(
            model=model,
            rows=[row for row in self.rows if row in members],
            likelihood=sums + model.weights.bias,
            known=values.sum(axis=1).astype(int),
            truth=self._truth[is_held],
        )


def _vocabulary_of(kinds: Iterable[Occurrences], features: FeatureConfig) -> Vocabulary:
    ngram_keys = [np.empty(0, np.int64)]
    terms: set[str] = set()
    for occurrences in kinds:
        if isinstance(occurrences.keys, list):
            terms.update(occurrences.keys)
        else:
            ngram_keys.append(occurrences.keys)
    distinct = np.unique(np.concatenate(ngram_keys))
    vocabulary = Vocabulary(distinct[ngrams.are_features(distinct, edges=features.edges)], sorted(terms))
    return seeded_vocabulary(vocabulary, features)


def _kinds_left_out(features: FeatureConfig) -> list[FeatureKind]:
    kinds = [FeatureKind(str(order)) for order in (1, 2, 3) if order not in features.character_orders]
    if features.word_order == 1:
        kinds.append(FeatureKind.WORD_NGRAM)
    return kinds
