"""Naive Bayes for one row, laid out as on paper: a line for each factor, then the products."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Floats
from classifier.engine.scoring.estimator import Estimator


class Factor(NamedTuple):
    name: str
    formulas: Sequence[str] = ()
    bits: Sequence[float] = ()
    note: str = ""  # why it is left out

    def cells(self) -> list[tuple[str, float]]:
        return list(zip(self.formulas, self.bits, strict=True))


def counted(name: str, counts: np.ndarray, estimator: Estimator, smoothing: float) -> Factor:
    """Return a factor that is estimated from counts, with its formula for each class."""
    added = f"{smoothing:g}"
    formulas = [
        f"({count} + {added}) / ({trials} + {estimator.outcomes}×{added})"
        if smoothing
        else f"{count} / {trials}"
        for count, trials in np.broadcast(counts, estimator.trials)
    ]
    return Factor(name, formulas, estimator.bits(counts, smoothing).tolist())


@dataclass(frozen=True)
class Calculation:
    labels: Sequence[str]
    factors: Sequence[Factor]
    posterior: Floats

    @property
    def products(self) -> list[float]:
        return np.sum([factor.bits for factor in self.factors if factor.bits], axis=0).tolist()

    @property
    def is_impossible(self) -> bool:
        return not np.isfinite(self.products).any()

    @property
    def best(self) -> tuple[str, float] | None:
        """Return the most probable class and its probability, or None at a tie."""
        top = self.posterior.max()
        if np.isclose(self.posterior, top).sum() > 1:
            return None
        return self.labels[int(self.posterior.argmax())], top
