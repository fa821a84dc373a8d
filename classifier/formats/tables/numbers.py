"""Numbers as people type them: 1,234.5, 12%, ￥３."""

import re

from classifier.formats.tables.cells import cell_at

# Matches a number as Python writes it, such as -1.5, .5 or 2e3.
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
# Matches a number whose commas could group its digits in threes, such as 1,234 or 12,345.6%.
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?%?")
# Matches the spaces in "1 234" and "12 %".
_GROUPING_SPACE = re.compile(r"(?<=\d)\s(?=\d{3}(?!\d))|\s(?=%)")
_PLAIN_FORMS = str.maketrans("−－＋．，％", "--+.,%")  # Python reads full-width digits itself.
_MAX_MAGNITUDE = 1e30
_MIN_MAGNITUDE = 1e-30


def as_number(cell: str) -> float | None:
    """Return the cell's number, NaN if it is empty, or None if it holds no number of a usable size."""
    text = plain_number(cell)
    if not text:
        return float("nan")
    if len(text) > 50 or not _NUMBER.fullmatch(text.removesuffix("%")):
        return None
    number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    return number if not number or _MIN_MAGNITUDE <= abs(number) <= _MAX_MAGNITUDE else None


def looks_numeric(cell: str) -> bool:
    return bool(cell) and as_number(plain_number(cell).replace(",", "")) is not None


def holds_only_numbers(rows: list[list[str]], column: int) -> bool:
    return all(looks_numeric(cell_at(row, column)) for row in rows)


def plain_number(cell: str) -> str:
    """Return the cell with ASCII signs, and without a currency sign or spaces between its digits."""
    return _GROUPING_SPACE.sub("", cell.translate(_PLAIN_FORMS)).lstrip("$¥￥€£").strip()
