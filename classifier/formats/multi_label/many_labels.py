"""Gives each record its label set. A first pass finds the separators, and the texts that are repeated."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Literal

from classifier.common.checkpoints import checkpoint
from classifier.common.errors import InputError
from classifier.common.label_sets import LabelSet, label_set
from classifier.common.messages import LabelSetMessage, Message
from classifier.formats.events import Event, Layout, Notice, Record
from classifier.formats.multi_label.repeats import RepeatIndex, text_key
from classifier.formats.options import ReadOptions
from classifier.formats.tables.label_sets.lists import tidied
from classifier.formats.tables.label_sets.question import is_own_export
from classifier.formats.tables.label_sets.splitting import label_sets_of

Cell = str | LabelSet  # a row's labels as its file gave them: as text that may need splitting, or as a list
_Kind = Literal["unlabelled", "none", "one", "several"]  # of a row, by its number of labels
_CHECKED_EVENTS = 1_000  # between two checkpoints


def with_label_sets(read_files: Callable[[], Iterator[Event]], options: ReadOptions) -> Iterator[Event]:
    """Yield the events of `read_files`, which is called twice, with each record's labels as a set."""
    survey = _Survey(read_files(), options.label_separator)
    merged_keys: set[int] = set()
    tally = _Tally()
    for file_number, cell, event in _with_cells(read_files()):
        if not isinstance(event, Record):
            yield event
            continue
        labels = survey.label_sets.get(cell)
        key = text_key(event)
        if key in survey.merged and file_number in survey.long_files and _may_merge(event, cell):
            if key in merged_keys:
                tally.merged_rows += 1
                continue
            merged_keys.add(key)
            labels = survey.merged[key]
        if not labels and options.empty_labels != "auto":
            labels = () if options.empty_labels == "none" else None
        if labels is None:  # Marks are about labels.
            event = event._replace(model=None, was_picked=False)
        tally.count(event, labels)
        yield event._replace(label="", labels=labels)
    yield from tally.notices(options)


def _with_cells(events: Iterator[Event]) -> Iterator[tuple[int, Cell, Event]]:
    """Yield each event after its table's number and its cell. The name of a file or folder is one label."""
    file_number = 0
    may_split = False
    for event in events:
        cell: Cell = ""
        if isinstance(event, Layout):
            file_number += 1
            may_split = event.label_from in ("column", "user")
        elif isinstance(event, Record) and event.labels is not None:
            cell = event.labels
        elif isinstance(event, Record) and event.label:
            cell = event.label if may_split else tidied([event.label])
        yield file_number, cell, event


def _may_merge(record: Record, cell: Cell) -> bool:
    return bool(cell) and record.model is None


class _Survey:
    """Reads the files once, to learn what no row shows by itself."""

    def __init__(self, events: Iterator[Event], separator: str | None) -> None:
        self._numbers: dict[Cell, int] = {}  # of the distinct cells
        self._file_cells: dict[int, set[Cell]] = defaultdict(set)
        self._exports: set[int] = set()
        self._repeats = RepeatIndex()
        with suppress(InputError):  # The second pass meets it too, after the layouts that a preview needs.
            self._read(events)

        lists = [cell for cell in self._numbers if not isinstance(cell, str)]
        texts = [cell for cell in self._numbers if isinstance(cell, str)]
        self.label_sets: dict[Cell, LabelSet] = {labels: labels for labels in lists}
        self.label_sets.update(label_sets_of(texts, set().union(*lists), separator).items())
        # Only a file that never gives a row several labels can mean one row for each label.
        self.long_files = {
            number
            for number, cells in self._file_cells.items()
            if number not in self._exports and all(len(self.label_sets[cell]) <= 1 for cell in cells)
        }
        self.merged = self._merged_sets()

    def _read(self, events: Iterator[Event]) -> None:
        for count, (file_number, cell, event) in enumerate(_with_cells(events)):
            if count % _CHECKED_EVENTS == 0:
                checkpoint()
            if isinstance(event, Layout) and is_own_export(event):
                self._exports.add(file_number)
            elif isinstance(event, Record) and cell != "":
                cell_number = self._numbers.setdefault(cell, len(self._numbers))
                self._file_cells[file_number].add(cell)
                if _may_merge(event, cell):
                    self._repeats.add(event, file_number, cell_number)

    def _merged_sets(self) -> dict[int, LabelSet]:
        """Return all the labels of each text that has a row for each, by the text's key."""
        by_number = [self.label_sets[cell] for cell in self._numbers]
        return {
            key: label_set(name for number in numbers for name in by_number[number])
            for key, numbers in self._repeats.repeated(list(self.long_files)).items()
        }


class _Tally:
    """Counts the rows whose reading the user should know of."""

    def __init__(self) -> None:
        self.merged_rows = 0
        self._rows = Counter[_Kind]()
        self._first_files: dict[_Kind, str] = {}

    def count(self, record: Record, labels: LabelSet | None) -> None:
        kind = _kind_of(labels)
        self._rows[kind] += 1
        self._first_files.setdefault(kind, record.file)

    def notices(self, options: ReadOptions) -> Iterator[Notice]:
        rows, files = self._rows, self._first_files
        if self.merged_rows:
            file = next(iter(files.values()))
            yield Notice(file, Message(LabelSetMessage.ROWS_MERGED, count=f"{self.merged_rows:,}"))
        if rows["one"] and not rows["several"] and not rows["none"] and not options.label_separator:
            yield Notice(files["one"], Message(LabelSetMessage.NEVER_SEVERAL))
        if options.empty_labels != "auto" or rows["unlabelled"] == rows.total():
            return
        # Files that have both kinds of empty row evidently tell them apart.
        if rows["unlabelled"] and not rows["none"]:
            message = Message(LabelSetMessage.BLANK_ROWS, count=f"{rows['unlabelled']:,}")
            yield Notice(files["unlabelled"], message)
        if rows["none"] and not rows["unlabelled"]:
            yield Notice(files["none"], Message(LabelSetMessage.EMPTY_SETS, count=f"{rows['none']:,}"))


def _kind_of(labels: LabelSet | None) -> _Kind:
    if labels is None:
        return "unlabelled"
    if not labels:
        return "none"
    return "one" if len(labels) == 1 else "several"
