import numpy as np
import pytest
from scipy.stats import binomtest, sem

from classifier.engine.study.intervals import ratio_interval, variance_between


def test_equal_units_give_the_variance_of_a_mean():
    parts = np.array([10.0, 30, 35, 70])
    assert variance_between(parts, np.full(4, 100.0)) == pytest.approx((sem(parts / 100) ** 2, 3))


def test_one_unit_s_interval_is_at_the_largest_size_allowed():
    wilson = binomtest(2, 4).proportion_ci(method="wilson")
    assert ratio_interval(np.array([5.0, 0]), np.array([10.0, 0]), 4) == pytest.approx(wilson, abs=1e-5)


def test_units_that_agree_give_wilson_s_interval():
    wilson = binomtest(20, 200).proportion_ci(method="wilson")
    assert ratio_interval(np.full(2, 10.0), np.full(2, 100.0)) == pytest.approx(wilson, abs=1e-5)


@pytest.mark.parametrize(("sizes", "most"), [([1] * 3, 0.98), ([1] * 8, 0.98), ([40, *[1] * 10], 1)])
def test_the_interval_holds_with_few_units_and_with_one_that_outweighs_the_rest(sizes, most):
    wholes = 1000 * np.array(sizes)
    draws = np.random.default_rng(0).beta(6, 14, (1000, len(sizes)))
    intervals = [ratio_interval(shares * wholes, wholes) for shares in draws]
    assert 0.92 < np.mean([low <= 0.3 <= high for low, high in intervals]) < most
