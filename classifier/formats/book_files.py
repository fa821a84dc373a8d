"""Files that are each one book."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple, TypeGuard

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import StudyMessage
from classifier.formats.base import Format, InputFile
from classifier.formats.books import Chapter
from classifier.formats.documents import OnNotice, lone_file, pass_on_notices
from classifier.formats.events import Skipped
from classifier.formats.files.sources import Source
from classifier.formats.options import ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.problems import explaining_failures
from classifier.formats.records import skipping, unpack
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
        files = unpack(list(sources), limits, archives, skipping(options, skipped.append))
        for unopened in skipped:
            on_notice(unopened.reason)
        for source in files:
            with explaining_failures(source.name):
                file = InputFile(source, Plan(replace(options, plain="chapters")), limits)
                file_format = format_of(file)
                if not _is_prose(file_format, source):
                    raise InputError(StudyMessage.TABLE_IS_NO_BOOK, file=source.name)
                text, chapters = file_format.chapters(file)
            pass_on_notices(file, on_notice)
            yield Book(source.path.stem, text, chapters)


def are_tables(sources: Iterable[Source], options: ReadOptions, limits: Limits) -> bool:
    """Say whether the files are all tables. A table beside books is left for `read_books` to refuse."""
    with ExitStack() as archives:
        for source in unpack(list(sources), limits, archives, skipping(options, lambda skipped: None)):
            with explaining_failures(source.name):
                file = InputFile(source, Plan(replace(options, plain="chapters")), limits)
                if _is_prose(format_of(file), source):
                    return False
    return True


def _is_prose(file_format: Format, source: Source) -> TypeGuard[PlainText]:
    return source.suffix not in DATA_SUFFIXES and isinstance(file_format, PlainText)


def read_outline(source: Source, options: ReadOptions, limits: Limits) -> dict[int, int]:
    """Return the level of each heading that a document marks, by its line from 0."""
    with explaining_failures(source.name):
        file = lone_file(source, Plan(replace(options, plain="document"), is_document=True), limits)
        file_format = format_of(file)
        return file_format.outlined(file).outline if isinstance(file_format, DocumentFormat) else {}
