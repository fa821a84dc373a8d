"""Plain text: one document, or one text a line."""

from collections.abc import Iterator

from . import problems
from .events import Event, Layout, Record
from .plan import Plan
from .text_file import TextFile


def read(file: TextFile, plan: Plan) -> Iterator[Event]:
    label_from, label = plan.without_columns(file.name)
    kind = "document" if plan.is_document else "lines"
    yield Layout(file.name, kind, file.encoding, label_from=label_from)
    texts = [file.whole().replace("\r\n", "\n").replace("\r", "\n")] if plan.is_document else file.lines()
    found = False
    for line, text in enumerate(map(str.strip, texts), 1):
        if len(text) > file.limits.text_characters:
            raise problems.too_long(file.name, line, file.limits)
        if text:
            found = True
            yield Record(text, label, "", "", file.name, line)
    if not found:
        raise problems.empty(file.name)
