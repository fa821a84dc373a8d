"""NB-logistic (Wang and Manning 2012). training/logistic.py fits its weights."""

import numpy as np

from classifier.common.messages import gettext_noop
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.event_models.base import EventModel, Formula, TrainingMethod
from classifier.engine.scoring.hyperparameters import Hyperparameters, LogisticConfig
from classifier.engine.scoring.weights import LearnedWeights, Weights, stored_columns


class NbLogistic(EventModel):
    settings = LogisticConfig.__struct_fields__
    training = TrainingMethod.REGRESSION

    def weights(self, counts: Counts, config: Hyperparameters) -> Weights:
        """Return zeros, which are the weights where there is nothing to fit."""
        classes = len(counts.labels)
        stored = np.zeros((len(counts.vocabulary), stored_columns(classes)), np.float16)
        return LearnedWeights(stored, np.zeros(classes))

    def formula(self, counts: Counts) -> Formula:
        learned = gettext_noop(
            "A feature is a word, or a character n-gram: one to three characters in a row. "
            "│ marks the start or end of a clause. "
            "These scores were learned by logistic regression, so they do not follow from the counts alone."
        )
        columns = gettext_noop(
            "Times is how often a feature occurs in your text, and Count in the training texts."
        )
        return Formula((learned, columns))
