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


def with_one_label(events: Iterator[Event], most_labels: int) -> Iterator[Event]:
    """Pass on the events of files whose rows have one label, and report any row that lists several."""
    names: dict[str, str] = {}  # by cell
    for event in events:
        if type(event) is Record:
            if event.labels:
                yield Skipped(event.file, event.line, SEVERAL_LABELS)
                continue
            name = names.get(event.label)
            if name is None:
                name = _only_label(event.label)
                if len(names) <= most_labels:
                    names[event.label] = name
            if name != event.label:
                event = event._replace(label=name)
        yield event


def _only_label(cell: str) -> str:
    """Return the label in a cell such as ['spam'], and any other cell as it is."""
    listed = written_list(cell)
    return listed[0] if listed and len(listed) == 1 else cell


def asking(events: Iterator[Event], classes: Collection[str] | None, most_labels: int) -> Iterator[Event]:
    """Pass events on, and raise SeveralLabelsError as soon as they show rows with several labels.

    `classes` are those of the single-label corpus or model that the rows are for, if there is one.
    """
    settled = {"", *(classes or ())}  # the cells that need no second look
    first_records: dict[str, Record] = {}  # by cell
    repeats = RepeatSample()
    has_cells = False  # as opposed to labels that are the names of files or folders
    counts_repeats = False
    for event in events:
        if type(event) is Record:
            if has_cells and (event.labels or event.label not in settled):
                if _sighting(event):
                    raise _about_cell(event, _more_sightings(events, event))
                if len(first_records) <= most_labels:
                    settled.add(event.label)
                    first_records[event.label] = event._replace(text=event.text[:_SHOWN_CHARACTERS])
            if counts_repeats and not hash(event.text) & repeats.mask and event.label:
                repeats.add(event)
        elif isinstance(event, Layout):
            has_cells = event.label_from == "column"
            counts_repeats = classes is None and event.label_from != "header"
            if classes is None and is_own_export(event):
                yield event
                raise SeveralLabelsError(LabelSetMessage.OWN_EXPORT, _more_sightings(events), file=event.file)
        yield event
    lists = hidden_lists(settled)
    hidden = [record for cell, record in first_records.items() if cell in lists]
    if hidden:
        raise _about_cell(hidden[0], [Sighting([record.label], record.text) for record in hidden])
    repeats.ask_if_common()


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
