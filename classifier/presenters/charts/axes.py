"""A chart's axes: a range that ends on round numbers, and its ticks."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from classifier.presenters.charts.canvas import width_of

_MAX_STEPS = 5
_MIN_SHARE_RANGE = 0.005


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: dict[float, str]  # in order, from one end to the other
    logarithmic: bool = False

    @property
    def low(self) -> float:
        return min(self.ticks)

    @property
    def high(self) -> float:
        return max(self.ticks)

    def place(self, value: float, start: float, end: float) -> float:
        low, high, at = map(math.log if self.logarithmic else float, (self.low, self.high, value))
        return start + (end - start) * (at - low) / (high - low)

    def across(self, left: float, right: float) -> list[tuple[float, str]]:
        """Each tick's x and text. Where texts would touch, only every second or third is kept."""
        marks = [(self.place(tick, left, right), text) for tick, text in reversed(self.ticks.items())]
        for every in range(1, len(marks) + 1):
            neighbours = pairwise(marks[::every])
            if all(
                x - next_x > width_of(text + next_text) / 2 + 2
                for (x, text), (next_x, next_text) in neighbours
            ):
                break
        return [(x, "" if place % every else text) for place, (x, text) in enumerate(marks)]


def number_axis(title: str, values: Collection[float], *, whole: bool = False) -> Axis:
    """With `whole`, for whole numbers along a wide chart."""
    low, high = min(values), max(values)
    if whole:
        ticks = _ticks(low, max(high, low + 1), min(int(high - low), 12) or 1)
        return Axis(title, {tick: f"{tick:,.0f}" for tick in ticks})
    if math.isclose(low, high):
        margin = abs(low) / 10 or 1
        low, high = low - margin, high + margin
    return Axis(title, {tick: f"{tick:z,.12g}".replace("-", "−") for tick in _ticks(low, high)})


def share_axis(title: str, values: Collection[float], margin: float = 0) -> Axis:
    """In percent, over no more of 0 to 1 than the values need, with a margin on either side."""
    low = max(min(min(values) - margin, max(values) - _MIN_SHARE_RANGE), 0)
    high = min(max(max(values) + margin, low + _MIN_SHARE_RANGE), 1)
    return Axis(title, {tick: f"{100 * tick:.6g}%" for tick in _ticks(low, high)})


def log_axis(title: str, values: Collection[int]) -> Axis:
    """For counts, from 1 up."""
    low, high = min(values), max(values)
    for digits in ((1, 2, 5), (1, 3), (1,)):
        rungs = [digit * 10**power for power in range(len(str(high)) + 1) for digit in digits]
        first = max(rung for rung in rungs if rung <= low)
        last = min(rung for rung in rungs if rung >= high and rung > first)
        ticks = [rung for rung in rungs if first <= rung <= last]
        if len(ticks) <= _MAX_STEPS + 1:
            break
    return Axis(title, {tick: f"{tick:,}" for tick in ticks}, logarithmic=True)


def _ticks(low: float, high: float, steps: int = _MAX_STEPS) -> list[float]:
    power = math.floor(math.log10((high - low) / steps))
    for digit in (1, 2, 5, 10, 20):
        step = digit * 10.0**power
        # Rounded, or 0.3 / 0.1 would fall just short of 3 and add a step.
        first, last = math.floor(round(low / step, 6)), math.ceil(round(high / step, 6))
        if last - first <= steps:
            break
    return [round(count * step, -power) for count in range(first, last + 1)]
