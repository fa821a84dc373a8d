from collections import Counter

from classifier.common.reservoir import Reservoir


def test_every_item_is_as_likely_to_be_drawn():
    drawn = Counter()
    for seed in range(2000):
        reservoir = Reservoir(5, seed)
        for item in range(50):
            if reservoir.skip:
                reservoir.skip -= 1
            else:
                reservoir.add(item)
        drawn.update(reservoir.shuffled())
    assert len(drawn) == 50
    assert 150 < min(drawn.values()) < max(drawn.values()) < 250
