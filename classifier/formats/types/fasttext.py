"""fastText lines: `__label__spam Win a prize`, with the label first or last."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import BinaryIO
from urllib.parse import unquote

from classifier.common.label_sets import LabelSet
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
from classifier.formats.tables.label_sets.lists import tidied
from classifier.formats.tables.label_sets.splitting import plain_parts

# Matches a label such as __label__spam, and captures its name.
# Many tutorials write a comma after the label: `__label__1 , text`.
LABEL = re.compile(r"(?<!\S)__label__(\S+?)(?: ?,)?(?:\s+|$)")
# Matches __label__ at the start of a word, which fastText would take for a label.
_LABEL_PREFIX = re.compile(r"(?<!\S)__label__")
_OTHER_FORMATS_SUFFIXES = ".csv", ".json", ".jsonl", ".ndjson"
_CAVEAT = Message(ExportMessage.FASTTEXT_CAVEAT)
_NONE_OF_THEM = "[]"  # is the label of a line that has none, since a line without one is not labelled yet
# Matches a character that would end a label or split it. In a label set it is written as in a URL: %20.
_UNSAFE = re.compile(r"[\s%,，、;；|｜#]|^(?:[\[{(]|c(?=\())")


class _Words(str):
    """Is a label set that is ready to be written, with a space between its labels."""


def _label_words(labels: LabelSet | None) -> _Words:
    if labels is None:
        return _Words()
    return _Words(" ".join(_UNSAFE.sub(_escaped, label) for label in labels) or _NONE_OF_THEM)


def _escaped(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode())


def _export_cells(row: ExportRow) -> Cells:
    """Return each label as one word, and the text as one line in which no word passes for a label."""
    label, text, *_others = row
    words = _LABEL_PREFIX.sub("_label_", " ".join(text.split()))
    return [label if isinstance(label, _Words) else "_".join(label.split()), words]


def _read_labels(words: str, *, multi_label: bool | None) -> tuple[str, LabelSet | None]:
    """Return a record's `label` and `labels`. A lone word such as a,b or [] is judged as a cell is."""
    if " " not in words and (not multi_label or plain_parts(words) != (words,)):
        return words, None
    return "", tidied(map(unquote, words.split()))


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
            labels_cell=_label_words,
        )

    def matches(self, file: InputFile) -> bool:
        text = file.decoded
        suffix = file.source.suffix
        if LABEL.match(text.head):
            return True
        if suffix in _OTHER_FORMATS_SUFFIXES:
            return False
        lines = [line for line in text.head_lines if line.strip()]
        labelled_count = sum(1 for line in lines if "__label__" in line and LABEL.search(line))
        if labelled_count > len(lines) / 2:
            return True
        # An export has its unlabelled rows too, and any number of them may come first.
        searched = text.lines() if suffix == ".txt" and not text.is_all_in_head else lines
        return suffix != ".tsv" and any(line.startswith("__label__") for line in searched)

    def tables(self, file: InputFile) -> list[Table]:
        layout = Layout(file.name, "fasttext", file.decoded.encoding)
        return [Table(layout, partial(_rows, file.decoded), ["label", "text"])]

    def records(self, file: InputFile) -> Iterator[Event]:
        plan = file.plan
        reads_labels = plan.wants_label_column
        label_from = "column" if reads_labels else plan.label_from
        yield Layout(file.name, "fasttext", file.decoded.encoding, label_from=label_from)
        for number, (labels, text) in _rows(file.decoded):
            if len(text) > file.limits.text_characters:
                raise problems.too_long(file.name, number, file.limits)
            if text and reads_labels and labels:
                label, label_set = _read_labels(labels, multi_label=plan.options.multi_label)
                yield Record(text, label, "", "", file.name, number, labels=label_set)
            elif text:
                yield Record(text, plan.label, "", "", file.name, number)
            elif labels:
                yield Skipped(file.name, number, problems.NO_TEXT)

    def result_suffix(self, name: str, table: Table, *, adds_columns: bool) -> str:
        return ".csv" if adds_columns else ".txt"

    def writes(self, sheets: Sequence[Sheet], suffix: str) -> bool:
        """Say whether these are a fastText file's own rows, with no column added."""
        return (
            suffix == ".txt" and sheets[0].origin.layout.format == "fasttext" and len(sheets[0].header) == 2
        )

    def write(self, sheets: Sequence[Sheet], suffix: str, out: BinaryIO) -> None:
        out.writelines(_line(labels, text) for labels, text in sheets[0].rows)


def _rows(file: TextFile) -> Iterator[Line]:
    """Yield two cells for each line: its labels, with spaces between them, and its text."""
    for number, line in enumerate(file.lines(), 1):
        parts = LABEL.split(line)  # Text and labels take turns in it, text first.
        yield number, [" ".join(dict.fromkeys(parts[1::2])), "".join(parts[::2]).strip()]


def _line(labels: str, text: str) -> bytes:
    prefix = "".join(f"__label__{label} " for label in labels.split())
    return f"{prefix}{text}\n".encode()
