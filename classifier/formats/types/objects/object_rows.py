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
from classifier.formats.tables.rows import Row
from classifier.formats.types.objects.annotation_tools import with_label
from classifier.formats.types.objects.fields import Fields

NOT_ONE_VALUE = Message(RowMessage.NOT_ONE_VALUE)
HALF_A_CHARACTER = Message(RowMessage.HALF_A_CHARACTER)


class ObjectFormat(Format):
    @abstractmethod
    def items(self, file: InputFile) -> Iterator[tuple[int, Any]]:
        """Each row with its line, or its number."""

    @abstractmethod
    def layout(self, file: InputFile) -> Layout: ...

    def tables(self, file: InputFile) -> list[Table]:
        fields = Fields(file.name, self.items(file))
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
        """Unlike in `tables`, `Text` and `text` are one field, and a list of one value is that value."""
        fields = Fields(file.name, self._labelled(file))
        names = {fold(field): field.strip() for field in reversed(fields.names)}
        numbers = {name: number for number, name in enumerate(dict.fromkeys(map(fold, fields.names)))}
        header = [without_surrogates(names[name]).replace("\0", "") for name in numbers]
        places = [numbers[fold(field)] for field in fields.names]
        rows = (_row(line, item, fields, places, len(header)) for line, item in self._labelled(file))
        for event in table.read(rows, self.layout(file), file.plan, file.limits, header or None):
            yield _storable(event) if isinstance(event, Record) else event

    def _labelled(self, file: InputFile) -> Iterator[tuple[int, Any]]:
        return (
            (line, with_label(item) if isinstance(item, dict) else item) for line, item in self.items(file)
        )


def _row(line: int, item: Any, fields: Fields, places: list[int], width: int) -> Row:
    if not isinstance(item, dict):
        if width:
            return line, [""] * width + [_cell(item)]  # among objects, it has no text
        return line, [_cell(value) for value in item] if isinstance(item, list) else [_cell(item)]
    cells = [""] * width
    for place, value in zip(places, fields.cells(item), strict=True):
        cells[place] = _cell(value) or cells[place]
    return line, cells


def _cell(value: Any) -> str:
    if not isinstance(value, list | dict):
        return cell_text(value).replace(NESTED, "\ud800")
    if not value:
        return ""
    if isinstance(value, list) and len(value) == 1 and not isinstance(value[0], list | dict):
        return _cell(value[0])  # annotation tools write "label": ["spam"]
    return NESTED + cell_text(value)


def _storable(record: Record) -> Record | Skipped:
    if not SURROGATE.search("".join((*record[:4], record.model or "", *record.columns.values()))):
        return record
    text, label, title, source = record[:4]
    if label.startswith(NESTED):
        is_several = label[1:2] == "[" and label[2:3] not in "[{"
        return Skipped(record.file, record.line, problems.SEVERAL_LABELS if is_several else NOT_ONE_VALUE)
    if text.startswith(NESTED):
        paragraphs = json.loads(text[1:])
        if not (isinstance(paragraphs, list) and all(isinstance(each, str) for each in paragraphs)):
            return Skipped(record.file, record.line, NOT_ONE_VALUE)
        if not (text := text_of(paragraphs).strip()):
            return Skipped(record.file, record.line, problems.NO_TEXT)
    title, source = (cell.removeprefix(NESTED) for cell in (title, source))
    if SURROGATE.search(text + label + title + source):
        return Skipped(record.file, record.line, HALF_A_CHARACTER)
    columns = {name: without_surrogates(cell.removeprefix(NESTED)) for name, cell in record.columns.items()}
    model = record.model and without_surrogates(record.model)
    return record._replace(text=text, title=title, source=source, columns=columns, model=model)
