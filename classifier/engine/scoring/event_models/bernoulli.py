"""Bernoulli naive Bayes: each feature is either present in a text or absent from it."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.common.messages import gettext_noop
from classifier.engine.arrays import Floats, Integers
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.estimator import Estimator
from classifier.engine.scoring.event_models.base import Formula
from classifier.engine.scoring.event_models.multinomial import Multinomial
from classifier.engine.scoring.hyperparameters import Hyperparameters
from classifier.engine.scoring.weights import CountedWeights, Weights


class Presence(Multinomial):
    """Scores only the features that are present."""

    def estimator(self, counts: Counts) -> Estimator:
        return Estimator(trials=counts.documents, outcomes=2)


class Bernoulli(Presence):
    needs_every_feature = True

    def weights(self, counts: Counts, config: Hyperparameters) -> Weights:
        return BernoulliWeights(counts, self.estimator(counts), config.smoothing)

    def formula(self, counts: Counts) -> Formula:
        note = gettext_noop("The bias is log₂ (1 − P), added up over every feature that the model knows.")
        return Formula((note,), "log₂ [ P ÷ (1 − P) ]", self.estimator(counts))


class BernoulliWeights(CountedWeights):
    """The bias takes every feature as absent, and a present one's weight trades that for log₂ P."""

    def __init__(self, counts: Counts, estimator: Estimator, smoothing: float) -> None:
        super().__init__(counts, estimator, smoothing)
        cells = counts.table.tocoo()
        classes = len(counts.labels)
        # The features that a class never had all add the same, so they are counted and not listed.
        seen = self._absent(cells.data, counts.documents[cells.col])
        unseen = self.shape[0] - np.bincount(cells.col, minlength=classes)
        self.bias = np.bincount(cells.col, seen, classes) + unseen * self._absent(0, counts.documents)
        if smoothing == 0:
            always = cells.data == counts.documents[cells.col]
            places = cells.row[always], cells.col[always]
            self.required = sparse.csr_array((np.ones(always.sum()), places), (self.shape[0] + 1, classes))

    def _absent(self, counts: NDArray | int, documents: NDArray) -> Floats:
        """Return log₂ (1 − P). Where that is −∞ it gives 0, because the feature is `required` instead."""
        bits = Estimator(trials=documents, outcomes=2).bits(documents - counts, self._smoothing)
        return np.where(np.isfinite(bits), bits, 0)

    def rows(self, ids: Integers | slice) -> Floats:
        return super().rows(ids) - self._absent(self._counts[ids].toarray(), self._estimator.trials)
