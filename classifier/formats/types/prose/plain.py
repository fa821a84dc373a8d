"""Plain text: one document, or one text a line."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from io import StringIO
from typing import BinaryIO, NamedTuple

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
from classifier.formats.files.text_file import TextFile, count_line_ends, with_line_feeds
from classifier.structure.headings import numbered_heading
from classifier.structure.wrapping import find_wrap, joined

FILE_COLUMN = "file"
# Matches a short first word and the mark after it, such as 文言： in 文言：学而时习之.
OPENING_WORD = re.compile(r"\s*(?P<word>\w{1,12})(?P<mark>[ \u3000,;:|，：])")
MAYBE_TABLE = Message(DocumentMessage.MAYBE_TABLE)
UNWRAPPED = Message(DocumentMessage.UNWRAPPED)
MAYBE_BOOK = Message(DocumentMessage.MAYBE_BOOK)
MAX_BOOK_CHARACTERS = 10_000_000


class OutlinedText(NamedTuple):
    text: str
    outline: dict[int, int]  # the level of each heading that the file itself marks, by its line from 0


class HeadingEnd(str):
    """Marks a piece from `extract` as the end of a heading's line."""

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
        plan = file.plan
        content = self.text(file)
        label_from, label = plan.without_columns(file.name)
        keeps_file_name = plan.is_document and plan.is_one_of_many and not plan.options.drop_columns
        columns = {FILE_COLUMN: file.name} if keeps_file_name else {}
        yield replace(self._layout(file), label_from=label_from, kept_columns=tuple(columns))
        if plan.options.plain == "auto":
            yield from (
                Notice(file.name, doubt) for doubt in _doubts(content, label, is_binary=self.is_binary)
            )
        texts: Iterable[tuple[int, str]] = (
            [(1, with_line_feeds(content.whole()))] if plan.is_document else self._lines(file, content)()
        )
        has_texts = False
        for line, text in texts:
            text = text.strip()
            if len(text) > file.limits.text_characters:
                raise problems.too_long(file.name, line, file.limits)
            if text:
                has_texts = True
                yield Record(text, label, "", "", file.name, line, columns)
        if not has_texts:
            raise problems.empty(file.name)

    def outlined(self, file: InputFile) -> OutlinedText:
        text = StringIO(newline="")
        for _, block in file.decoded.blocks():
            text.write(block)
            if text.tell() > MAX_BOOK_CHARACTERS:
                raise problems.too_large(file.name)
        return OutlinedText(text.getvalue(), {})

    def chapters(self, file: InputFile) -> tuple[str, list[Chapter]]:
        """Return the whole text and its chapters."""
        text, outline = self.outlined(file)
        if not text.strip():
            raise problems.empty(file.name)
        chapters, notices = chapters_of(text, outline, file.plan.options)
        for notice in notices:
            file.note(notice)
        for chapter in chapters:
            if len(chapter.text) > file.limits.text_characters:
                raise problems.too_long(file.name, chapter.line, file.limits)
        return text, chapters

    def _chapter_records(self, file: InputFile) -> Iterator[Event]:
        """Yield a record for each chapter. The book's name is its source, and no label unless asked."""
        label_from, label = (
            file.plan.without_columns(file.name) if file.plan.label_from != "auto" else ("none", "")
        )
        yield replace(
            self._layout(file), format="chapters", label_from=label_from, kept_columns=(CHAPTER_COLUMN,)
        )
        _text, chapters = self.chapters(file)
        for chapter in chapters:
            columns = {CHAPTER_COLUMN: str(chapter.number)}
            yield Record(
                chapter.text, label, chapter.heading, file.source.path.stem, file.name, chapter.line, columns
            )

    def _lines(self, file: InputFile, text: TextFile) -> Callable[[], Iterator[tuple[int, str]]]:
        """Return a function that gives a fresh pass over the numbered lines, with hard wraps undone."""
        may_be_wrapped = file.plan.options.plain == "auto" and not file.plan.is_document
        wrap = find_wrap(text.head_lines) if may_be_wrapped else None
        if not wrap:
            return lambda: enumerate(text.lines(), 1)
        file.note(UNWRAPPED)
        return lambda: (
            (paragraph[0].place + 1, joined(line.text for line in paragraph))
            for paragraph in wrap.paragraphs(text.lines(), longest=file.limits.text_characters)
        )

    def _layout(self, file: InputFile) -> Layout:
        kind = "document" if file.plan.is_document else "lines"
        return Layout(file.name, kind, None if self.is_binary else file.decoded.encoding)

    def result_suffix(self, name: str, table: Table, *, adds_columns: bool) -> str:
        return ".csv" if adds_columns else ".txt"

    def writes(self, sheets: Sequence[Sheet], suffix: str) -> bool:
        """Say whether these are a text file's own lines, with no column added."""
        return suffix == ".txt" and sheets[0].origin.layout.format == "lines" and len(sheets[0].header) == 1

    def write(self, sheets: Sequence[Sheet], suffix: str, out: BinaryIO) -> None:
        out.writelines(f"{line}\n".encode() for (line,) in sheets[0].rows)


