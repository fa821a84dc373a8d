"""A class's compositions: a document each, or the rows of a sheet."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from classifier.common.checkpoints import checkpoint
from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import Message, ProofreadingMessage
from classifier.common.surrogates import without_surrogates
from classifier.formats import problems
from classifier.formats.base import InputFile
from classifier.formats.documents import OnNotice, pass_on_notices
from classifier.formats.events import Skipped
from classifier.formats.files.sources import Source
from classifier.formats.files.text_file import with_line_feeds
from classifier.formats.grids import Grid, grid_file
from classifier.formats.options import ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.records import skipping, unpack
from classifier.formats.registry import DATA_SUFFIXES, format_of
from classifier.formats.tables.cells import cell_at, cell_text
from classifier.formats.tables.column_names import are_numbers, fold, is_short_phrase
from classifier.formats.tables.columns import Columns
from classifier.formats.types.prose.docx import Docx

MAX_COMPOSITIONS = 1_000
MAX_CHARACTERS = 10_000
MAX_NAME_LENGTH = 100

# Matches the folded name of a column of pupils, such as 学生姓名 or student_name.
_PUPIL = re.compile(r".*(姓名|名字)|[学學]生|作者|(\w+[ _])?name|pupil|student|author")
# Matches the folded name of a column of compositions, such as 作文内容 or essay.
_COMPOSITION = re.compile(r".*(作文|[习習]作)(内容|內容|正文)?|composition|essay")


@dataclass(frozen=True)
class ClassOptions:
    """Holds the user's choices. None means automatic, and a column is a name or a number from 1."""

    encoding: str | None = None
    text_column: str | None = None
    name_column: str | None = None


@dataclass(frozen=True)
class Composition:
    name: str
    text: str
    docx: str = ""  # the name of the Word file that it came from


@contextmanager
def open_class(
    sources: Sequence[Source], limits: Limits, on_notice: OnNotice = lambda notice: None
) -> Iterator[list[Source]]:
    """Give every file, with archives unpacked."""
    with ExitStack() as archives:
        unopened: list[Skipped] = []
        files = []
        if sources:
            skip = skipping(ReadOptions(skip_unreadable=True), unopened.append)
            files = unpack(list(sources), limits, archives, skip)
        for skipped in unopened:
            on_notice(skipped.reason)
        yield files


def read_compositions(
    sources: Sequence[Source], options: ClassOptions, limits: Limits, on_notice: OnNotice
) -> list[Composition]:
    """Return the compositions, and name each file that cannot be read in a notice.

    It raises InputError if no file can be read, or if the class is too large.
    """
    compositions: list[Composition] = []
    failures: list[Message] = []

    def fail(message: Message) -> None:
        failures.append(message)
        on_notice(message)

    with open_class(sources, limits, fail) as files:
        for source, name in zip(files, _names_of(files), strict=True):
            checkpoint()
            from_file: list[Composition] = []
            try:
                for composition in _read_one(source, name, options, limits, on_notice):
                    if len(composition.text) > MAX_CHARACTERS:
                        limit = f"{MAX_CHARACTERS:,}"
                        fail(
                            Message(
                                ProofreadingMessage.COMPOSITION_TOO_LONG, name=composition.name, limit=limit
                            )
                        )
                    elif len(from_file) <= MAX_COMPOSITIONS:
                        from_file.append(composition)
            except InputError as error:
                fail(error.message)
                continue
            compositions += from_file
            require_room(
                len(compositions), sum(len(composition.text) for composition in compositions), limits
            )
    if not compositions:
        first = failures[0] if failures else problems.empty(files[0].name).message
        raise InputError(first.template, **first.values)
    return compositions


def require_room(count: int, characters: int, limits: Limits) -> None:
    """Refuse a class of too many compositions or characters."""
    if count > MAX_COMPOSITIONS or characters > limits.text_characters:
        raise InputError(
            ProofreadingMessage.CLASS_TOO_LARGE,
            count=f"{MAX_COMPOSITIONS:,}",
            characters=f"{limits.text_characters:,}",
        )


def with_distinct_names(compositions: Iterable[Composition], taken: Iterable[str] = ()) -> list[Composition]:
    """Return the compositions, with a number after each name that is taken or repeated."""
    seen = set(taken)
    renamed = []
    for composition in compositions:
        name = composition.name
        number = 1
        while name in seen:
            number += 1
            name = f"{composition.name} ({number})"
        seen.add(name)
        renamed.append(replace(composition, name=name))
    return renamed


