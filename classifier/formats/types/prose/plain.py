"""Plain text: one document, or one text a line."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from io import StringIO
from itertools import count
from typing import BinaryIO

from classifier.common.messages import DocumentMessage, Message
from classifier.formats import problems
from classifier.formats.base import (
    Format,
    InputFile,
    Line,
    Sheet,
    Table,
)
from classifier.formats.books import CHAPTER_COLUMN, Chapter, chapters_of
from classifier.formats.events import Event, Layout, Notice, Record
from classifier.formats.files.sources import pasted_source
from classifier.formats.files.text_file import TextFile, count_line_ends
from classifier.structure.headings import numbered_heading
from classifier.structure.wrapping import find_wrap, joined

FILE_COLUMN = "file"
OPENING_WORD = re.compile(r"\s*(\w{1,12})([ \u3000,;:|，：])")
MAYBE_TABLE = Message(DocumentMessage.MAYBE_TABLE)
UNWRAPPED = Message(DocumentMessage.UNWRAPPED)


MAYBE_BOOK = Message(DocumentMessage.MAYBE_BOOK)
MAX_BOOK_CHARACTERS = 10_000_000


class HeadingEnd(str):
    """A piece of `extract` that ends a heading's line."""

    level: int

    def __new__(cls, text: str, level: int) -> "HeadingEnd":
        piece = super().__new__(cls, text)
        piece.level = level
        return piece


class PlainText(Format):
    suffixes: tuple[str, ...] = (".txt",)
    is_prose = True

    def matches(self, file: InputFile) -> bool:
        return True

    def tables(self, file: InputFile) -> list[Table]:
        text = self.text(file)
        if not text.head.strip():
            raise problems.empty(file.name)

        lines = self._lines(file, text)

        def rows() -> Iterator[Line]:
            return ((number, [line.rstrip("\r\n")]) for number, line in lines())

        return [] if file.plan.is_document else [Table(self._layout(file), rows, header=[])]

    def records(self, file: InputFile) -> Iterator[Event]:
        if file.plan.options.plain == "chapters":
            yield from self._chapter_records(file)
            return
        plan, content = file.plan, self.text(file)
        label_from, label = plan.without_columns(file.name)
        columns = (
            {FILE_COLUMN: file.name}
            if plan.is_document and plan.is_one_of_many and not plan.options.drop_columns
            else {}
        )
        yield replace(self._layout(file), label_from=label_from, kept_columns=tuple(columns))
        if plan.options.plain == "auto":
            yield from (Notice(file.name, each) for each in _doubts(content, label, is_binary=self.is_binary))
        texts: Iterable[tuple[int, str]] = (
            [(1, content.whole().replace("\r\n", "\n").replace("\r", "\n"))]
            if plan.is_document
            else self._lines(file, content)()
        )
        found = False
        for line, text in texts:
            if len(text := text.strip()) > file.limits.text_characters:
                raise problems.too_long(file.name, line, file.limits)
            if text:
                found = True
                yield Record(text, label, "", "", file.name, line, columns)
        if not found:
            raise problems.empty(file.name)

    def outlined(self, file: InputFile) -> tuple[str, dict[int, int]]:
        """The whole text, and the level of each line, from 0, that the file itself marks as a heading."""
        text = StringIO(newline="")
        for _, block in file.decoded.blocks():
            if text.write(block) and text.tell() > MAX_BOOK_CHARACTERS:
                raise problems.too_large(file.name)
        return text.getvalue(), {}

    def chapters(self, file: InputFile) -> tuple[str, list[Chapter]]:
        text, outline = self.outlined(file)
        if not text.strip():
            raise problems.empty(file.name)
        found, notices = chapters_of(text, outline, file.plan.options)
        for notice in notices:
            file.note(notice)
        if long := next((each for each in found if len(each.text) > file.limits.text_characters), None):
            raise problems.too_long(file.name, long.line, file.limits)
        return text, found

    def _chapter_records(self, file: InputFile) -> Iterator[Event]:
        """A book's name is its work, and no label unless the user says so."""
        label_from, label = (
            file.plan.without_columns(file.name) if file.plan.label_from != "auto" else ("none", "")
        )
        yield replace(
            self._layout(file), format="chapters", label_from=label_from, kept_columns=(CHAPTER_COLUMN,)
        )
        for each in self.chapters(file)[1]:
            columns = {CHAPTER_COLUMN: str(each.number)}
            yield Record(each.text, label, each.heading, file.source.path.stem, file.name, each.line, columns)

    def _lines(self, file: InputFile, text: TextFile) -> Callable[[], Iterator[tuple[int, str]]]:
        may_be_wrapped = file.plan.options.plain == "auto" and not file.plan.is_document
        if not (may_be_wrapped and (wrap := find_wrap(text.head_lines))):
            return lambda: enumerate(text.lines(), 1)
        file.note(UNWRAPPED)
        return lambda: (
            (group[0][0] + 1, joined(line for _, line in group))
            for group in wrap.paragraphs(text.lines(), longest=file.limits.text_characters)
        )

    def _layout(self, file: InputFile) -> Layout:
        kind = "document" if file.plan.is_document else "lines"
        return Layout(file.name, kind, None if self.is_binary else file.decoded.encoding)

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
    def extract(self, file: InputFile) -> Iterable[str]:
        """The text in pieces of any size, with a line for each paragraph."""

    def outlined(self, file: InputFile) -> tuple[str, dict[int, int]]:
        text, outline, lines = StringIO(newline=""), {}, 0
        for piece in self.extract(file):
            lines += count_line_ends(piece)
            if isinstance(piece, HeadingEnd):
                outline[lines - 1] = piece.level
            if text.write(piece) and text.tell() > MAX_BOOK_CHARACTERS:
                raise problems.too_large(file.name)
        return text.getvalue().removesuffix("\n"), outline

    def text(self, file: InputFile) -> TextFile:
        is_whole = file.plan.is_document
        limit = file.limits.text_characters + 1 if is_whole else problems.MAX_HELD_CHARACTERS
        text = StringIO()
        for piece in self.extract(file):
            text.write(piece)
            if text.tell() > limit:
                raise (
                    problems.too_long(file.name, 1, file.limits)
                    if is_whole
                    else problems.too_large(file.name)
                )
        return TextFile(pasted_source(text.getvalue().removesuffix("\n"), file.name), "utf-8", file.limits)


