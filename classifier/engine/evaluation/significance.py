"""Wilson's confidence interval for an accuracy, and McNemar's test for a difference between two."""

from classifier.engine.frozen import Frozen

SIGNIFICANCE = 0.05


def interval(right: int, rows: int) -> tuple[float, float] | None:
    """Wilson's 95% interval, which stays sound near 100% and with few rows."""
    from scipy.stats import binomtest

    if not rows:
        return None
    low, high = binomtest(right, rows).proportion_ci(1 - SIGNIFICANCE, method="wilson")
    return float(low), float(high)


class McNemarResult(Frozen, frozen=True):
    """Two models on the same rows: how many both got right, and how many only one did."""

    rows: int
    both: int
    only_first: int
    only_second: int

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
        """McNemar's exact test, two-sided."""
        from scipy.stats import binomtest

        differing = self.only_first + self.only_second
        return float(binomtest(self.only_first, differing).pvalue) if differing else 1.0

    @property
    def is_significant(self) -> bool:
        return self.p_value < SIGNIFICANCE
