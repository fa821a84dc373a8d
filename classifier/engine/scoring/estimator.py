"""Additive (Lidstone) smoothing, which turns counts into probabilities."""

from dataclasses import dataclass

from numpy.typing import NDArray

from classifier.engine.arrays import Floats, log2_ratio


@dataclass(frozen=True)
class Estimator:
    """P = (count + λ) / (trials + λ · outcomes). With λ = 1 it is Laplace's rule."""

    trials: NDArray  # (K,)
    outcomes: int

    def bits(self, counts: NDArray, smoothing: float) -> Floats:
        """Return log₂ P for these counts, with `smoothing` as λ."""
        return log2_ratio(counts + smoothing, self.trials + smoothing * self.outcomes)

    def of(self, column: int) -> "Estimator":
        return Estimator(self.trials[column], self.outcomes)

    def of_the_rest(self) -> "Estimator":
        """Return the estimator that, for each class, takes all the other classes as one."""
        return Estimator(self.trials.sum() - self.trials, self.outcomes)
