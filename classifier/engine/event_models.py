"""How counts become a feature's score. Each event model supplies only its counting and its smoothing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from numpy.typing import NDArray

from classifier.engine.arrays import Floats, log2_ratio
from classifier.engine.counts import Counts


@dataclass(frozen=True)
class Denominator:
    """P = (count + λ) / (trials + λ · outcomes)."""

    trials: NDArray  # (K,)
    outcomes: int

    def bits(self, counts: NDArray, smoothing: float) -> Floats:
        return log2_ratio(counts + smoothing, self.trials + smoothing * self.outcomes)

    def of(self, column: int) -> "Denominator":
        return Denominator(self.trials[column], self.outcomes)

    def of_the_rest(self) -> "Denominator":
        """For each class, all the others taken as one."""
        return Denominator(self.trials.sum() - self.trials, self.outcomes)


def _occurrences(counts: Counts) -> Denominator:
    return Denominator(counts.class_totals, counts.size)


def _documents(counts: Counts) -> Denominator:
    return Denominator(counts.documents, 2)


@dataclass(frozen=True)
class EventModel:
    denominator: Callable[[Counts], Denominator]
    counts_once: bool = False
    scores_once: bool = False
    # log P; log P/(1 − P), with every 1 − P in the baseline; −log P in the other classes; or not a formula.
    score: Literal["probability", "odds", "complement", "learned", "language"] = "probability"

    @property
    def learned(self) -> bool:
        return self.score == "learned"


EVENT_MODELS = {
    "multinomial": EventModel(_occurrences),
    "binary": EventModel(_occurrences, counts_once=True, scores_once=True),
    "mixed": EventModel(_occurrences, scores_once=True),
    "bernoulli": EventModel(_documents, counts_once=True, scores_once=True, score="odds"),
    "presence": EventModel(_documents, counts_once=True, scores_once=True),
    "complement": EventModel(_occurrences, score="complement"),
    "nb-logistic": EventModel(_occurrences, score="learned"),
    "nb-logistic-binary": EventModel(_occurrences, counts_once=True, scores_once=True, score="learned"),
    "language-model": EventModel(_occurrences, score="language"),
}
