"""Rows of a table that are not cases: its totals, and the units under its header."""

import re
from collections import Counter
from collections.abc import Sequence

import msgspec

from classifier.formats.tables.column_names import fold
from classifier.formats.tables.numbers import looks_numeric
from classifier.formats.tables.rows import Row
from classifier.formats.tables.totals import PLAIN_TOTAL, statistic_named, true_totals

_UNIT_SIGN = re.compile(r"[(\[].*[)\]]|units?:?.*|[单單]位:?.*|[-–—/]")


class SideLines(msgspec.Struct, frozen=True):
    """Holds the lines that may not be cases, by the reason."""

    totals: list[int] = []
    units: list[int] = []
    unproven_totals: list[int] = []  # They are named like totals, but do not add up.


def side_lines(body: Sequence[Row]) -> SideLines:
    """Return the lines of such rows. Every row of `body` has the same number of cells."""
    lines, rows = [line for line, _ in body], [cells for _, cells in body]
    names = {
        place: name for place, cells in enumerate(rows) if statistic_named(name := _name_of_numbers(cells))
    }
    units = []
    if 0 not in names and _are_units(rows[0], [rows[n] for n in range(1, len(rows)) if n not in names]):
        units.append(lines.pop(0))
        rows.pop(0)
        names = {place - 1: name for place, name in names.items()}
    totals, uses = true_totals(rows, names), Counter(names.values())
    # A word such as "average" on several rows is plainly a category, and needs no remark.
    unproven = [
        place
        for place, name in names.items()
        if place not in totals and (uses[name] == 1 or PLAIN_TOTAL.fullmatch(name))
    ]
    return SideLines([lines[place] for place in sorted(totals)], units, [lines[place] for place in unproven])


def _name_of_numbers(cells: list[str]) -> str:
    """Return the one cell that is no number, if it stands before all those that are."""
    name, *others = filter(None, cells)
    if not all(looks_numeric(each) or _UNIT_SIGN.fullmatch(each) for each in others):
        return ""
    return "".join(fold(name).split()).removesuffix(":")


def _are_units(cells: list[str], below: list[list[str]]) -> bool:
    """Words such as kg stand over numbers, and over categories there is nothing but a sign."""
    over_numbers = False
    for column, cell in enumerate(cells):
        values = ("".join(each[column : column + 1]) for each in below)
        if looks_numeric(cell):
            return False
        if cell and all(looks_numeric(each) for each in values if each):
            over_numbers = True
        elif cell and not _UNIT_SIGN.fullmatch(fold(cell)):
            return False
    return over_numbers and bool(below)
