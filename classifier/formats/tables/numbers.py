"""Numbers as people type them: 1,234.5, 12%, ￥３."""

import re

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)


GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?%?")


_GROUPING_SPACE = re.compile(r"(?<=\d)\s(?=\d{3}(?!\d))|\s(?=%)")


_PLAIN_FORMS = str.maketrans("−－＋．，％", "--+.,%")  # Python reads full-width digits itself.


_MAX_MAGNITUDE, _MIN_MAGNITUDE = 1e30, 1e-30


def as_number(cell: str) -> float | None:
    """NaN if it is empty, and None if it is no number of a usable size."""
    text = plain_number(cell)
    if not text:
        return float("nan")
    if len(text) > 50 or not _NUMBER.fullmatch(text.removesuffix("%")):
        return None
    number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    return number if not number or _MIN_MAGNITUDE <= abs(number) <= _MAX_MAGNITUDE else None


def looks_numeric(cell: str) -> bool:
    return bool(cell) and as_number(plain_number(cell).replace(",", "")) is not None


def plain_number(cell: str) -> str:
    return _GROUPING_SPACE.sub("", cell.translate(_PLAIN_FORMS)).lstrip("$¥￥€£").strip()
