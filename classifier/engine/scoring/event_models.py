"""How counts become a feature's score. Each event model supplies only its counting and its smoothing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from numpy.typing import NDArray

from classifier.engine.arrays import Floats, log2_ratio
from classifier.errors import gettext_noop

if TYPE_CHECKING:
    from classifier.engine.scoring.counts import Counts


@dataclass(frozen=True)
class Estimator:
    """P = (count + λ) / (trials + λ · outcomes)."""

    trials: NDArray  # (K,)
    outcomes: int

    def bits(self, counts: NDArray, smoothing: float) -> Floats:
        return log2_ratio(counts + smoothing, self.trials + smoothing * self.outcomes)

    def of(self, column: int) -> "Estimator":
        return Estimator(self.trials[column], self.outcomes)

    def of_the_rest(self) -> "Estimator":
        """For each class, all the others taken as one."""
        return Estimator(self.trials.sum() - self.trials, self.outcomes)


def _occurrences(counts: "Counts") -> Estimator:
    return Estimator(counts.class_totals, counts.size)


def _documents(counts: "Counts") -> Estimator:
    return Estimator(counts.documents, 2)


@dataclass(frozen=True)
class EventModel:
    title: str
    estimator: Callable[["Counts"], Estimator]
    counts_once: bool = False
    scores_once: bool = False
    # log P; log P/(1 − P), with every 1 − P in the bias; −log P in the other classes; or not a formula.
    score: Literal["probability", "odds", "complement", "learned", "language"] = "probability"

    @property
    def learned(self) -> bool:
        return self.score == "learned"


EVENT_MODELS = {
    "multinomial": EventModel(gettext_noop("Multinomial: every occurrence counts"), _occurrences),
    "binary": EventModel(
        gettext_noop("Binary: once a text (伯努利模型 in many Chinese tutorials)"),
        _occurrences,
        counts_once=True,
        scores_once=True,
    ),
    "mixed": EventModel(
        gettext_noop("Mixed: learns from every occurrence, scores once"), _occurrences, scores_once=True
    ),
    "bernoulli": EventModel(
        gettext_noop("Bernoulli: absent features count too"),
        _documents,
        counts_once=True,
        scores_once=True,
        score="odds",
    ),
    "presence": EventModel(
        gettext_noop("Presence: Bernoulli without the absent features"),
        _documents,
        counts_once=True,
        scores_once=True,
    ),
    "complement": EventModel(
        gettext_noop("Complement: learns from the other classes"), _occurrences, score="complement"
    ),
    "nb-logistic": EventModel(
        gettext_noop("NB-logistic: regression on every occurrence"), _occurrences, score="learned"
    ),
    "nb-logistic-binary": EventModel(
        gettext_noop("NB-logistic: regression, once a text"),
        _occurrences,
        counts_once=True,
        scores_once=True,
        score="learned",
    ),
    "language-model": EventModel(
        gettext_noop("Language model: the order of tokens counts"), _occurrences, score="language"
    ),
}
