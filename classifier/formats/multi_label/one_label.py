"""Reads records as having one label each, and asks the user first if they seem to have several."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

from classifier.common.errors import InputError
from classifier.common.messages import LabelSetMessage, Message, RowMessage
from classifier.formats.events import Event, Layout, Record, Skipped
from classifier.formats.multi_label.repeats import RepeatSample
from classifier.formats.tables.label_sets.lists import written_list
from classifier.formats.tables.label_sets.question import (
    SHOWN_EXAMPLES,
    SeveralLabelsError,
    Sighting,
    is_own_export,
)
from classifier.formats.tables.label_sets.splitting import hidden_lists, plain_parts

SEVERAL_LABELS = Message(RowMessage.SEVERAL_LABELS)
_SEARCHED_EVENTS = 500  # for more examples, once it is clear that the user must be asked
_SHOWN_CHARACTERS = 100


def with_one_label(
    events: Iterator[Event], most_labels: int, *, asks: bool, classes: Collection[str] | None
) -> Iterator[Event]:
    """Pass on the events of files whose rows have one label, and report any row that lists several.

    With `asks`, raise SeveralLabelsError instead, as soon as the rows seem to have several. `classes` are
    those of the single-label corpus or model that the rows are for, if there is one.
    """
    cells = _Cells(events, most_labels, classes or ())
    names = cells.names
    repeats = RepeatSample()
    is_kind_open = asks and classes is None
    counts_repeats = False
    for event in events:
        if type(event) is Record:
            name = names.get(event.label)
            if name is None or event.labels:
                name = cells.name_in(event)
            if event.labels:
                yield Skipped(event.file, event.line, SEVERAL_LABELS)
                continue
            if name != event.label:
                event = event._replace(label=name)
            if counts_repeats and name and hash(event.text) & repeats.mask == 0:
                repeats.add(event)
        elif isinstance(event, Layout):
            cells.may_be_lists = asks and event.label_from == "column"
            counts_repeats = is_kind_open and event.label_from != "header"
            if is_kind_open and is_own_export(event):
                yield event
                raise SeveralLabelsError(LabelSetMessage.OWN_EXPORT, _more_sightings(events), file=event.file)
        yield event
    cells.ask_about_hidden_lists()
    repeats.ask_if_common()


class _Cells:
    """Looks at each distinct label cell once."""

    def __init__(self, events: Iterator[Event], most_labels: int, classes: Collection[str]) -> None:
        self.names = {name: name for name in ("", *classes)}  # by cell
        self.may_be_lists = False  # The name of a file or folder is no list.
        self._events = events
        self._most_names = len(self.names) + most_labels
        self._first_records: dict[str, Record] = {}  # by cell

    def name_in(self, record: Record) -> str:
        """Return the label in a cell such as ['spam'], and any other cell as it is."""
        if self.may_be_lists and _sighting(record):
            raise _about_cell(record, _more_sightings(self._events, record))
        cell = record.label
        listed = written_list(cell)
        name = listed[0] if listed and len(listed) == 1 else cell
        if len(self.names) <= self._most_names:
            self.names[cell] = name
            if self.may_be_lists:
                self._first_records[cell] = record._replace(text=record.text[:_SHOWN_CHARACTERS])
        return name

    def ask_about_hidden_lists(self) -> None:
        lists = hidden_lists(set(self.names))
        records = [record for cell, record in self._first_records.items() if cell in lists]
        if records:
            raise _about_cell(records[0], [Sighting([record.label], record.text) for record in records])


def _sighting(record: Record) -> Sighting | None:
    """Return the row as an example if it has several labels, or says that it has none."""
    labels = record.labels or plain_parts(record.label)
    if len(labels) > 1 or record.label == "[]":
        return Sighting(record.labels or [record.label], record.text)
    return None


def _more_sightings(events: Iterator[Event], *first: Record) -> list[Sighting]:
    found = list(filter(None, map(_sighting, first)))
    with suppress(InputError):  # Any other fault shows again once the user has answered.
        for event in islice(events, _SEARCHED_EVENTS):
            sighting = _sighting(event) if isinstance(event, Record) else None
            if sighting and all(sighting.labels != other.labels for other in found):
                found.append(sighting)
            if len(found) == SHOWN_EXAMPLES:
                break
    return found


def _about_cell(record: Record, examples: list[Sighting]) -> SeveralLabelsError:
    labels = ", ".join(record.labels or [record.label])[:_SHOWN_CHARACTERS]
    return SeveralLabelsError(
        LabelSetMessage.LIST_IN_A_CELL, examples, file=record.file, line=record.line, labels=labels
    )
