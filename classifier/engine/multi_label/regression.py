"""Fits one label against its absence, by NB-logistic regression (Wang and Manning 2012)."""

import warnings
from typing import NamedTuple

import numpy as np
from scipy import sparse

from classifier.engine.arrays import Flags, Floats, Integers
from classifier.engine.multi_label.model import prior_log_odds
from classifier.engine.scoring.recipe import Recipe

# The recipe's flexibility holds for texts with this many features. Longer ones get less.
_TYPICAL_FEATURES = 50
_FEWEST_FEATURES = 10
# The seed feature's scale stands in for its log ratio. A large scale lets a few rows move its weight.
_SEED_SCALE = 10.0
# Seed words count as this many rows that have the label and nothing but a seed word, and as many that have
# neither. Real rows soon outweigh them.
_SEED_ROWS = 2.0
# A larger scale frees the intercept further from the penalty, but then noisy labels need many more passes.
_INTERCEPT_SCALE = 2.0
# More passes took longer, and were no more accurate on held-out rows.
_PASSES = 20
_TOLERANCE = 0.1


class LabelWeights(NamedTuple):
    ids: Integers  # the features that have a weight
    weights: Floats  # in bits
    intercept: float


class LabelRegression:
    """Holds the rows' features, to fit one label after another."""

    def __init__(self, values: sparse.csr_array, feature_rows: Integers, recipe: Recipe) -> None:
        self._values = values
        self._feature_rows = feature_rows
        self._smoothing = recipe.smoothing
        mean_features = max(values.nnz / max(values.shape[0], 1), _FEWEST_FEATURES)
        self._flexibility = recipe.logistic.flexibility * _TYPICAL_FEATURES / mean_features

    def fit(self, has_label: Flags, counts: Integers, seed: int | None) -> LabelWeights:
        """Return a label's weights, given how many of its rows have each feature, and its seed feature."""
        rows = len(has_label)
        positives = int(has_label.sum())
        # A rare feature that the label's rows lack would be missing by chance anyway. Leaving those out
        # keeps the model small, and was more accurate with few rows.
        is_telling = (counts > 0) | (self._feature_rows * positives >= max(rows, 1))
        if seed is None and (positives in (0, rows) or not is_telling.any()):
            prior = prior_log_odds(np.array(positives), rows, self._smoothing)
            return LabelWeights(np.empty(0, np.int64), np.empty(0), float(prior))
        scales = self._log_ratios(counts)
        if seed is not None:
            is_telling[seed] = True
            scales[seed] = _SEED_SCALE
        ids = np.flatnonzero(is_telling)
        values = self._values[:, ids].astype(np.float64)
        # The rows with the label weigh as much together as those without it.
        row_weights = rows / 2 / np.where(has_label, positives, rows - positives)
        if seed is not None:
            seed_rows = sparse.csr_array(np.stack([ids == seed, np.zeros(len(ids))]))
            values = sparse.vstack([values, seed_rows], "csr")
            has_label = np.append(has_label, [True, False])
            row_weights = np.append(row_weights, [_SEED_ROWS, _SEED_ROWS])
        values.data *= scales[ids][values.indices]
        nats, intercept = self._solve(values, has_label, row_weights)
        return LabelWeights(ids, nats * scales[ids] / np.log(2), intercept / np.log(2))

    def _log_ratios(self, counts: Integers) -> Floats:
        """Return, for each feature, ln of its probability with the label over that without it."""
        here = counts + self._smoothing
        elsewhere = self._feature_rows - counts + self._smoothing
        return np.log(here / here.sum()) - np.log(elsewhere / elsewhere.sum())

    def _solve(self, values: sparse.csr_array, has_label: Flags, row_weights: Floats) -> tuple[Floats, float]:
        from sklearn import config_context
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        regression = LogisticRegression(
            solver="liblinear",
            dual=True,
            C=self._flexibility,
            intercept_scaling=_INTERCEPT_SCALE,
            max_iter=_PASSES,
            tol=_TOLERANCE,
            random_state=0,
        )
        # liblinear takes only 32-bit indices.
        values.indices = values.indices.astype(np.int32, copy=False)
        values.indptr = values.indptr.astype(np.int32, copy=False)
        with (
            warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
            # With few rows, these checks take longer than the fit.
            config_context(skip_parameter_validation=True, assume_finite=True),
        ):
            regression.fit(values, has_label, sample_weight=row_weights)
        return regression.coef_[0], float(regression.intercept_[0])
