import random
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from classifier.common.sample import Sample


def test_with_random_lots_every_item_is_as_likely_to_be_drawn():
    drawn, chance = Counter(), random.Random(0)
    for _ in range(2000):
        sample = Sample(5)
        for item in range(50):
            sample.add(chance.random(), item)
        drawn.update(sample.items())
    assert len(drawn) == 50
    assert 150 < min(drawn.values()) < max(drawn.values()) < 250


@given(st.lists(st.integers(0, 40)), st.integers(0, 6))
def test_the_lowest_lots_are_kept_in_any_order_even_where_they_tie(items, size):
    sample = Sample(size)
    sample.extend([item % 7 for item in items], items)
    assert sample.items() == sorted(items, key=lambda item: (item % 7, item))[:size]
