"""Lists of values and ranges as people type them, such as “1900–1917, 1920” or “鲁迅、胡适”."""

import re
from collections.abc import Callable
from math import inf
from typing import NamedTuple

from classifier.common.errors import InputError
from classifier.common.messages import StudyMessage
from classifier.engine.study.column_values import date_of, number_of, plain
from classifier.engine.text.normalise import normalise

# An item is in quotation marks, or runs to the next separator. The comma of 1,000 separates nothing.
_ITEM = re.compile(
    r'\s*["“](?P<quoted>[^"“”]+)["”]|(?:(?<![0-9])[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[^,，、;；])+'
)
_DASH = re.compile(r"[‐‑‒–—―─~〜]+|\.\.+|--?|至|到|\bto\b")
_SHORT_YEARS = re.compile(r"(?P<century>[12][0-9])[0-9]{2} [0-9]{2}")
_USUAL_YEARS = range(1000, 2101)
_REMEMBERED = 100_000  # values, with their answers


def listed(text: str) -> list[str]:
    """Return the items of a list, without their quotation marks."""
    return [item for item, _is_quoted in _items(text)]


def _items(text: str) -> list[tuple[str, bool]]:
    matches = (match for match in _ITEM.finditer(text) if match[0].strip())
    return [(match["quoted"] or match[0].strip(), bool(match["quoted"])) for match in matches]


class _Range(NamedTuple):
    """Both ends belong to it, and an empty end is open. A single date or number is both its ends."""

    first: str
    last: str

    @property
    def is_of_dates(self) -> bool:
        """Say whether an end is surely a date. 1917 is taken for a year, and 300 for a number."""
        return any(end and (number_of(end) is None or number_of(end) in _USUAL_YEARS) for end in self)

    def has(self, value: str) -> bool:
        # Under a range of years, 1917.5 is May 1917. Under a range of numbers, 300.5 is over 300.
        answers = [self._has_number(value), self._has_date(value)]
        if self.is_of_dates:
            answers.reverse()
        return next((answer for answer in answers if answer is not None), False)

    def _has_number(self, value: str) -> bool | None:
        low = number_of(self.first) if self.first else -inf
        high = number_of(self.last) if self.last else inf
        number = number_of(value)
        return None if low is None or high is None or number is None else low <= number <= high

    def _has_date(self, value: str) -> bool | None:
        first, last, date = date_of(self.first), date_of(self.last), date_of(value)
        if not date or (self.first and not first) or (self.last and not last):
            return None
        return (not first or first.start <= date.start) and (not last or date.start < last.end)


def _is_on_a_scale(text: str) -> bool:
    return number_of(text) is not None or date_of(text) is not None


def _range_of(item: str) -> _Range | None:
    """Return the range that the item is, or None if it is a name."""
    text = plain(item)
    if _is_on_a_scale(text):
        return _Range(text, text)
    for dash in _DASH.finditer(text):  # A date may have dashes of its own, so each is tried.
        first, last = text[: dash.start()].strip(), text[dash.end() :].strip()
        short = _SHORT_YEARS.fullmatch(f"{first} {last}")
        if short:
            last = short["century"] + last
        if (first or last) and all(_is_on_a_scale(end) for end in (first, last) if end):
            found = _Range(first, last)
            if first and last and not found.has(first):
                raise InputError(StudyMessage.BACKWARD_RANGE, range=item)
            return found
    return None


class ValueList:
    """Tells whether a cell is among some typed values and ranges.

    A name matches in either script. An item in quotation marks matches only itself, and is never a range.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._tests = {item: _test_for(item, is_quoted) for item, is_quoted in _items(text)}
        self._answers: dict[str, bool] = {}
        self.unmatched = list(self._tests)  # the items that no cell has matched so far

    def has(self, value: str) -> bool:
        if value in self._answers:
            return self._answers[value]
        if value == self._text:
            self.unmatched = []
            return True
        matching = [item for item, test in self._tests.items() if test(value.strip())]
        self.unmatched = [item for item in self.unmatched if item not in matching]
        if len(self._answers) < _REMEMBERED:
            self._answers[value] = bool(matching)
        return bool(matching)


def _test_for(item: str, is_quoted: bool) -> Callable[[str], bool]:
    if is_quoted:
        return lambda value: value == item
    name, range_ = normalise(item), _range_of(item)
    return lambda value: normalise(value) == name or (range_ is not None and range_.has(value))
