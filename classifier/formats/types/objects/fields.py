"""The fields of objects as columns. A nested one goes by its dotted path, such as data.text."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from classifier.common.errors import InputError
from classifier.common.messages import TableMessage
from classifier.formats.tables.cells import ABSENT
from classifier.formats.tables.label_sets.lists import is_choices
from classifier.formats.types.objects.list_cells import ListCell, ListColumn, ListSurvey
from classifier.formats.types.objects.paths import Keys

_SURVEYED_ROWS = 200
MAX_FIELDS = 1_000
_MAX_DEPTH = 6
_MAX_PATHS_IN_A_FIELD = 100  # With more, its keys are data, as in a table of word counts, and it stays whole.


class FieldName(str):
    """Names a column, and remembers where in an object it came from."""

    keys: Keys

    def __new__(cls, keys: Keys) -> "FieldName":
        name = super().__new__(cls, ".".join(keys))
        name.keys = keys
        return name

    def __getnewargs__(self) -> tuple[Keys]:  # type: ignore[override]
        """Make a copy from the keys. Made from the name, it would take each letter for a key."""
        return (self.keys,)


class Fields:
    """Finds the fields of all the items. One may first appear in the last row, so this takes its own pass.

    `named` holds the names of the columns that the user chose, which may be inside lists.
    """

    def __init__(self, file: str, items: Iterable[tuple[int, Any]], named: Collection[str] = ()) -> None:
        survey = ListSurvey()
        paths: dict[str, dict[Keys, None]] = {}  # an ordered set for each top-level field
        self._whole: set[str] = set()  # the top-level fields that are not taken apart
        for count, (line, item) in enumerate(items):
            if not isinstance(item, dict):
                continue
            for keys, value in self._leaves(item):
                if count < _SURVEYED_ROWS:
                    survey.add(keys, value)
                field_paths = paths.setdefault(keys[0], {})
                field_paths[keys] = None
                if len(field_paths) > _MAX_PATHS_IN_A_FIELD:
                    self._whole.add(keys[0])
            if len(paths) > MAX_FIELDS:
                raise InputError(TableMessage.TOO_MANY_FIELDS, file=file, line=line)
        if sum(map(len, paths.values())) > 2 * MAX_FIELDS:
            self._whole.update(paths)
        columns: list[Keys] = []
        for name, field_paths in paths.items():
            columns.extend([(name,)] if name in self._whole else field_paths)
        self._places = {keys: place for place, keys in enumerate(columns)}
        is_flat = all(len(keys) == 1 for keys in columns)
        self._flat_names = [keys[0] for keys in columns] if is_flat else None
        opened = survey.columns(named)
        # From the last to the first, so that opening one list does not move the next.
        self._opened: list[tuple[int, list[ListColumn]]] = [
            (place, opened[keys]) for keys, place in reversed(self._places.items()) if keys in opened
        ]
        for place, list_columns in self._opened:
            columns[place : place + 1] = [column.keys for column in list_columns]
        self.names = list(map(FieldName, columns))

    def cells(self, item: dict[str, Any]) -> list[Any]:
        if self._flat_names:
            cells = [item.get(name, ABSENT) for name in self._flat_names]
        else:
            cells = [ABSENT] * len(self._places)
            for keys, value in self._leaves(item):
                cells[self._places[keys]] = value
        for place, columns in self._opened:
            whole = cells[place]
            cells[place : place + 1] = [
                ABSENT if whole is ABSENT else ListCell(column, whole) for column in columns
            ]
        return cells

    def _leaves(self, item: dict[str, Any], above: Keys = ()) -> Iterator[tuple[Keys, Any]]:
        """Yield each value that is not taken further apart, with the keys that lead to it."""
        for key, value in item.items():
            if (
                type(value) is dict
                and value
                and not is_choices(value)
                and len(above) < _MAX_DEPTH
                and (above or key not in self._whole)
            ):
                yield from self._leaves(value, (*above, key))
            else:
                yield (*above, key), value


def nested(paths: Sequence[Keys], cells: Sequence[Any]) -> dict[str, Any]:
    """Return the object that these cells came from."""
    item: dict[str, Any] = {}
    for keys, cell in zip(paths, cells, strict=True):
        if isinstance(cell, ListCell):
            keys, cell = cell.column.list_keys, cell.whole
        if cell is not ABSENT:
            inner = item
            for key in keys[:-1]:
                inner = inner.setdefault(key, {})
            inner[keys[-1]] = cell
    return item
