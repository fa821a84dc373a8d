"""An event model is a way to turn the counts of features into their weights (McCallum and Nigam 1998)."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple

from classifier.common.messages import gettext_noop
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.estimator import Estimator
from classifier.engine.scoring.hyperparameters import Hyperparameters
from classifier.engine.scoring.scorer import BagScorer, Scorer
from classifier.engine.scoring.weights import Weights


class TrainingMethod(Enum):
    """How an event model comes by its weights. training/trainers.py has the code for each method."""

    COUNTING = auto()
    REGRESSION = auto()
    EM = auto()


class Formula(NamedTuple):
    """How a reader can check a feature's score. The texts are marked with gettext_noop."""

    notes: tuple[str, ...] = ()
    # Only where scores follow from counts: the score in terms of P, and P's estimator and count.
    score: str = ""
    estimator: Estimator | None = None
    count_name: str = gettext_noop("Count")


@dataclass(frozen=True)
class EventModel(ABC):
    title: str
    counts_once: bool = False  # In training, a feature counts once in a text however often it occurs.
    scores_once: bool = False  # The same, in a text to classify.

    # The names of the recipe's settings that it reads, beyond those that every event model does.
    settings: ClassVar[tuple[str, ...]] = ()
    training: ClassVar[TrainingMethod] = TrainingMethod.COUNTING
    # A text's score depends on features that the text lacks.
    needs_every_feature: ClassVar[bool] = False
    # A text's score is the probability of its tokens, one after another.
    has_perplexity: ClassVar[bool] = False

    @property
    def learned(self) -> bool:
        """Say whether its weights are fitted to the rows and stored, and do not follow from the counts."""
        return self.training is not TrainingMethod.COUNTING

    @property
    def reads_unlabelled(self) -> bool:
        """Say whether its training also takes examples whose label is empty."""
        return self.training is TrainingMethod.EM

    @abstractmethod
    def weights(self, counts: Counts, config: Hyperparameters) -> Weights:
        """Return the weights that follow from the counts alone."""

    @abstractmethod
    def formula(self, counts: Counts) -> Formula: ...

    def validate(self, config: Hyperparameters) -> None:  # noqa: B027
        """Raise InputError if the event model cannot work with these settings."""

    def estimator(self, counts: Counts) -> Estimator:
        """Return the estimator of P(feature | class), which keyword weights come from too."""
        return Estimator(counts.class_totals, counts.size)

    def scorer(self, counts: Counts, weights: Weights, config: Hyperparameters) -> Scorer:
        return BagScorer(counts, weights, config.features, once=self.scores_once)

    def ignored_settings(self, config: Hyperparameters) -> set[str]:
        """Return the names of the common settings that have no effect on this event model's scores."""
        return set()

    def implied_settings(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """Return the flat settings that choosing this event model changes, unless the user sets them."""
        return {}
