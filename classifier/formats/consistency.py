"""Warnings that take more than one row or file to see."""

import re
from collections.abc import Iterator

from classifier.errors import Message, gettext_noop
from classifier.formats.events import Event, Layout, Notice, Record
from classifier.formats.tables.column_names import fold

ALIKE_LABELS = gettext_noop(
    "The labels “%(first)s” and “%(second)s” (line %(line)s) look alike, and were read as different labels."
)
MIXED_ENCODINGS = gettext_noop(
    "This file was read as %(second)s, and an earlier one as %(first)s. If it is garbled, name the encoding."
)
DECORATION = re.compile(r"[\s\u200b-\u200d]|(\.0*|。)$")


def with_consistency_notices(events: Iterator[Event], most_labels: int) -> Iterator[Event]:
    """Pass events on, noting `Spam` after `spam`, and a file read as Big5 among GBK files."""
    seen: set[str] = set()
    spellings: dict[str, str] = {}
    first_encoding = None
    for event in events:
        yield event
        if type(event) is Record:
            if event.label not in seen and len(seen) <= most_labels:
                seen.add(event.label)
                first = spellings.setdefault(DECORATION.sub("", fold(event.label)), event.label)
                if first != event.label:
                    message = Message(ALIKE_LABELS, first=first, second=event.label, line=event.line)
                    yield Notice(event.file, message)
        elif isinstance(event, Layout) and event.encoding not in (None, "utf-8", "utf-16"):
            first_encoding = first_encoding or event.encoding
            if event.encoding != first_encoding:
                yield Notice(
                    event.file, Message(MIXED_ENCODINGS, first=first_encoding, second=event.encoding)
                )
