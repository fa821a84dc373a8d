"""Finds the rows of a table that really are totals: their name says so, and their numbers add up."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from classifier.formats.tables.numbers import GROUPED, as_number, plain_number

Numbers = NDArray[np.float64]

# Matches a folded name that no category is likely to have, such as subtotal or 合计.
PLAIN_TOTAL = re.compile(r"(grand|sub-?)totals?|[合总總共小][计計]|[总總]和|[汇匯][总總]")
# Each matches the folded name of a row that claims to hold its statistic, such as total, 平均分 or median.
_NAMES = {
    "sum": re.compile(rf"{PLAIN_TOTAL.pattern}|totals?|sum|求和"),
    "mean": re.compile(r"average|mean|平均[值数數分]?|均值"),
    "median": re.compile(r"median|中位[数數]"),
}
_FLOAT_ERROR = 1e-9


def statistic_named(name: str) -> str | None:
    """Return "sum", "mean" or "median", if a row of this name claims to hold one."""
    return next((statistic for statistic, names in _NAMES.items() if names.fullmatch(name)), None)


def true_totals(rows: Sequence[list[str]], names: dict[int, str]) -> set[int]:
    """Return the places in `rows` of the totals. `names` holds, by place, each row that is named like one.

    A name means the same throughout a table. If one of its rows does not add up, all of them are cases.
    """
    if not names:
        return set()
    table = _Cells.read(rows)
    places_by_name: dict[str, list[int]] = defaultdict(list)
    for place, name in names.items():
        places_by_name[name].append(place)
    totals = set(names)
    # A frequent name is the likeliest to be a category, whose rows the real totals include.
    for name, _count in Counter(names.values()).most_common():
        places = places_by_name[name]
        if not _all_add_up(table, name, places, totals):
            totals -= set(places)
    return totals


@dataclass(frozen=True)
class _Cells:
    """Holds a table's numbers, shaped (rows, columns), with NaN for any other cell."""

    numbers: Numbers
    rounding: Numbers  # half a unit of each number's last digit

    @classmethod
    def read(cls, rows: Sequence[list[str]]) -> "_Cells":
        numbers = np.full((len(rows), len(rows[0])), np.nan)
        rounding = np.zeros_like(numbers)
        for column, cells in enumerate(zip(*rows, strict=True)):
            texts = [plain_number(cell) for cell in cells]
            has_decimal_commas = any(
                "," in text and not GROUPED.fullmatch(text) and as_number(text.replace(",", ".")) is not None
                for text in texts
            )
            for place, written in enumerate(texts):
                text = written.replace(",", "." if has_decimal_commas else "")
                number = as_number(text) if text else None
                if number is not None:
                    numbers[place, column] = number
                    rounding[place, column] = _last_digit(text) / 2
        return cls(numbers, rounding)


def _last_digit(text: str) -> float:
    """Return what 1 in the number's last decimal place is worth: 0.1 for 2.5, and 0.01 for 25%."""
    _whole, _point, decimals = text.lower().removesuffix("%").partition("e")[0].partition(".")
    return 10.0 ** -len(decimals) / (100 if text.endswith("%") else 1)


@dataclass
class _Group:
    """Holds some cases that a total may sum up."""

    numbers: Numbers
    rounding: Numbers

    @cached_property
    def statistics(self) -> dict[str, Numbers]:
        counts = np.count_nonzero(~np.isnan(self.numbers), axis=0)
        sums = np.nansum(self.numbers, axis=0)
        medians = np.nanmedian(np.where(counts > 0, self.numbers, 0), axis=0)
        return {
            "sum": sums,
            "mean": sums / np.maximum(counts, 1),
            "median": medians,
            "count": np.full(len(sums), float(len(self.numbers))),
        }

    @cached_property
    def rounding_of_sum(self) -> Numbers:
        """Return how far each sum may be off, since a spreadsheet adds decimals before it rounds them.

        Whole numbers are taken as exact.
        """
        return np.sqrt(np.square(np.where(self.rounding < 0.5, self.rounding, 0)).sum(axis=0))

    def is_summed_up_by(self, numbers: Numbers, rounding: Numbers, claimed: str) -> bool:
        """Say whether every number is a statistic of its column, and one is the statistic claimed."""
        agrees = {}
        for statistic, expected in self.statistics.items():
            allowed = rounding + _FLOAT_ERROR * np.abs(expected)
            if statistic == "sum":
                allowed = allowed + self.rounding_of_sum
            agrees[statistic] = np.abs(numbers - expected) <= allowed
        # A row of sums often gives the mean where a sum makes no sense, as for a price.
        accepted = list(agrees.values()) if claimed == "sum" else [agrees[claimed]]
        is_explained = np.isnan(numbers) | np.any(accepted, axis=0)
        return bool(is_explained.all() and agrees[claimed].any())


def _all_add_up(table: _Cells, name: str, places: list[int], totals: set[int]) -> bool:
    """Say whether each row of this name, at `places`, sums up some group of cases beside it."""
    cases = np.array([place for place in range(len(table.numbers)) if place not in totals], int)
    # The totals cut the cases into runs. Each cut is the number of cases above a total.
    cuts = np.unique([0, *np.searchsorted(cases, list(totals)), len(cases)])
    is_plain = bool(PLAIN_TOTAL.fullmatch(name))
    fewest_cases = 1 if is_plain else 2  # Equal to the one row above, "average" is more likely a category.
    claimed = statistic_named(name) or ""

    @cache
    def group(start: int, end: int) -> _Group:
        return _Group(table.numbers[cases[start:end]], table.rounding[cases[start:end]])

    def groups_beside(cut: int, previous_cut: int) -> Iterator[_Group]:
        run = int(np.searchsorted(cuts, cut))
        spans = [
            (cuts[max(run - 1, 0)], cut),  # since the last total of any name
            (previous_cut, cut),  # since the last total of this name
            (0, len(cases)),
        ]
        if is_plain and run + 1 < len(cuts):  # A yearbook puts a subtotal over its rows.
            spans.append((cut, cuts[run + 1]))
        return (group(start, end) for start, end in spans if end - start >= fewest_cases)

    previous_cut = 0
    for place in places:
        cut = int(np.searchsorted(cases, place))
        numbers = table.numbers[place]
        rounding = table.rounding[place]
        candidates = groups_beside(cut, previous_cut)
        if not any(candidate.is_summed_up_by(numbers, rounding, claimed) for candidate in candidates):
            return False
        previous_cut = cut
    return True
