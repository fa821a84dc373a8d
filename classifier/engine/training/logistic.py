"""NB-logistic: regression on features scaled by their naive Bayes log ratio, blended with that ratio."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy import sparse

from classifier.engine.arrays import Floats, Integers, sums_between
from classifier.engine.examples import Example, truth_of
from classifier.engine.progress import OnProgress, within
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.event_models.registry import event_model_of
from classifier.engine.scoring.priors import prior_bits
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.weights import LearnedWeights, per_class, stored_columns
from classifier.engine.text.features import prepared
from classifier.engine.training.adagrad import Regression, batch_slices
from classifier.engine.training.sampling import fragments, shuffled

# Rows are scaled to the weight of a text with this many features, so long texts do not drown short ones.
_TYPICAL_FEATURES = 20
_MIN_SMOOTHING = 1e-3
# A feature seen this often keeps half of the naive Bayes share.
_HALF_SHARE_COUNT = 100
# Classes are fitted together, as many as have this number of weights.
_WEIGHTS_AT_ONCE = 2**24


def fit_rows(
    examples: Sequence[Example], counts: Counts, recipe: Recipe, on_progress: OnProgress
) -> LearnedWeights:
    """Fit weights to the examples, whose features are extracted one mini-batch at a time."""
    once = event_model_of(recipe).scores_once

    def batches() -> Iterator[tuple[sparse.csr_array, Integers]]:
        ordered = shuffled(examples)
        for part in batch_slices(len(ordered)):
            on_progress(0.5 * part.start / len(ordered))
            rows = ordered[part] + fragments(ordered[part], recipe.fragments)
            text_batches = prepared([text for _, text in rows], recipe.features)
            values = [counts.vocabulary.matrix(batch, recipe.features, once=once) for batch in text_batches]
            yield sparse.vstack(values, "csr"), truth_of(rows, counts.labels)

    return _fit(batches(), counts, recipe, within(on_progress, 0.5, 1))


def fit_values(
    values: sparse.csr_array, truth: Integers, counts: Counts, recipe: Recipe, on_progress: OnProgress
) -> LearnedWeights:
    """Fit weights to `values`, of shape (texts, features), whose rows are in the order of `shuffled`."""
    batches = ((values[part], truth[part]) for part in batch_slices(len(truth)))
    return _fit(batches, counts, recipe, on_progress)


def _fit(
    batches: Iterable[tuple[sparse.csr_array, Integers]],
    counts: Counts,
    recipe: Recipe,
    on_progress: OnProgress,
) -> LearnedWeights:
    """Fit each class against the rest. Two classes need only one fit."""
    features = len(counts.vocabulary)
    columns = stored_columns(len(counts.labels))
    regression = Regression(((_scaled(values), truth) for values, truth in batches), features)
    weights = np.empty((features, columns), np.float16)
    intercepts = np.empty(columns)
    bayes_shares = recipe.logistic.bayes_share / (1 + counts.feature_totals[:, None] / _HALF_SHARE_COUNT)
    at_once = max(_WEIGHTS_AT_ONCE // features, 1)
    for first in range(0, columns, at_once):
        group = np.arange(first, min(first + at_once, columns))
        ratios = np.stack(
            [_log_ratio(counts, column, recipe) for column in group.tolist()], axis=1, dtype=np.float32
        )
        on_group = within(on_progress, first / columns, (first + len(group)) / columns)
        learned, intercepts[group] = regression.fit(group, ratios, recipe.logistic.flexibility, on_group)
        weights[:, group] = (learned + bayes_shares * ratios) / np.log(2)
    # The intercept has absorbed the classes' shares. Taking them out lets any prior be put in their place.
    shares = prior_bits("empirical", counts, 0)
    return LearnedWeights(weights, per_class(intercepts / np.log(2)) - (shares - shares.mean()))


def _scaled(values: sparse.csr_array) -> sparse.csr_array:
    """Scale each row, in place, by the square root of how much shorter it is than a typical text."""
    totals = sums_between(values.data, values.indptr, np.float64)
    values.data *= np.repeat(np.sqrt(_TYPICAL_FEATURES / np.maximum(totals, 1)), np.diff(values.indptr))
    return values


def _log_ratio(counts: Counts, column: int, recipe: Recipe) -> Floats:
    """Return, for each feature, ln of its probability in this class over that in all the others."""
    inside = counts.table[:, [column]].toarray().ravel()
    smoothing = max(recipe.smoothing, _MIN_SMOOTHING)
    here = inside + smoothing
    elsewhere = counts.feature_totals - inside + smoothing
    return np.log(here / here.sum()) - np.log(elsewhere / elsewhere.sum())
