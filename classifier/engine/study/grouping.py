"""Sorts a column's values into ordered groups: times and numbers, perhaps in bins, or names."""

import re
from collections.abc import Iterable
from decimal import Decimal
from math import floor
from typing import Literal, NamedTuple

from msgspec import Struct

from classifier.common.errors import InputError
from classifier.common.messages import StudyMessage
from classifier.engine.study.column_values import MONTHS, Date, date_of, number_of, plain

Scale = Literal["time", "number", "name"]
_TIME_COLUMN = re.compile(r"(?i)year|(?<![a-z])date|年(?![龄齡级級纪紀])|日期|时间|時間")
_WIDTH = re.compile(
    r"(?i)(?P<size>[0-9]{1,9}(?:\.[0-9]{1,6})?) *(?:(?P<months>m|months?|[个個]?月)|y|years?|年)?"
)
# Bare numbers are taken for years if most of them are in this range.
_USUAL_YEARS = range(1000, 2101)


class ValueGroup(Struct, frozen=True):
    """One value of a column, or a bin of values. The group of empty cells has an empty name."""

    name: str
    # Its stretch of the axis, without the end. A name, or a value that could not be read, has none.
    start: float | None = None
    end: float | None = None


class BinWidth(NamedTuple):
    size: Decimal
    is_in_months: bool


class Grouping(NamedTuple):
    scale: Scale
    groups: list[ValueGroup]  # in order, with those that are off the axis last
    of_value: dict[str, ValueGroup]


def bin_width(text: str) -> BinWidth | None:
    """Return the width that a user typed, such as 10 or 6m. An empty text asks for no bins."""
    if not text.strip():
        return None
    match = _WIDTH.fullmatch(plain(text))
    if not match or not Decimal(match["size"]):
        raise InputError(StudyMessage.BAD_BIN_WIDTH)
    return BinWidth(Decimal(match["size"]), bool(match["months"]))


def grouping(column: str, values: Iterable[str], width: str = "") -> Grouping:
    """Return a group for every value. Names stay in the order in which they first came."""
    distinct = list(dict.fromkeys(values))
    scale = _scale_of(column, [value for value in distinct if value.strip()])
    bins = bin_width(width)
    if bins and scale == "name":
        raise InputError(StudyMessage.NO_BINS_FOR_NAMES, column=column)
    if bins and (bins.size % 1 if scale == "time" else bins.is_in_months):
        raise InputError(StudyMessage.BAD_BIN_WIDTH)
    of_value = {}
    for value in distinct:
        on_axis = None
        if scale == "time":
            on_axis = _time_group(value, bins)
        elif scale == "number":
            on_axis = _number_group(value, bins)
        of_value[value] = on_axis or ValueGroup(value.strip())
    groups = sorted(
        dict.fromkeys(of_value.values()),
        key=lambda group: (not group.name, group.start is None, group.start or 0),
    )
    return Grouping(scale, groups, of_value)


def _scale_of(column: str, values: list[str]) -> Scale:
    """Return the scale that reads at least half of these different values."""
    if not values:
        return "name"
    dates = {value: date for value in values if (date := date_of(value))}
    number_count = sum(number_of(value) is not None for value in values)
    if 2 * len(dates) >= len(values):
        sure_count = sum(_is_surely_a_date(value, date) for value, date in dates.items())
        if _TIME_COLUMN.search(column) or 2 * sure_count > max(len(dates), number_count):
            return "time"
    return "number" if 2 * number_count >= len(values) else "name"


def _is_surely_a_date(value: str, date: Date) -> bool:
    number = number_of(value)
    return number is None or (number.is_integer() and date.year in _USUAL_YEARS)


def _time_group(value: str, bins: BinWidth | None) -> ValueGroup | None:
    date = date_of(value)
    if not date:
        return None
    if not bins:
        return ValueGroup(str(date), date.start, date.end)
    size = int(bins.size)
    if not bins.is_in_months:
        year = date.year // size * size
        first, last = Date(year or 1), Date(year + size - 1)  # There was no year 0.
    elif date.month:
        month = (date.year * MONTHS + date.month - 1) // size * size
        first, last = (Date(count // MONTHS, count % MONTHS + 1) for count in (month, month + size - 1))
    else:
        return None
    return ValueGroup(str(first) if first == last else f"{first}–{last}", first.start, last.end)


def _number_group(value: str, bins: BinWidth | None) -> ValueGroup | None:
    number = number_of(value)
    if number is None:
        return None
    if not bins:
        # A spreadsheet may give 3 as 3.0.
        return ValueGroup(re.sub(r"\.0+$", "", plain(value)), number, number)
    start = floor(Decimal(str(number)) / bins.size) * bins.size
    end = start + bins.size
    return ValueGroup(f"[{start:f}, {end:f})", float(start), float(end))
