"""How counts become P(feature | class). Each event model supplies only its counting and its smoothing."""

from collections.abc import Callable
from dataclasses import dataclass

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

    def class_and_rest(self, column: int) -> tuple["Denominator", "Denominator"]:
        """One class, and all the others taken as one."""
        trials = self.trials[column]
        return Denominator(trials, self.outcomes), Denominator(self.trials.sum() - trials, self.outcomes)


def _occurrences(counts: Counts) -> Denominator:
    return Denominator(counts.class_totals, len(counts.vocabulary))


def _documents(counts: Counts) -> Denominator:
    return Denominator(counts.documents, 2)


@dataclass(frozen=True)
class EventModel:
    denominator: Callable[[Counts], Denominator]
    counts_once: bool = False
    scores_once: bool = False
    # The weights come from logistic regression, not straight from the counts.
    learned: bool = False


EVENT_MODELS = {
    "multinomial": EventModel(_occurrences),
    "presence": EventModel(_documents, counts_once=True, scores_once=True),
    "nb-logistic": EventModel(_occurrences, learned=True),
}
