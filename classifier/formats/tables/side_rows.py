"""Rows of a table that are not cases: its totals, and the units under its header."""

import re
from collections import Counter
from collections.abc import Sequence

import msgspec

from classifier.formats.tables.column_names import fold
from classifier.formats.tables.numbers import looks_numeric
from classifier.formats.tables.rows import Row
from classifier.formats.tables.totals import PLAIN_TOTAL, statistic_named, true_totals

# Matches a cell that marks a unit or the lack of one, such as (kg), 单位:元 or a dash.
_UNIT_SIGN = re.compile(r"[(\[].*[)\]]|units?:?.*|[单單]位:?.*|[-–—/]")


class SideLines(msgspec.Struct, frozen=True):
    """Holds the lines that may not be cases, by the reason."""

    totals: list[int] = []
    units: list[int] = []
    unproven_totals: list[int] = []  # They are named like totals, but do not add up.


def side_lines(body: Sequence[Row]) -> SideLines:
    """Return the lines of the totals and the units. Every row of `body` has the same number of cells."""
    lines = [line for line, _ in body]
    rows = [cells for _, cells in body]
    names = {}  # of the rows that are named like totals, by place
    for place, cells in enumerate(rows):
        name = _row_name(cells)
        if statistic_named(name):
            names[place] = name
    units = []
    cases_below = [rows[place] for place in range(1, len(rows)) if place not in names]
    if 0 not in names and _are_units(rows[0], cases_below):
        units.append(lines.pop(0))
        rows.pop(0)
        names = {place - 1: name for place, name in names.items()}
    totals = true_totals(rows, names)
    uses = Counter(names.values())
    # A word such as "average" on several rows is plainly a category, and needs no remark.
    unproven = [
        place
        for place, name in names.items()
        if place not in totals and (uses[name] == 1 or PLAIN_TOTAL.fullmatch(name))
    ]
    return SideLines(
        totals=[lines[place] for place in sorted(totals)],
        units=units,
        unproven_totals=[lines[place] for place in unproven],
    )


def _row_name(cells: list[str]) -> str:
    """Return the folded name that a row gives to its numbers, or "" if it gives none.

    A word for a sum counts in any column. Any other, such as "average", is as likely a category,
    so it counts only if it opens the row and numbers alone follow it.
    """
    filled = [cell for cell in cells if cell]
    first, *others = filled
    if all(looks_numeric(cell) or _UNIT_SIGN.fullmatch(cell) for cell in others):
        return _bare_name(first)
    sum_names = [name for name in map(_bare_name, filled) if statistic_named(name) == "sum"]
    return sum_names[0] if sum_names and any(map(looks_numeric, filled)) else ""


def _bare_name(cell: str) -> str:
    return "".join(fold(cell).split()).removesuffix(":")


def _are_units(cells: list[str], below: list[list[str]]) -> bool:
    """Say whether a row has words such as kg over the numbers, and nothing but signs over the categories."""
    over_numbers = False
    for column, cell in enumerate(cells):
        values = (row[column] for row in below)
        if looks_numeric(cell):
            return False
        if cell and all(looks_numeric(value) for value in values if value):
            over_numbers = True
        elif cell and not _UNIT_SIGN.fullmatch(fold(cell)):
            return False
    return over_numbers and bool(below)
