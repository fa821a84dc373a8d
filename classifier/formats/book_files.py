"""Files that are each one book."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import StudyMessage
from classifier.formats.base import InputFile
from classifier.formats.books import Chapter
from classifier.formats.documents import OnNotice, lone_file, pass_on_notices
from classifier.formats.events import Skipped
from classifier.formats.files.sources import Source
from classifier.formats.options import ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.problems import explaining_failures
from classifier.formats.records import unpack
from classifier.formats.registry import DATA_SUFFIXES, format_of
from classifier.formats.types.prose.plain import DocumentFormat, PlainText


class Book(NamedTuple):
    work: str
    text: str
    chapters: list[Chapter]


def read_books(
    sources: Iterable[Source], options: ReadOptions, limits: Limits, on_notice: OnNotice
) -> Iterator[Book]:
    with ExitStack() as archives:
        skipped: list[Skipped] = []
        files = unpack(list(sources), options, limits, archives, skipped)
        for each in skipped:
            on_notice(each.reason)
        for source in files:
            with explaining_failures(source.name):
                file = InputFile(source, Plan(replace(options, plain="chapters")), limits)
                kind = format_of(file)
                if source.suffix in DATA_SUFFIXES or not isinstance(kind, PlainText):
                    raise InputError(StudyMessage.TABLE_IS_NO_BOOK, file=source.name)
                book = Book(source.path.stem, *kind.chapters(file))
            pass_on_notices(file, on_notice)
            yield book


def read_outline(source: Source, options: ReadOptions, limits: Limits) -> dict[int, int]:
    """The level of each line, from 0, that a document marks as a heading."""
    with explaining_failures(source.name):
        file = lone_file(source, Plan(replace(options, plain="document"), is_document=True), limits)
        kind = format_of(file)
        return kind.outlined(file)[1] if isinstance(kind, DocumentFormat) else {}
