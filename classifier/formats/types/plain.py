"""Plain text: one document, or one text a line."""

import re
from collections.abc import Iterator

from classifier.errors import Message, gettext_noop
from classifier.formats import problems
from classifier.formats.events import Event, Layout, Notice, Record
from classifier.formats.files.text_file import TextFile
from classifier.formats.plan import Plan

OPENING_WORD = re.compile(r"\s*(\w{1,12})([ \u3000,;:|，：])")
MAYBE_LABELLED = gettext_noop(
    "The lines were read whole, with no labels. If each starts with its label, give “%(separator)s” "
    "as the separator."
)


def read(file: TextFile, plan: Plan) -> Iterator[Event]:
    label_from, label = plan.without_columns(file.name)
    kind = "document" if plan.is_document else "lines"
    yield Layout(file.name, kind, file.encoding, label_from=label_from)
    if plan.options.plain == "auto" and not label and (mark := _mark_after_labels(file)):
        yield Notice(file.name, Message(MAYBE_LABELLED, separator="space" if mark == " " else mark))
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


def _mark_after_labels(file: TextFile) -> str | None:
    """What follows the first word, where every line might be `文言：…` or `文言 …`. So might a dialogue."""
    lines = [line for line in file.head_lines if line.strip()]
    openings = [found for line in lines if (found := OPENING_WORD.match(line))]
    marks = {opening[2] for opening in openings}
    if len(openings) < max(2, len(lines)) or len(marks) > 1:
        return None
    repeats = 2 * len({opening[1] for opening in openings}) <= len(lines)
    return marks.pop() if repeats or marks <= set(",;|") else None
