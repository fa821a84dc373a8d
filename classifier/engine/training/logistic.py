"""NB-logistic: regression on features scaled by their naive Bayes log ratio, blended with that ratio."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from classifier.engine.arrays import Flags, Floats, Integers
from classifier.engine.examples import Example, truth_of
from classifier.engine.progress import OnProgress, unwatched, within
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.event_models.registry import event_model_of
from classifier.engine.scoring.priors import prior_bits
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.weights import LearnedWeights, per_class
from classifier.engine.text.features import prepared
from classifier.engine.training.sampling import fragments

# Rows are scaled to the weight of a text with this many features, so long texts do not drown short ones.
_TYPICAL_FEATURES = 20
_MIN_SMOOTHING = 1e-3
# A feature seen this often keeps half of the naive Bayes share.
_HALF_SHARE_COUNT = 100


def fit_logistic(
    examples: Sequence[Example], counts: Counts, recipe: Recipe, on_progress: OnProgress = unwatched
) -> LearnedWeights:
    rows = sorted(examples)
    if recipe.fragments:
        rows += fragments(rows, recipe.fragments)
    once = event_model_of(recipe).scores_once
    batches = prepared([text for _, text in rows], recipe.features)
    values = sparse.vstack(
        [counts.vocabulary.matrix(batch, recipe.features, once=once) for batch in batches], "csr"
    )
    return fit_values(values, truth_of(rows, counts.labels), counts, recipe, within(on_progress, 0.3, 1))


def fit_values(
    values: sparse.csr_array,
    truth: Integers,
    counts: Counts,
    recipe: Recipe,
    on_progress: OnProgress = unwatched,
) -> LearnedWeights:
    """Each class against the rest; two need one fit. `values`, texts by features, is scaled in place."""
    values.data *= np.repeat(
        np.sqrt(_TYPICAL_FEATURES / np.maximum(values.sum(axis=1), 1)), np.diff(values.indptr)
    )
    columns = range(1 if len(counts.labels) == 2 else len(counts.labels))
    weights = np.empty((len(counts.vocabulary), len(columns)), np.float16)
    intercepts = np.empty(len(columns))
    bayes_shares = recipe.logistic.bayes_share / (1 + counts.feature_totals / _HALF_SHARE_COUNT)
    for column in columns:
        on_progress(column / len(columns))
        ratio = _log_ratio(counts, column, recipe)
        learned, intercepts[column] = _fit_one(values, ratio, truth == column, recipe)
        weights[:, column] = (learned + bayes_shares * ratio) / np.log(2)
    # The intercept has absorbed the classes' shares. Taking them out lets any prior be put in their place.
    shares = prior_bits("empirical", counts, 0)
    return LearnedWeights(weights, per_class(intercepts / np.log(2)) - (shares - shares.mean()))


def _log_ratio(counts: Counts, column: int, recipe: Recipe) -> Floats:
    inside = counts.table[:, [column]].toarray().ravel()
    smoothing = max(recipe.smoothing, _MIN_SMOOTHING)
    here, elsewhere = inside + smoothing, counts.feature_totals - inside + smoothing
    return np.log(here / here.sum()) - np.log(elsewhere / elsewhere.sum())


def _fit_one(
    values: sparse.csr_array, ratio: Floats, is_class: Flags, recipe: Recipe
) -> tuple[Floats, float]:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    # liblinear takes only 32-bit indices.
    structure = values.indices.astype(np.int32), values.indptr.astype(np.int32)
    scaled = sparse.csr_array((values.data * ratio.take(values.indices), *structure), shape=values.shape)
    solver = LogisticRegression(
        C=recipe.logistic.flexibility, solver="liblinear", dual=True, tol=0.1, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        solver.fit(scaled, is_class)
    return solver.coef_[0] * ratio, float(solver.intercept_[0])
