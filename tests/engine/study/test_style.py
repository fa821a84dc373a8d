import random

import numpy as np
import pytest
from scipy import sparse

from classifier.common.errors import InputError
from classifier.engine.study.style import StyleCounts, change_curve, deltas, z_scores
from tests.engine.study.helpers import placed


def style_of(weights, listed=()):
    chance = random.Random(0)
    texts = ["".join(chance.choices("之乎者也的了吗呢", own, k=400)) for own in weights]
    return StyleCounts(*placed(texts), "characters", listed).style(100)


def test_delta_by_hand():
    """Rates of 1, 2, 3 and 6, 2, 4 in ten have the z-scores −1, 0, 1 and 1, −1, 0."""
    scores, columns = z_scores(sparse.csr_array([[1, 6, 3], [4, 4, 6], [3, 4, 3]]), np.array([10, 20, 10]), 3)
    assert columns.tolist() == [1, 0]  # The third never varies.
    assert scores == pytest.approx(np.array([[1, -1], [-1, 0], [0, 1]]))
    assert deltas(scores, "burrows") == pytest.approx([1.5, 1.5, 1])
    assert deltas(scores, "cosine") == pytest.approx([1 + 0.5**0.5, 1 + 0.5**0.5, 1])
    assert change_curve(scores) == pytest.approx([1.5, 0.75])


def test_a_change_is_found_and_an_even_book_stays_under_chance():
    even, other = [1] * 8, [2] * 4 + [1] * 4
    changing = style_of([even] * 13 + [other] * 7)
    assert changing.best_split == 13
    assert changing.works[0].strength > changing.works[0].by_chance
    assert [(each.first, each.last) for each in changing.works[0].within] == [(1, 13), (14, 20)]
    (steady,) = style_of([even] * 20).works
    assert steady.strength < steady.by_chance


def test_a_list_is_all_that_is_counted():
    assert set(style_of([[1] * 8] * 5, ("之乎", "的", "焉")).features) == {"之乎", "的"}
    with pytest.raises(InputError, match="at least three"):
        style_of([[1] * 8] * 2)
