"""What JSON and Parquet share: rows that are objects, whose values may be lists or objects too."""

import json
from abc import abstractmethod
from collections.abc import Iterator
from functools import partial
from typing import Any

from classifier.common.errors import InputError
from classifier.common.messages import Message, RowMessage, TableMessage
from classifier.common.surrogates import SURROGATE, without_surrogates
from classifier.formats import problems
from classifier.formats.base import Format, InputFile, Line, Table
from classifier.formats.events import Event, Layout, Record, Skipped
from classifier.formats.tables import table
from classifier.formats.tables.cells import NESTED, cell_text, text_of
from classifier.formats.tables.column_names import fold
from classifier.formats.tables.label_sets.lists import ListedCell, is_choices, labels_in
from classifier.formats.tables.rows import Row
from classifier.formats.types.objects.annotation_tools import with_label
from classifier.formats.types.objects.fields import Fields

NOT_ONE_VALUE = Message(RowMessage.NOT_ONE_VALUE)
HALF_A_CHARACTER = Message(RowMessage.HALF_A_CHARACTER)


class ObjectFormat(Format):
    @abstractmethod
    def items(self, file: InputFile) -> Iterator[tuple[int, Any]]:
        """Return each row with its line, or with its number if the format has no lines."""

    @abstractmethod
    def layout(self, file: InputFile) -> Layout: ...

    def tables(self, file: InputFile) -> list[Table]:
        fields = Fields(file.name, self.items(file), file.plan.options.columns.values())
        rows = partial(self._whole_rows, file, fields)
        return [Table(self.layout(file), rows, list(fields.names) or None, is_typed=True)]

    def _whole_rows(self, file: InputFile, fields: Fields) -> Iterator[Line]:
        for number, (line, item) in enumerate(self.items(file), 1):
            if isinstance(item, dict):
                yield line, fields.cells(item)
            elif fields.names:
                raise InputError(TableMessage.NOT_AN_OBJECT, file=file.name, line=line)
            else:  # A whole array may stand on one line, which would not tell its header from its rows.
                yield number, item if isinstance(item, list) else [item]

    def records(self, file: InputFile) -> Iterator[Event]:
        """Yield the records. Here `Text` and `text` are one field, and a list of one value is that value."""
        fields = Fields(file.name, self._labelled(file), file.plan.options.columns.values())
        spellings: dict[str, str] = {}  # the first of each folded name
        for field in fields.names:
            spellings.setdefault(fold(field), field.strip())
        header = [without_surrogates(name).replace("\0", "") for name in spellings.values()]
        columns = {name: column for column, name in enumerate(spellings)}
        places = [columns[fold(field)] for field in fields.names]
        rows = (_row(line, item, fields, places, len(header)) for line, item in self._labelled(file))
        for event in table.read(rows, self.layout(file), file.plan, file.limits, header or None):
            yield _storable(event) if isinstance(event, Record) else event

    def _labelled(self, file: InputFile) -> Iterator[tuple[int, Any]]:
        return (
            (line, with_label(item) if isinstance(item, dict) else item) for line, item in self.items(file)
        )


def _row(line: int, item: Any, fields: Fields, places: list[int], width: int) -> Row:
    """Return an item as a row of `width` cells, in which each field goes to its column in `places`."""
    if not isinstance(item, dict):
        if width:
            return line, [""] * width + [_cell(item)]  # among objects, it has no text
        return line, [_cell(value) for value in item] if isinstance(item, list) else [_cell(item)]
    cells = [""] * width
    for place, value in zip(places, fields.cells(item), strict=True):
        cell = _cell(value)
        if cell or (isinstance(cell, ListedCell) and not cells[place]):
            cells[place] = cell
    return line, cells


def _cell(value: Any) -> str:
    """Return a value as text. A list or an object becomes JSON, after the NESTED mark."""
    if not isinstance(value, list | dict):
        # The user's own half character must not pass for the mark, so it becomes another.
        return cell_text(value).replace(NESTED, "\ud800")
    if isinstance(value, dict):
        if is_choices(value):
            return _cell(value["choices"])
        return NESTED + cell_text(value) if value else ""
    if len(value) == 1 and not isinstance(value[0], list | dict):
        return ListedCell(_cell(value[0]), value)  # annotation tools write "label": ["spam"]
    return ListedCell(NESTED + cell_text(value) if value else "", value)


def _storable(record: Record) -> Record | Skipped:
    """Return the record without NESTED marks and half characters, or the reason that it is skipped."""
    text = record.text
    label = record.label
    cells = (text, label, record.title, record.source, record.model or "", *record.columns.values())
    if not SURROGATE.search("".join(cells)):  # The mark is a surrogate too.
        return record
    if label.startswith(NESTED):
        labels = labels_in(json.loads(label.removeprefix(NESTED)))
        if labels is None:
            return Skipped(record.file, record.line, NOT_ONE_VALUE)
        label = "".join(labels)  # to be searched for half characters
        record = record._replace(label="", labels=labels) if len(labels) > 1 else record._replace(label=label)
    if text.startswith(NESTED):
        paragraphs = json.loads(text.removeprefix(NESTED))
        if not isinstance(paragraphs, list) or not all(isinstance(item, str | None) for item in paragraphs):
            return Skipped(record.file, record.line, NOT_ONE_VALUE)
        text = text_of(paragraphs).strip()
        if not text:
            return Skipped(record.file, record.line, problems.NO_TEXT)
    title = record.title.removeprefix(NESTED)
    source = record.source.removeprefix(NESTED)
    if SURROGATE.search(text + label + title + source):
        return Skipped(record.file, record.line, HALF_A_CHARACTER)
    columns = {name: without_surrogates(cell.removeprefix(NESTED)) for name, cell in record.columns.items()}
    model = record.model and without_surrogates(record.model)
    return record._replace(text=text, title=title, source=source, columns=columns, model=model)
