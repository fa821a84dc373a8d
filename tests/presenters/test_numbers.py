from hypothesis import given
from hypothesis import strategies as st

from classifier.presenters.numbers import chance_beside, percent


def test_only_all_is_a_hundred_percent():
    assert [percent(share) for share in (1, 0.99999, 0.00001, 0)] == ["100.00%", "99.999%", "0.001%", "0.00%"]


@given(st.integers(5_000, 9_999), st.floats(-1e-3, 1e-3).filter(lambda gap: abs(gap) > 1e-8))
def test_a_probability_is_shown_on_its_own_side_of_the_threshold(basis_points, gap):
    threshold = basis_points / 10_000
    shown = chance_beside(min(threshold + gap, 1), threshold)
    assert (shown.startswith(">") or float(shown[:-1]) > basis_points / 100) == (gap > 0)
