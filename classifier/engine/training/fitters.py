"""The two ways to get weights for features that have been counted: from the counts, or by regression."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf

import numpy as np
from scipy import sparse

from classifier.engine.arrays import Integers
from classifier.engine.examples import Example
from classifier.engine.progress import OnProgress
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.event_models.base import TrainingMethod
from classifier.engine.scoring.event_models.registry import event_model_of
from classifier.engine.scoring.model import counted_weights
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.seed_words import SeededWeights
from classifier.engine.scoring.weights import Weights
from classifier.engine.training import logistic


class Fitter:
    """Takes the weights from the counts, as naive Bayes does, and so never looks at the rows."""

    needs_rows = False
    # `auto` does not try it where the feature matrix's entries, times the weights' columns, are more.
    max_work_in_auto: float = inf

    def fit_rows(
        self, rows: Sequence[Example], counts: Counts, recipe: Recipe, on_progress: OnProgress
    ) -> Weights:
        return counted_weights(counts, recipe)

    def fit_values(
        self,
        values: sparse.csr_array,
        truth: Integers,
        counts: Counts,
        recipe: Recipe,
        on_progress: OnProgress,
    ) -> Weights:
        """Return the weights for rows whose features are already extracted, as (texts, features) values."""
        return counted_weights(counts, recipe)


class RegressionFitter(Fitter):
    needs_rows = True
    max_work_in_auto = 400_000_000

    def fit_rows(
        self, rows: Sequence[Example], counts: Counts, recipe: Recipe, on_progress: OnProgress
    ) -> Weights:
        return _fitted(partial(logistic.fit_rows, rows, counts, recipe, on_progress), counts, recipe)

    def fit_values(
        self,
        values: sparse.csr_array,
        truth: Integers,
        counts: Counts,
        recipe: Recipe,
        on_progress: OnProgress,
    ) -> Weights:
        return _fitted(
            partial(logistic.fit_values, values, truth, counts, recipe, on_progress), counts, recipe
        )


def _fitted(regress: Callable[[], Weights], counts: Counts, recipe: Recipe) -> Weights:
    """Return the regression's weights, or zeros if it has nothing to fit, with seed words' head starts."""
    can_fit = len(counts.vocabulary) > 0 and np.count_nonzero(counts.documents) > 1
    weights = regress() if can_fit else event_model_of(recipe).weights(counts, recipe)
    return SeededWeights(weights, counts).as_learned() if recipe.features.seed_words else weights


_FITTERS = {TrainingMethod.COUNTING: Fitter(), TrainingMethod.REGRESSION: RegressionFitter()}


def fitter_of(recipe: Recipe) -> Fitter:
    """Return the fitter of the recipe's event model. EM has none, since it does not begin by counting."""
    method = event_model_of(recipe).training
    if method not in _FITTERS:
        raise TypeError(f"The event model {recipe.event_model} cannot be fitted to counts. Call `train`.")
    return _FITTERS[method]
