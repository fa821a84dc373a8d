"""Warnings that take more than one row or file to see."""

import re
from collections import Counter
from collections.abc import Iterator

from classifier.common.messages import FileMessage, Message, RowMessage
from classifier.formats.events import Event, Layout, Notice, Record
from classifier.formats.tables.column_names import fold

DECORATION = re.compile(r"[\s\u200b-\u200d]|(\.0*|。)$")
_LIST_MARK = re.compile(r"(?<=[^\s#|])\s*[#|;；,，、]+\s*(?=[^\s#|])")
_ANY_JOINT = re.compile(r"[\s/+&]+")
_FEW_LINES = 20


def with_consistency_notices(events: Iterator[Event], most_labels: int) -> Iterator[Event]:
    """Pass events on, and add what the labels and the files show when they are seen together."""
    firsts: dict[str, tuple[str, int]] = {}  # each label's first file and line
    spellings: dict[str, str] = {}
    origins, sizes = set[str](), Counter[str]()  # where labels came from; the rows of classes named by a file
    first_encoding, is_named_by_file = None, False
    for event in events:
        yield event
        if type(event) is Record:
            if is_named_by_file:
                sizes[event.label] += 1
            if event.label not in firsts and len(firsts) <= most_labels:
                firsts[event.label] = event.file, event.line
                first = spellings.setdefault(DECORATION.sub("", fold(event.label)), event.label)
                if first != event.label:
                    message = Message(
                        RowMessage.ALIKE_LABELS, first=first, second=event.label, line=event.line
                    )
                    yield Notice(event.file, message)
        elif isinstance(event, Layout):
            origins.add(event.label_from)
            is_named_by_file = event.label_from == "file"
            if event.encoding not in (None, "utf-8", "utf-16"):
                first_encoding = first_encoding or event.encoding
                if event.encoding != first_encoding:
                    yield Notice(
                        event.file,
                        Message(FileMessage.MIXED_ENCODINGS, first=first_encoding, second=event.encoding),
                    )
    yield from _several_in_one(firsts) if "column" in origins else ()
    yield from _side_files(firsts, sizes, beside_columns="column" in origins)


def _side_files(
    firsts: dict[str, tuple[str, int]], sizes: Counter[str], *, beside_columns: bool
) -> Iterator[Notice]:
    largest = max(sizes.values(), default=0)
    for label, rows in sizes.items():
        if label in firsts and (beside_columns or (rows <= _FEW_LINES and 5 * rows < largest)):
            yield Notice(firsts[label][0], Message(FileMessage.MAYBE_SIDE_FILE, label=label))


def _several_in_one(firsts: dict[str, tuple[str, int]]) -> Iterator[Notice]:
    def is_several(label: str) -> bool:
        parts = _ANY_JOINT.split(label)  # These marks also stand inside names, such as "very good".
        return bool(_LIST_MARK.search(label)) or (
            len(parts) > 1 and all(part and part in firsts for part in parts)
        )

    if found := list(filter(is_several, firsts)):
        file, line = firsts[found[0]]
        yield Notice(
            file, Message(RowMessage.SEVERAL_LABELS_IN_A_CELL, label=found[0], line=line, count=len(found))
        )
