"""Warnings that take more than one row or file to see."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from classifier.common.messages import FileMessage, Message, RowMessage
from classifier.formats.events import Event, Layout, Notice, Record
from classifier.formats.tables.column_names import fold

# Matches what two spellings of one label may differ by: spaces, the .0 of "1.0", and a closing 。.
_DECORATION = re.compile(r"[\s\u200b-\u200d]|(\.0*|。)$")
_FEW_LINES = 20


class _Place(NamedTuple):
    file: str
    line: int


def with_consistency_notices(events: Iterator[Event], most_labels: int) -> Iterator[Event]:
    """Pass events on, and add what the labels and the files show when they are seen together."""
    first_places: dict[str, _Place] = {}  # by label
    spellings: dict[str, str] = {}  # each label's first spelling, by its bare form
    class_sizes = Counter[str]()  # of the classes that a file's name gave
    first_encoding = None
    is_named_by_file = False
    has_label_column = False
    for event in events:
        yield event
        if type(event) is Record:
            for label in event.labels or (event.label,):
                if is_named_by_file:
                    class_sizes[label] += 1
                if label not in first_places and len(first_places) <= most_labels:
                    first_places[label] = _Place(event.file, event.line)
                    first = spellings.setdefault(_DECORATION.sub("", fold(label)), label)
                    if first != label:
                        message = Message(RowMessage.ALIKE_LABELS, first=first, second=label, line=event.line)
                        yield Notice(event.file, message)
        elif isinstance(event, Layout):
            is_named_by_file = event.label_from == "file"
            has_label_column = has_label_column or event.label_from == "column"
            if event.encoding not in (None, "utf-8", "utf-16"):
                first_encoding = first_encoding or event.encoding
                if event.encoding != first_encoding:
                    message = Message(
                        FileMessage.MIXED_ENCODINGS, first=first_encoding, second=event.encoding
                    )
                    yield Notice(event.file, message)
    yield from _side_file_notices(first_places, class_sizes, has_label_column=has_label_column)


def _side_file_notices(
    first_places: dict[str, _Place], class_sizes: Counter[str], *, has_label_column: bool
) -> Iterator[Notice]:
    """Yield a notice for each file that became a class, but may only be a note beside the data."""
    largest = max(class_sizes.values(), default=0)
    for label, size in class_sizes.items():
        is_small = size <= _FEW_LINES and size < largest / 5
        if label in first_places and (has_label_column or is_small):
            yield Notice(first_places[label].file, Message(FileMessage.MAYBE_SIDE_FILE, label=label))
