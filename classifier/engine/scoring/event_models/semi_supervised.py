"""Naive Bayes that also learns from unlabelled texts. training/em.py fits its weights."""

from collections.abc import Mapping
from typing import Any

from classifier.common.messages import gettext_noop
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.event_models.base import Formula, TrainingMethod
from classifier.engine.scoring.event_models.nb_logistic import NbLogistic
from classifier.engine.scoring.hyperparameters import Hyperparameters


class SemiSupervised(NbLogistic):
    settings = ()
    training = TrainingMethod.EM

    def formula(self, counts: Counts) -> Formula:
        learned = gettext_noop(
            "A feature is a word, or a character n-gram: characters in a row. These scores were learned by "
            "EM from labelled and unlabelled rows together, so they do not follow from the counts alone."
        )
        columns = gettext_noop(
            "Count is the number of labelled rows that have the feature. If it is 0, the score comes from "
            "unlabelled rows."
        )
        return Formula((learned, columns))

    def ignored_settings(self, config: Hyperparameters) -> set[str]:
        return {"strongest", "max_documents_per_class"}

    def implied_settings(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        return {"smoothing": 0.03}  # More would drown the unlabelled rows' fractions of a count.
