"""Which labelled rows are a random sample, and of what.

Every row has a fixed place in one random order. The sample is the labelled rows at the start of that order,
up to the first row that nobody has been shown. Rows that are added later land all over the order, and would
cut the sample short. So the sample goes on describing the earlier rows until the queue has caught up.
"""

from collections.abc import Container, Sequence
from typing import NamedTuple

# A sample of every row takes over at this size, even if the sample of the earlier rows is larger.
_ENOUGH_ROWS = 100


class RandomSample(NamedTuple):
    rows: set[int]
    population: list[int]  # the rows that it describes, in the random order
    labels_needed: int  # more random labels, before it describes every row


def random_sample(
    order: Sequence[int], labelled: Container[int], shown: Container[int], last_described: int
) -> RandomSample:
    """Return the sample of all the rows, or else of those whose ids go up to `last_described`.

    `order` has the ids of all the rows. `shown` are the labelled rows, and those that were skipped or are on
    someone's screen.
    """
    of_all = _labelled_start(order, labelled, shown)
    earlier = [row for row in order if row <= last_described]
    of_earlier = _labelled_start(earlier, labelled, shown)
    wanted = min(len(of_earlier), _ENOUGH_ROWS)
    if len(of_all) >= wanted:
        return RandomSample(of_all, list(order), 0)
    to_be_sampled = [row for row in order if row in labelled or row not in shown][:wanted]
    return RandomSample(of_earlier, earlier, sum(row not in labelled for row in to_be_sampled))


def first_unshown(order: Sequence[int], shown: Container[int]) -> int:
    """Return the place in the order at which the queue draws its next random row."""
    return next((place for place, row in enumerate(order) if row not in shown), len(order))


def _labelled_start(order: Sequence[int], labelled: Container[int], shown: Container[int]) -> set[int]:
    return {row for row in order[: first_unshown(order, shown)] if row in labelled}
