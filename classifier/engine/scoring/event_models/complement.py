"""Complement naive Bayes (Rennie et al. 2003): a class is scored by how badly all the others fit."""

from classifier.common.errors import InputError
from classifier.common.messages import TrainingMessage, gettext_noop
from classifier.engine.arrays import Floats, Integers
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.event_models.base import EventModel, Formula
from classifier.engine.scoring.hyperparameters import Hyperparameters
from classifier.engine.scoring.weights import CountedWeights, Weights


class Complement(EventModel):
    def weights(self, counts: Counts, config: Hyperparameters) -> Weights:
        return ComplementWeights(counts, self.estimator(counts).of_the_rest(), config.smoothing)

    def formula(self, counts: Counts) -> Formula:
        return Formula(
            score="−log₂ P",
            estimator=self.estimator(counts).of_the_rest(),
            count_name=gettext_noop("the count in all other classes"),
        )

    def validate(self, config: Hyperparameters) -> None:
        if config.smoothing == 0:
            raise InputError(TrainingMessage.COMPLEMENT_NEEDS_SMOOTHING)


class ComplementWeights(CountedWeights):
    """Each weight is −log₂ P(feature | all the other classes)."""

    def rows(self, ids: Integers | slice) -> Floats:
        counts = self._counts[ids].toarray()
        return -self._estimator.bits(counts.sum(axis=1, keepdims=True) - counts, self._smoothing)