def _doubts(file: TextFile, label: str, *, is_binary: bool) -> Iterator[Message]:
    if not is_binary and (doubt := _doubt(file, label)):
        yield doubt
    lines = [line.strip() for line in file.head_lines if line.strip()]
    numbers = [each.number for each in map(numbered_heading, count(), lines) if each]
    if numbers[:2] == [1, 2]:
        yield MAYBE_BOOK


def _doubt(file: TextFile, label: str) -> Message | None:
    """Whether the lines may hold labels of their own."""
    lines = [line.strip() for line in file.head_lines if line.strip()]
    if 2 * sum("\t" in line for line in lines) > max(len(lines), 2):
        return MAYBE_TABLE
    mark = None if label else _mark_after_labels(file)
    return (
        Message(DocumentMessage.MAYBE_LABELLED, separator="space" if mark == " " else mark) if mark else None
    )


def _mark_after_labels(file: TextFile) -> str | None:
    """What follows the first word, where every line might be `文言：…` or `文言 …`. So might a dialogue."""
    lines = [line for line in file.head_lines if line.strip()]
    openings = [found for line in lines if (found := OPENING_WORD.match(line))]
    marks = {opening[2] for opening in openings}
    if len(openings) < max(2, len(lines)) or len(marks) > 1:
        return None
    repeats = 2 * len({opening[1] for opening in openings}) <= len(lines)
    return marks.pop() if repeats or marks <= set(",;|") else None
