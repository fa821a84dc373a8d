"""Which columns of a table hold its rows' label sets, and how a row's cells give one."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial

from classifier.common.errors import InputError
from classifier.common.messages import LabelSetMessage, Message, RowMessage
from classifier.common.surrogates import SURROGATE
from classifier.formats.events import Event, Record, Skipped
from classifier.formats.options import ReadOptions
from classifier.formats.tables.cells import padded
from classifier.formats.tables.column_names import fold, role_of
from classifier.formats.tables.columns import Columns
from classifier.formats.tables.label_sets import ticks
from classifier.formats.tables.label_sets.lists import ListedCell, flag_pair, labels_in, tidied
from classifier.formats.tables.label_sets.question import EXPORT_COLUMN, SeveralLabelsError, Sighting
from classifier.formats.tables.label_sets.splitting import holds_lists, plain_parts
from classifier.formats.tables.marks import MarkColumns
from classifier.formats.tables.rows import Row, RowReader

# Matches a folded name that ends in a number, such as 标签1 or "tag 2", and captures the rest.
_NUMBERED = re.compile(r"(.+?)[ _-]?(?:\d{1,2}|[一二三四五六七八九十])")
_HALF_A_CHARACTER = Message(RowMessage.HALF_A_CHARACTER)


class LabelColumns(ABC):
    def __init__(self, columns: Columns, places: list[int]) -> None:
        self.places = places
        self.names = tuple(columns.names[place] for place in places)

    @abstractmethod
    def labelled(self, record: Record, cells: list[str]) -> Record:
        """Return the record with its `labels`, or else with a `label` that may need splitting."""

    def records(self, reader: RowReader, rows: Iterable[Row], marks: MarkColumns | None) -> Iterator[Event]:
        for line, cells in rows:
            for event in reader.records([(line, cells)]):
                if not isinstance(event, Record):
                    yield event
                    continue
                record = self.labelled(event, cells)
                if record.labels and SURROGATE.search("".join(record.labels)):
                    yield Skipped(record.file, line, _HALF_A_CHARACTER)
                else:
                    yield marks.marked(record, cells, reader.kept_names) if marks else record
        yield from reader.notices()

    def question(self, file: str, rows: list[Row], text_place: int) -> SeveralLabelsError:
        """Return the error that asks whether these columns give a row several labels."""
        examples = []
        width = 1 + max(text_place, *self.places)
        for line, cells in rows:
            cells = padded(cells, max(width, len(cells)))
            try:
                record = self.labelled(Record(cells[text_place], "", "", "", file, line), cells)
            except InputError:
                continue
            examples.append(Sighting(record.labels or plain_parts(record.label), record.text))
        examples.sort(key=lambda example: -min(len(example.labels), 2))
        return SeveralLabelsError(
            LabelSetMessage.LABEL_COLUMNS_SEEN, examples, file=file, columns=", ".join(self.names)
        )


class ListColumn(LabelColumns):
    """Reads one column, whose cell lists a row's labels."""

    def __init__(self, columns: Columns, place: int) -> None:
        super().__init__(columns, [place])
        # Label Studio fills this column in for a task that someone has annotated, even with no label.
        names = list(map(fold, columns.header))
        self._annotation_place = names.index("annotation_id") if "annotation_id" in names else None
        # Lists of the labels 0 and 1 would not all have two items, nor repeat one, nor differ in order.
        pairs = {flag_pair(cell) for cell in columns.values[place]}
        self._holds_flag_pairs = None not in pairs and len(pairs) > 1

    def labelled(self, record: Record, cells: list[str]) -> Record:
        cell = cells[self.places[0]]
        labels = flag_pair(cell) if self._holds_flag_pairs else None
        if labels is None and isinstance(cell, ListedCell):
            labels = labels_in(cell.items)
        if labels is not None:
            return record._replace(label="", labels=labels)
        if not cell.strip() and self._annotation_place is not None and cells[self._annotation_place].strip():
            return record._replace(labels=())
        return record._replace(label=cell.strip())


class NameColumns(LabelColumns):
    """Reads columns such as 标签1 and 标签2, each of which may name one of a row's labels."""

    def labelled(self, record: Record, cells: list[str]) -> Record:
        return record._replace(labels=tidied(cells[place] for place in self.places) or None)


