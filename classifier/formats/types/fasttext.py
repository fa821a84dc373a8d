"""fastText lines: `__label__spam Win a prize`, with the label first or last."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from operator import methodcaller
from typing import BinaryIO

from classifier.common.messages import ExportMessage, Message
from classifier.formats import problems
from classifier.formats.base import (
    Cells,
    Export,
    ExportRow,
    Format,
    InputFile,
    Line,
    Sheet,
    Table,
)
from classifier.formats.events import Event, Layout, Record, Skipped
from classifier.formats.files.text_file import TextFile

# Many tutorials write a comma after the label: `__label__1 , text`.
LABEL = re.compile(r"(?<!\S)__label__(\S+?)(?: ?,)?(?:\s+|$)")
# Matches __label__ at the start of a word, which fastText would take for a label.
_LABEL_PREFIX = re.compile(r"(?<!\S)__label__")
_OTHERS_SUFFIXES = ".csv", ".json", ".jsonl", ".ndjson"
_CAVEAT = Message(ExportMessage.FASTTEXT_CAVEAT)


def _export_cells(row: ExportRow) -> Cells:
    """Return the label as one word, and the text as one line in which no word passes for a label."""
    label, text, *_others = row
    words = _LABEL_PREFIX.sub("_label_", " ".join(text.split()))
    return ["_".join(label.split()), words]


class FastText(Format):
    def export(self) -> Export:
        return Export(
            self,
            "fasttext",
            "fastText",
            "txt",
            "text/plain; charset=utf-8",
            _CAVEAT,
            keeps_marks=False,
            to_cells=_export_cells,
        )

    def matches(self, file: InputFile) -> bool:
        text, suffix = file.decoded, file.source.suffix
        if LABEL.match(text.head) or suffix in _OTHERS_SUFFIXES:
            return bool(LABEL.match(text.head))
        lines = [line for line in text.head_lines if line.strip()]
        if 2 * sum(bool(LABEL.search(line)) for line in lines if "__label__" in line) > len(lines):
            return True
        # An export has its unlabelled rows too, and any number of them may come first.
        searched = text.lines() if suffix == ".txt" and not text.is_all_in_head else lines
        return suffix != ".tsv" and any(map(methodcaller("startswith", "__label__"), searched))

    def tables(self, file: InputFile) -> list[Table]:
        layout = Layout(file.name, "fasttext", file.decoded.encoding)
        return [Table(layout, partial(_rows, file.decoded), ["label", "text"])]

    def records(self, file: InputFile) -> Iterator[Event]:
        plan, own_labels = file.plan, file.plan.wants_label_column
        label_from = "column" if own_labels else plan.label_from
        yield Layout(file.name, "fasttext", file.decoded.encoding, label_from=label_from)
        for number, (labels, text) in _rows(file.decoded):
            if len(text) > file.limits.text_characters:
                raise problems.too_long(file.name, number, file.limits)
            if own_labels and " " in labels:
                yield Skipped(file.name, number, problems.SEVERAL_LABELS)
            elif text:
                yield Record(text, labels if own_labels and labels else plan.label, "", "", file.name, number)
            elif labels:
                yield Skipped(file.name, number, problems.NO_TEXT)

    def result_suffix(self, name: str, table: Table, *, adds_columns: bool) -> str:
        return ".csv" if adds_columns else ".txt"

    def writes(self, sheets: Sequence[Sheet], suffix: str) -> bool:
        """Its own rows, where no column has been added."""
        return (
            suffix == ".txt" and sheets[0].origin.layout.format == "fasttext" and len(sheets[0].header) == 2
        )

    def write(self, sheets: Sequence[Sheet], suffix: str, out: BinaryIO) -> None:
        out.writelines(_line(labels, text) for labels, text in sheets[0].rows)


def _rows(file: TextFile) -> Iterator[Line]:
    """A line's labels, with spaces between, and its text."""
    for number, line in enumerate(file.lines(), 1):
        parts = LABEL.split(line)
        yield number, [" ".join(dict.fromkeys(parts[1::2])), "".join(parts[::2]).strip()]


def _line(labels: str, text: str) -> bytes:
    return f"{''.join(f'__label__{label} ' for label in labels.split())}{text}\n".encode()
