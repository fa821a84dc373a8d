"""Wilson's confidence interval for an accuracy, and McNemar's test for a difference between two."""

import numpy as np
from scipy.special import ndtri

from classifier.engine.arrays import Floats
from classifier.engine.frozen import Frozen
from classifier.engine.multi_label.model import MultiLabelModel
from classifier.engine.scoring.model import Model

SIGNIFICANCE = 0.05
# An accuracy from fewer rows is mostly luck: 29 right of 29 is still compatible with 88%.
MIN_MEASURED_ROWS = 30
# A smaller share of learned rows in a test raises its accuracy by less than five points, and mostly far less.
_SPOILING_SHARE = 0.05


def spoils_test(seen: int, rows: int) -> bool:
    """Return whether a model learned from so many of the tested rows that the figures are no test of it."""
    return seen >= _SPOILING_SHARE * rows


def sound_accuracy(model: Model) -> float | None:
    """Return the model's held-out accuracy, if enough rows measured it."""
    if model.held_out and model.held_out.rows >= MIN_MEASURED_ROWS:
        return model.held_out.accuracy
    return None


def sound_micro_f1(model: MultiLabelModel) -> float | None:
    """Return the model's held-out micro-F1, if enough rows measured it."""
    if model.held_out and model.held_out.rows >= MIN_MEASURED_ROWS:
        return model.held_out.micro_f1
    return None


def interval(right: int, rows: int) -> tuple[float, float] | None:
    """Return Wilson's 95% interval, which stays sound near 100% and with few rows."""
    from scipy.stats import binomtest

    if not rows:
        return None
    low, high = binomtest(right, rows).proportion_ci(1 - SIGNIFICANCE, method="wilson")
    return float(low), float(high)


def effective_intervals(shares: Floats, sizes: Floats) -> list[tuple[float, float]]:
    """Return Wilson's 95% interval for each share, from its effective sample size, whole or not."""
    z = ndtri(1 - SIGNIFICANCE / 2)
    middles = shares + z**2 / (2 * sizes)
    margins = z * np.sqrt(shares * (1 - shares) / sizes + z**2 / (4 * sizes**2))
    scale = 1 + z**2 / sizes
    lows = np.clip((middles - margins) / scale, 0, 1).round(6)
    highs = np.clip((middles + margins) / scale, 0, 1).round(6)
    return list(zip(lows.tolist(), highs.tolist(), strict=True))


class McNemarResult(Frozen, frozen=True):
    """Two models on the same rows: how many both got right, and how many only one did."""

    rows: int
    both: int
    only_first: int
    only_second: int

    @property
    def has_enough_rows(self) -> bool:
        return self.rows >= MIN_MEASURED_ROWS

    @property
    def first_accuracy(self) -> float:
        return (self.both + self.only_first) / self.rows

    @property
    def second_accuracy(self) -> float:
        return (self.both + self.only_second) / self.rows

    @property
    def difference(self) -> float:
        return (self.only_first - self.only_second) / self.rows

    @property
    def p_value(self) -> float:
        """Return the two-sided p-value of McNemar's exact test."""
        from scipy.stats import binomtest

        differing = self.only_first + self.only_second
        return float(binomtest(self.only_first, differing).pvalue) if differing else 1.0

    @property
    def is_significant(self) -> bool:
        return self.p_value < SIGNIFICANCE