def _names_of(files: list[Source]) -> list[str]:
    """Return a pupil's name for each file. In 张三/作文.docx and 李四/作文.docx, the folder begins it."""
    paths = [file.path for file in files]
    uses = Counter(path.stem for path in paths)
    uses_by_folder = Counter((path.parent, path.stem) for path in paths)
    names = []
    for path in paths:
        is_in_other_folders = uses[path.stem] > uses_by_folder[path.parent, path.stem]
        names.append(_tidy(f"{path.parent.name} {path.stem}" if is_in_other_folders else path.stem))
    return names


def _tidy(name: str) -> str:
    return " ".join(_storable(name).split())[:MAX_NAME_LENGTH]


def _storable(text: str) -> str:
    return without_surrogates(text).replace("\0", "\ufffd")


def _clean_text(text: str) -> str:
    return with_line_feeds(_storable(text))


def _read_one(
    source: Source, name: str, options: ClassOptions, limits: Limits, on_notice: OnNotice
) -> Iterator[Composition]:
    is_table = source.suffix in DATA_SUFFIXES
    reading = ReadOptions(encoding=options.encoding, plain="auto" if is_table else "document")
    plan = Plan(reading, is_document=not is_table, is_one_of_many=True, header_name=_header_name(options))
    file = InputFile(source, plan, limits)
    with problems.explaining_failures(source.name):
        if is_table:
            for grid in grid_file(file).grids:
                yield from _from_rows(grid, options, file)
        else:
            yield _from_document(file, name)
    pass_on_notices(file, on_notice)


def _header_name(options: ClassOptions) -> re.Pattern[str]:
    """Return a pattern for the usual names of the two columns, and for those that the user gave."""
    chosen = (options.text_column, options.name_column)
    given = [re.escape(fold(name)) for name in chosen if name and not name.isdecimal()]
    return re.compile("|".join([_PUPIL.pattern, _COMPOSITION.pattern, *given]))


def _from_document(file: InputFile, name: str) -> Composition:
    file_format = format_of(file)
    text = file_format.text(file).whole()
    if not text.strip():
        raise problems.empty(file.name)
    if isinstance(file_format, Docx):  # Comments go back into it by offsets, so its text must not change.
        return Composition(name, text, docx=file.name)
    return Composition(name, _clean_text(text))


def _from_rows(grid: Grid, options: ClassOptions, file: InputFile) -> Iterator[Composition]:
    columns = grid.columns
    if not columns:
        if grid.table.left_out:
            file.note(grid.table.left_out)
        return
    text_at = _text_place(columns, options)
    name_at = _name_place(columns, options, text_at)
    if name_at is None:
        file.note(Message(ProofreadingMessage.NO_NAME_COLUMN, text=columns.names[text_at]))
    else:
        file.note(
            Message(ProofreadingMessage.COLUMNS, text=columns.names[text_at], name=columns.names[name_at])
        )
    for notice in grid.notices:
        file.note(notice)
    for line, cells in grid.rows():
        row = [cell_text(cell) for cell in cells]
        text = cell_at(row, text_at)
        name = "" if name_at is None else _tidy(cell_at(row, name_at))
        if text.strip():
            yield Composition(name or _tidy(f"{file.source.path.stem} {line}"), _clean_text(text))
            continue
        other_cells = _tidy(" ".join(row))
        if other_cells and len(file.notices) < MAX_COMPOSITIONS:
            file.note(Message(ProofreadingMessage.NOTHING_WRITTEN, row=line, name=name or other_cells))


def _text_place(columns: Columns, options: ClassOptions) -> int:
    """Return the column with the longest texts. The usual guess would go by a name such as 评语."""
    if options.text_column:
        return columns.find(options.text_column)
    places = range(len(columns.header))
    named = [
        place
        for place in places
        if _COMPOSITION.fullmatch(fold(columns.header[place])) and columns.weight(place)
    ]
    return max(named or places, key=columns.weight)


def _name_place(columns: Columns, options: ClassOptions, text_at: int) -> int | None:
    """Return the column of pupils: one that is headed so, else one of names, else one of numbers."""
    if options.name_column:
        return columns.find(options.name_column)
    others = [place for place, values in enumerate(columns.values) if place != text_at and values]
    by_header = [place for place in others if _PUPIL.fullmatch(fold(columns.header[place]))]
    short = [place for place in others if _are_names(columns.values[place])]
    worded = [place for place in short if not are_numbers(columns.values[place])]
    candidates = by_header or worded or short
    return candidates[0] if candidates else None


def _are_names(values: list[str]) -> bool:
    return all(map(is_short_phrase, values)) and len(set(values)) > 0.8 * len(values)
