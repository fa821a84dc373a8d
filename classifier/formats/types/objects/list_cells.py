"""A list of objects as columns: 段落.内容 for a field that is wanted from it, and 段落.* for the rest."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple

from classifier.formats.tables.cells import is_list_of_strings
from classifier.formats.tables.column_names import BOOKKEEPING, fold, fold_path, role_of, text_weight
from classifier.formats.types.objects.paths import Keys, Passages, cut_paragraphs, values_at, without

_REST = "*"
_MAX_DEPTH = 4


class ListColumn(NamedTuple):
    list_keys: Keys  # from a row to the list
    item_keys: Keys  # from an item to the field, or none for the column of the rest
    taken_out: Sequence[Keys] = ()  # the fields that the rest is without

    @property
    def keys(self) -> Keys:
        return self.list_keys + (self.item_keys or (_REST,))


class ListCell(list[Any]):
    """Holds one column's share of a list, and remembers the whole list so that it can be written back."""

    def __init__(self, column: ListColumn, whole: Any) -> None:
        if column.item_keys:
            super().__init__(values_at(whole, column.item_keys))
        elif whole:
            rest = reduce(without, column.taken_out, whole)
            super().__init__(rest if isinstance(rest, list) else [rest])
        self.column = column
        self.whole = whole


def with_passages(cells: Sequence[Any], place: int, cut_text: str, passages: Passages) -> list[Any]:
    """Return a row's cells with its text cut down. A text that is a list of paragraphs stays one."""
    cell = cells[place]
    if not isinstance(cell, ListCell):
        cut = cut_paragraphs(cell, (), passages) if is_list_of_strings(cell) else cut_text
        return [*cells[:place], cut, *cells[place + 1 :]]
    whole = cut_paragraphs(cell.whole, cell.column.item_keys, passages)
    return [
        ListCell(other.column, whole) if isinstance(other, ListCell) and other.whole is cell.whole else other
        for other in cells
    ]


class ListSurvey:
    """Weighs the text in a file's first rows, to tell which lists must be opened into columns."""

    def __init__(self) -> None:
        self._plain: Counter[Keys] = Counter()
        self._listed: Counter[ListColumn] = Counter()

    def add(self, keys: Keys, value: Any) -> None:
        if isinstance(value, list) and any(isinstance(item, dict) for item in value):
            for item_keys, inner in _fields_in(value):
                if item_keys:
                    self._listed[ListColumn(keys, item_keys)] += _weight(inner)
        elif weight := sum(_weight(inner) for inner in (value if isinstance(value, list) else [value])):
            self._plain[keys] += weight

    def columns(self, named: Collection[str]) -> dict[Keys, list[ListColumn]]:
        """Return the columns of each list that holds the rows' text, or a field that the user named."""
        names = set(map(fold_path, named))
        text = self._text_column()
        opened: dict[Keys, list[ListColumn]] = {}
        for column in self._listed:
            if column == text or fold_path(".".join(column.keys)) in names:
                opened.setdefault(column.list_keys, []).append(column)
        for keys, columns in opened.items():
            columns.append(ListColumn(keys, (), [column.item_keys for column in columns]))
        return opened

    def _text_column(self) -> ListColumn | None:
        """Return the field of a list that is named as a text, if no plain field has a better claim."""
        if any(map(_names_text, self._plain)):
            return None
        plain_weights = [
            weight for keys, weight in self._plain.items() if not BOOKKEEPING.fullmatch(fold(keys[-1]))
        ]
        least = max(plain_weights, default=0)
        candidates = [
            column for column, weight in self._listed.items() if weight > least and _names_text(column.keys)
        ]
        return max(candidates, key=self._listed.__getitem__, default=None)


def _fields_in(value: Any, above: Keys = (), depth: int = 0) -> Iterator[tuple[Keys, Any]]:
    if depth > 2 * _MAX_DEPTH:  # A level is a list and its objects.
        return
    if isinstance(value, list):
        for item in value:
            yield from _fields_in(item, above, depth + 1)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _fields_in(inner, (*above, key), depth + 1)
    else:
        yield above, value


def _weight(value: Any) -> int:
    if isinstance(value, bytes):
        value = value.decode(errors="ignore")
    return text_weight(value) if isinstance(value, str) and value else 0


def _names_text(keys: Keys) -> bool:
    known = role_of(".".join(keys), loosely=True)
    return known is not None and known.role == "text"
