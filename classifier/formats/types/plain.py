"""Plain text: one document, or one text a line."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import BinaryIO

from classifier.errors import Message, gettext_noop
from classifier.formats import problems
from classifier.formats.base import (
    Format,
    InputFile,
    Line,
    Sheet,
    Table,
)
from classifier.formats.events import Event, Layout, Notice, Record
from classifier.formats.files.sources import pasted_source
from classifier.formats.files.text_file import TextFile

OPENING_WORD = re.compile(r"\s*(\w{1,12})([ \u3000,;:|，：])")
MAYBE_LABELLED = gettext_noop(
    "The lines were read whole, with no labels. If each starts with its label, give “%(separator)s” "
    "as the separator."
)


class PlainText(Format):
    suffixes = (".txt",)
    is_prose = True

    def matches(self, file: InputFile) -> bool:
        return True

    def tables(self, file: InputFile) -> list[Table]:
        text = self.text(file)
        if not text.head.strip():
            raise problems.empty(file.name)

        def rows() -> Iterator[Line]:
            return enumerate(([line.rstrip("\r\n")] for line in text.lines()), 1)

        return [] if file.plan.is_document else [Table(self._layout(file, text), rows, header=[])]

    def records(self, file: InputFile) -> Iterator[Event]:
        plan, content = file.plan, self.text(file)
        label_from, label = plan.without_columns(file.name)
        yield replace(self._layout(file, content), label_from=label_from)
        if (
            not self.is_binary
            and plan.options.plain == "auto"
            and not label
            and (mark := _mark_after_labels(content))
        ):
            yield Notice(file.name, Message(MAYBE_LABELLED, separator="space" if mark == " " else mark))
        texts = (
            [content.whole().replace("\r\n", "\n").replace("\r", "\n")]
            if plan.is_document
            else content.lines()
        )
        found = False
        for line, text in enumerate(map(str.strip, texts), 1):
            if len(text) > file.limits.text_characters:
                raise problems.too_long(file.name, line, file.limits)
            if text:
                found = True
                yield Record(text, label, "", "", file.name, line)
        if not found:
            raise problems.empty(file.name)

    def _layout(self, file: InputFile, text: TextFile) -> Layout:
        kind = "document" if file.plan.is_document else "lines"
        return Layout(file.name, kind, None if self.is_binary else text.encoding)

    def result_suffix(self, name: str, table: Table, *, adds_columns: bool) -> str:
        return ".csv" if adds_columns else ".txt"

    def writes(self, sheets: Sequence[Sheet], suffix: str) -> bool:
        """Its own lines, where no column has been added."""
        return suffix == ".txt" and sheets[0].origin.layout.format == "lines" and len(sheets[0].header) == 1

    def write(self, sheets: Sequence[Sheet], suffix: str, out: BinaryIO) -> None:
        out.writelines(f"{line}\n".encode() for (line,) in sheets[0].rows)


class DocumentFormat(PlainText):
    """Prose inside markup. Once `extract` has taken it out, it goes wherever a text file does."""

    is_binary = True

    @abstractmethod
    def matches(self, file: InputFile) -> bool: ...

    @abstractmethod
    def extract(self, file: InputFile) -> str:
        """A line for each paragraph."""

    def text(self, file: InputFile) -> TextFile:
        return TextFile(pasted_source(self.extract(file), file.name), "utf-8", file.limits)


def _mark_after_labels(file: TextFile) -> str | None:
    """What follows the first word, where every line might be `文言：…` or `文言 …`. So might a dialogue."""
    lines = [line for line in file.head_lines if line.strip()]
    openings = [found for line in lines if (found := OPENING_WORD.match(line))]
    marks = {opening[2] for opening in openings}
    if len(openings) < max(2, len(lines)) or len(marks) > 1:
        return None
    repeats = 2 * len({opening[1] for opening in openings}) <= len(lines)
    return marks.pop() if repeats or marks <= set(",;|") else None
