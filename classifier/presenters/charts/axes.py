"""A chart's axes: a range that ends on round numbers, and its ticks."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from classifier.engine.study.column_values import MONTHS, Date
from classifier.presenters.charts.canvas import width_of

_MAX_STEPS = 5
_MAX_WIDE_STEPS = 12
_MIN_SHARE_RANGE = 0.005


class Tick(NamedTuple):
    x: float
    text: str

    def is_clear_of(self, on_the_left: "Tick") -> bool:
        return self.x - on_the_left.x > width_of(self.text + on_the_left.text) / 2 + 4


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
        """Return the coordinate of a value, when the axis is drawn from `start` to `end`."""
        scale = math.log if self.logarithmic else float
        low, high = scale(self.low), scale(self.high)
        return start + (end - start) * (scale(value) - low) / (high - low)

    def across(self, left: float, right: float) -> list[Tick]:
        """Return the ticks from right to left. Where texts would touch, only every nth keeps its text."""
        ticks = [Tick(self.place(value, left, right), text) for value, text in reversed(self.ticks.items())]
        step = 1
        while not all(tick.is_clear_of(following) for tick, following in pairwise(ticks[::step])):
            step += 1
        return [tick if place % step == 0 else Tick(tick.x, "") for place, tick in enumerate(ticks)]


def number_axis(title: str, values: Collection[float], *, whole: bool = False) -> Axis:
    """Return an axis that spans the values. `whole` is for whole numbers along a wide chart."""
    low, high = min(values), max(values)
    if whole:
        ticks = _ticks(low, max(high, low + 1), min(int(high - low), _MAX_WIDE_STEPS) or 1)
        return Axis(title, {tick: f"{tick:,.0f}" for tick in ticks})
    if math.isclose(low, high):
        margin = abs(low) / 10 or 1
        low, high = low - margin, high + margin
    return Axis(title, {tick: f"{tick:z,.12g}".replace("-", "−") for tick in _ticks(low, high)})


def time_axis(title: str, years: Collection[float]) -> Axis:
    """Return an axis for a wide chart. Its ticks are years, or months if it spans two years at most."""
    low, high = min(years), max(years)
    if high - low > 2:
        ticks = _ticks(low, high, min(int(high - low), _MAX_WIDE_STEPS))
        return Axis(title, {tick: str(Date(int(tick) or 1)) for tick in ticks})
    first = math.floor(round(low * MONTHS, 6))
    last = max(math.ceil(round(high * MONTHS, 6)), first + 1)
    months = [Date(count // MONTHS, count % MONTHS + 1) for count in range(first, last + 1)]
    return Axis(title, {month.start: str(month) for month in months})


def share_axis(title: str, values: Collection[float], margin: float = 0) -> Axis:
    """Return an axis in percent, over as much of 0 to 1 as the values and a margin on either side need."""
    low = max(min(min(values) - margin, max(values) - _MIN_SHARE_RANGE), 0)
    high = min(max(max(values) + margin, low + _MIN_SHARE_RANGE), 1)
    return Axis(title, {tick: f"{100 * tick:.6g}%" for tick in _ticks(low, high)})


def log_axis(title: str, values: Collection[int]) -> Axis:
    """Return a logarithmic axis for counts from 1 up."""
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
    """Return round numbers that span the range in at most this many equal steps."""
    power = math.floor(math.log10((high - low) / steps))
    for digit in (1, 2, 5, 10, 20):
        step = digit * 10.0**power
        # Rounded, or 0.3 / 0.1 would fall just short of 3 and add a step.
        first, last = math.floor(round(low / step, 6)), math.ceil(round(high / step, 6))
        if last - first <= steps:
            break
    return [round(count * step, -power) for count in range(first, last + 1)]
