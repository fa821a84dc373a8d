"""The numbers that a book itself gives its chapters."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import mode

from classifier.structure.headings.shapes import read_shape


def own_numbers(headings: Sequence[str]) -> list[float] | None:
    """Return each chapter's number by its heading, or None unless most have one and they always rise.

    A chapter without a number counts on from its neighbour, or lies between two, as 7.5 does.
    """
    read = [read_shape(place, heading) for place, heading in enumerate(headings)]
    shape = mode([heading.shape for heading in read if heading] or [""])
    known = [
        (heading.line, heading.number)
        for heading in read
        if heading and heading.shape == shape and heading.number is not None
    ]
    if 2 * len(known) <= len(headings) or any(a >= b for (_, a), (_, b) in pairwise(known)):
        return None
    first_place, first_number = known[0]
    numbers: list[float] = list(range(first_number - first_place, first_number))
    for (place, number), (next_place, next_number) in pairwise(known):
        count = next_place - place
        has_room = next_number - number >= count
        numbers.append(number)
        numbers += [number + (step if has_room else round(step / count, 2)) for step in range(1, count)]
    last_place, last_number = known[-1]
    numbers += range(last_number, last_number + len(headings) - last_place)
    return numbers if numbers[0] >= 0 else None
