"""Multinomial naive Bayes: a text is a run of independent draws from its class's features."""

from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.event_models.base import EventModel, Formula
from classifier.engine.scoring.hyperparameters import Hyperparameters
from classifier.engine.scoring.weights import CountedWeights, Weights


class Multinomial(EventModel):
    def weights(self, counts: Counts, config: Hyperparameters) -> Weights:
        return CountedWeights(counts, self.estimator(counts), config.smoothing)

    def formula(self, counts: Counts) -> Formula:
        return Formula(score="log₂ P", estimator=self.estimator(counts))