class TickColumns(LabelColumns):
    """Reads a column for each label, which says yes or no. A row with none filled in is not labelled yet."""

    def __init__(self, columns: Columns, places: list[int]) -> None:
        super().__init__(columns, places)
        self._labels = ticks.label_names([columns.header[place] or str(place + 1) for place in places])
        cross = ticks.meaning_of_cross(value for place in places for value in columns.values[place])
        self._meaning = lru_cache(partial(ticks.meaning, cross=cross))

    def labelled(self, record: Record, cells: list[str]) -> Record:
        ticked = []
        is_filled = False
        for place, label in zip(self.places, self._labels, strict=True):
            cell = cells[place].strip()
            if not cell:
                continue
            is_filled = True
            is_ticked = self._meaning(cell)
            if is_ticked is None:
                raise InputError(
                    LabelSetMessage.NOT_YES_OR_NO,
                    file=record.file,
                    line=record.line,
                    column=label,
                    cell=ascii(cell[:40]) if SURROGATE.search(cell) else cell[:40],
                )
            if is_ticked:
                ticked.append(label)
        return record._replace(labels=tidied(ticked) if is_filled else None)


def find_label_columns(columns: Columns, roles: dict[str, int], options: ReadOptions) -> LabelColumns | None:
    """Return the columns of label sets that the search for one label column would miss, if there are any."""
    if options.label_columns:
        places = sorted({columns.find(name) for name in options.label_columns})
        are_ticks = all(ticks.are_ticks(columns.values[place]) for place in places)
        if are_ticks:
            return TickColumns(columns, places)
        return NameColumns(columns, places) if len(places) > 1 else ListColumn(columns, places[0])
    if options.label_column:
        return None
    named = _named_label(columns, roles)
    if named is not None and _is_for_lists(columns, named):
        return None
    others = {role: place for role, place in roles.items() if role != "label"}
    free = columns.unused(others)
    for place in free:
        # Verdicts, and rows from the API, have `labels` beside `label`.
        if fold(columns.header[place]) == EXPORT_COLUMN and _has_lists(columns, place, options):
            return ListColumn(columns, place)
    ticked = ticks.tick_columns(columns, set(others.values()))
    # Unless the user has spoken, a column that is plainly the label outweighs any flags beside it.
    may_be_ticks = named is None or named in ticked or ticks.is_rating(columns.header[named])
    if len(ticked) > 1 and (may_be_ticks or options.multi_label):
        return TickColumns(columns, ticked)
    return _without_known_name(columns, roles, ticked, options) if named is None else None


def _without_known_name(
    columns: Columns, roles: dict[str, int], ticked: list[int], options: ReadOptions
) -> LabelColumns | None:
    """Return the columns of label sets in a table where no name stands for the label."""
    candidates = columns.label_candidates(roles)
    if ticked and options.multi_label and candidates == ticked:
        return TickColumns(columns, ticked)
    numbered = [place for place, name in enumerate(columns.header) if _is_numbered_label(name)]
    if len(numbered) > 1:
        return NameColumns(columns, numbered)
    lists = [place for place in columns.unused(roles) if holds_lists(columns.values[place])]
    if len(lists) == 1 and (options.multi_label or not candidates):
        return ListColumn(columns, lists[0])
    return None


def _named_label(columns: Columns, roles: dict[str, int]) -> int | None:
    """Return the column with a label's name, unless it is only the null of an object such as labels.口味."""
    place = roles.get("label")
    if place is None or columns.values[place]:
        return place
    prefix = columns.header[place] + "."
    return None if any(name.startswith(prefix) for name in columns.header) else place


def _is_for_lists(columns: Columns, place: int) -> bool:
    return fold(columns.header[place]) == EXPORT_COLUMN or holds_lists(columns.values[place])


def _has_lists(columns: Columns, place: int, options: ReadOptions) -> bool:
    return bool(options.multi_label) or any(len(plain_parts(cell)) > 1 for cell in columns.values[place])


def _is_numbered_label(name: str) -> bool:
    match = _NUMBERED.fullmatch(fold(name))
    known = role_of(match[1], loosely=True) if match else None
    return known is not None and known.role == "label"
