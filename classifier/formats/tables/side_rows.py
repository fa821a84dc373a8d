"""Rows of a table that are not cases: its totals, and the units under its header."""

import re
from collections import Counter
from collections.abc import Sequence

from classifier.formats.tables.column_names import fold
from classifier.formats.tables.numbers import looks_numeric
from classifier.formats.tables.rows import Row

_TOTAL = re.compile(r"((grand |sub-?)totals?|[合总總共小]\s*[计計]|[总總]和|[汇匯][总總]):?")
# These may also be a category's value, so they count only once, and at the table's end.
_STATISTIC = re.compile(r"(totals?|sum|average|mean|median|求和|平均[值数數分]?|均值|中位[数數]):?")
_UNIT_SIGN = re.compile(r"[(\[].*[)\]]|units?:?.*|[单單]位:?.*|[-–—/]")


def side_lines(body: Sequence[Row]) -> set[int]:
    """The lines of such rows."""
    names = {line: name for line, cells in body if (name := _name_of_numbers(cells))}
    found, uses = {line for line, name in names.items() if _TOTAL.fullmatch(name)}, Counter(names.values())
    for line, _ in reversed(body):
        if line not in found and not (_STATISTIC.fullmatch(names.get(line, "")) and uses[names[line]] == 1):
            break
        found.add(line)
    cases = [cells for line, cells in body[1:] if line not in found]
    return found | {line for line, cells in body[:1] if _are_units(cells, cases)}


def _name_of_numbers(cells: list[str]) -> str:
    """The one cell that is no number, if it stands before all those that are."""
    name, *others = filter(None, cells)
    return fold(name) if all(looks_numeric(each) or _UNIT_SIGN.fullmatch(each) for each in others) else ""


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
