"""fastText lines: `__label__spam Win a prize`, with the label first or last."""

import re
from collections.abc import Iterator

from classifier.formats import problems
from classifier.formats.events import Event, Layout, Record, Skipped
from classifier.formats.files.text_file import TextFile
from classifier.formats.plan import Plan

# Many tutorials write a comma after the label: `__label__1 , text`.
LABEL = re.compile(r"(?<!\S)__label__(\S+?)(?: ?,)?(?:\s+|$)")


def matches(file: TextFile, plan: Plan) -> bool:
    if "__label__" not in file.head or (file.suffix == ".csv" and not LABEL.match(file.head)):
        return False
    lines = [line for line in file.head_lines if line.strip()]
    return bool(LABEL.match(file.head)) or 2 * sum(bool(LABEL.search(line)) for line in lines) > len(lines)


def read(file: TextFile, plan: Plan) -> Iterator[Event]:
    own_labels = plan.wants_label_column
    yield Layout(file.name, "fasttext", file.encoding, label_from="column" if own_labels else plan.label_from)
    for number, line in enumerate(file.lines(), 1):
        parts = LABEL.split(line)
        text, labels = "".join(parts[::2]).strip(), set(parts[1::2])
        if len(text) > file.limits.text_characters:
            raise problems.too_long(file.name, number, file.limits)
        if own_labels and len(labels) > 1:
            yield Skipped(file.name, number, problems.SEVERAL_LABELS)
        elif text:
            label = labels.pop() if own_labels and labels else plan.label
            yield Record(text, label, "", "", file.name, number)
        elif labels:
            yield Skipped(file.name, number, problems.NO_TEXT)