class DocumentFormat(PlainText):
    """Reads prose inside markup. Once `extract` has taken it out, it goes wherever a text file does."""

    is_binary = True

    @abstractmethod
    def matches(self, file: InputFile) -> bool: ...

    @abstractmethod
    def extract(self, file: InputFile) -> Iterable[str]:
        """Return the text in pieces of any size, with a line for each paragraph."""

    def outlined(self, file: InputFile) -> OutlinedText:
        text = StringIO(newline="")
        outline = {}
        lines = 0
        for piece in self.extract(file):
            lines += count_line_ends(piece)
            if isinstance(piece, HeadingEnd):
                outline[lines - 1] = piece.level
            text.write(piece)
            if text.tell() > MAX_BOOK_CHARACTERS:
                raise problems.too_large(file.name)
        return OutlinedText(text.getvalue().removesuffix("\n"), outline)

    def text(self, file: InputFile) -> TextFile:
        is_whole = file.plan.is_document
        limit = file.limits.text_characters + 1 if is_whole else problems.MAX_HELD_CHARACTERS
        text = StringIO()
        for piece in self.extract(file):
            text.write(piece)
            if text.tell() > limit:
                if is_whole:
                    raise problems.too_long(file.name, 1, file.limits)
                raise problems.too_large(file.name)
        return TextFile(pasted_source(text.getvalue().removesuffix("\n"), file.name), "utf-8", file.limits)


def _doubts(file: TextFile, label: str, *, is_binary: bool) -> Iterator[Message]:
    """Yield a message if the lines may hold labels of their own, and one if they may be a book."""
    lines = file.filled_head_lines()
    if not is_binary:
        if sum("\t" in line for line in lines) > max(len(lines), 2) / 2:
            yield MAYBE_TABLE
        elif not label:
            mark = _mark_after_labels(file)
            if mark:
                yield Message(DocumentMessage.MAYBE_LABELLED, separator="space" if mark == " " else mark)
    headings = (numbered_heading(place, line) for place, line in enumerate(lines))
    numbers = [heading.number for heading in headings if heading]
    if numbers[:2] == [1, 2]:
        yield MAYBE_BOOK


def _mark_after_labels(file: TextFile) -> str | None:
    """Return the mark after the first word, if every line may be `文言：…` or `文言 …`. So may a dialogue."""
    lines = [line for line in file.head_lines if line.strip()]
    openings = list(filter(None, map(OPENING_WORD.match, lines)))
    marks = {opening["mark"] for opening in openings}
    if len(openings) < max(2, len(lines)) or len(marks) > 1:
        return None
    repeats = 2 * len({opening["word"] for opening in openings}) <= len(lines)
    return marks.pop() if repeats or marks <= set(",;|") else None
