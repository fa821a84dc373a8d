"""A class's compositions: a document each, or the rows of a sheet."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from classifier.common.checkpoints import checkpoint
from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import Message, ProofreadingMessage, TableMessage
from classifier.common.surrogates import without_surrogates
from classifier.formats import problems
from classifier.formats.base import InputFile
from classifier.formats.documents import OnNotice, pass_on_notices
from classifier.formats.events import Skipped
from classifier.formats.files.sources import Source
from classifier.formats.grids import Grid, grid_file
from classifier.formats.options import ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.records import unpack
from classifier.formats.registry import BINARY_SUFFIXES, DATA_SUFFIXES, format_of
from classifier.formats.tables.cells import cell_text
from classifier.formats.tables.column_names import NUMBER, fold, is_short_phrase, text_weight
from classifier.formats.tables.columns import Columns
from classifier.formats.types.prose.docx import Docx

MAX_COMPOSITIONS, MAX_CHARACTERS, MAX_NAME_LENGTH = 1_000, 10_000, 100

_PUPIL = re.compile(r".*(姓名|名字)|[学學]生|作者|(\w+[ _])?name|pupil|student|author")
_COMPOSITION = re.compile(r".*(作文|[习習]作)(内容|內容|正文)?|composition|essay")


@dataclass(frozen=True)
class ClassOptions:
    """None means automatic. A column is a header name, or a number from 1."""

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
    """Every file, with archives unpacked."""
    with ExitStack() as archives:
        unopened: list[Skipped] = []
        files = (
            unpack(list(sources), ReadOptions(skip_unreadable=True), limits, archives, unopened)
            if sources
            else []
        )
        for each in unopened:
            on_notice(each.reason)
        yield files


def read_compositions(
    sources: Sequence[Source], options: ClassOptions, limits: Limits, on_notice: OnNotice
) -> list[Composition]:
    """A file that cannot be read is named in a notice. Raises if none can be, or there is too much."""
    found: list[Composition] = []
    failures: list[Message] = []

    def fail(message: Message) -> None:
        failures.append(message)
        on_notice(message)

    with open_class(sources, limits, fail) as files:
        for source, name in zip(files, _names_of(files), strict=True):
            checkpoint()
            own: list[Composition] = []
            try:
                for each in _read_one(source, name, options, limits, on_notice):
                    if len(each.text) > MAX_CHARACTERS:
                        fail(
                            Message(
                                ProofreadingMessage.COMPOSITION_TOO_LONG,
                                name=each.name,
                                limit=f"{MAX_CHARACTERS:,}",
                            )
                        )
                    elif len(own) <= MAX_COMPOSITIONS:
                        own.append(each)
            except InputError as error:
                fail(error.message)
                continue
            found += own
            require_room(len(found), sum(len(each.text) for each in found), limits)
    if not found:
        first = failures[0] if failures else problems.empty(files[0].name).message
        raise InputError(first.template, **first.values)
    return found


def require_room(count: int, characters: int, limits: Limits) -> None:
    if count > MAX_COMPOSITIONS or characters > limits.text_characters:
        raise InputError(
            ProofreadingMessage.CLASS_TOO_LARGE,
            count=f"{MAX_COMPOSITIONS:,}",
            characters=f"{limits.text_characters:,}",
        )


def with_distinct_names(compositions: Iterable[Composition], taken: Iterable[str] = ()) -> list[Composition]:
    seen, renamed = set(taken), []
    for each in compositions:
        name, number = each.name, 1
        while name in seen:
            number += 1
            name = f"{each.name} ({number})"
        seen.add(name)
        renamed.append(replace(each, name=name))
    return renamed


def _names_of(files: list[Source]) -> list[str]:
    """In 张三/作文.docx and 李四/作文.docx, the folders are the names."""
    stems = Counter(each.path.stem for each in files)
    places = Counter((each.path.parent, each.path.stem) for each in files)
    return [
        _tidy(
            f"{path.parent.name} {path.stem}"
            if stems[path.stem] > places[path.parent, path.stem]
            else path.stem
        )
        for path in (each.path for each in files)
    ]


def _tidy(name: str) -> str:
    return " ".join(_storable(name).split())[:MAX_NAME_LENGTH]


def _storable(text: str) -> str:
    return without_surrogates(text).replace("\0", "\ufffd")


def _with_plain_line_ends(text: str) -> str:
    return _storable(text).replace("\r\n", "\n").replace("\r", "\n")


def _read_one(
    source: Source, name: str, options: ClassOptions, limits: Limits, on_notice: OnNotice
) -> Iterator[Composition]:
    is_table = source.suffix in DATA_SUFFIXES
    is_binary = source.suffix in BINARY_SUFFIXES
    reading = ReadOptions(encoding=options.encoding, plain="auto" if is_table or is_binary else "document")
    given = (
        re.escape(fold(each))
        for each in (options.text_column, options.name_column)
        if each and not each.isdecimal()
    )
    names = re.compile("|".join([_PUPIL.pattern, _COMPOSITION.pattern, *given]))
    plan = Plan(reading, is_document=not is_table, is_one_of_many=True, header_name=names)
    file = InputFile(source, plan, limits)
    with problems.explaining_failures(source.name):
        if is_table:
            for grid in grid_file(file).grids:
                yield from _rows(grid, options, file)
        else:
            kind = format_of(file)
            if not (text := kind.text(file).whole()).strip():
                raise problems.empty(source.name)
            is_docx = isinstance(kind, Docx)
            yield (
                Composition(name, text, source.name)
                if is_docx
                else Composition(name, _with_plain_line_ends(text))
            )
    pass_on_notices(file, on_notice)


def _rows(grid: Grid, options: ClassOptions, file: InputFile) -> Iterator[Composition]:
    if not (columns := grid.columns):
        file.note(
            Message(
                TableMessage.HIDDEN_SHEET if grid.table.is_hidden else TableMessage.SHEET_LEFT_OUT,
                sheet=grid.table.sheet,
            )
        )
        return
    text_at, name_at = _places(columns, options)
    used = {"text": columns.names[text_at]} | ({} if name_at is None else {"name": columns.names[name_at]})
    for notice in (
        Message(
            ProofreadingMessage.NO_NAME_COLUMN if name_at is None else ProofreadingMessage.COLUMNS, **used
        ),
        *grid.notices,
    ):
        file.note(notice)
    for line, cells in grid.rows():
        row = dict(enumerate(map(cell_text, cells)))
        text, name = row.get(text_at, ""), _tidy("" if name_at is None else row.get(name_at, ""))
        if text.strip():
            yield Composition(name or _tidy(f"{file.source.path.stem} {line}"), _with_plain_line_ends(text))
        elif (other := _tidy(" ".join(row.values()))) and len(file.notices) < MAX_COMPOSITIONS:
            file.note(Message(ProofreadingMessage.NOTHING_WRITTEN, row=line, name=name or other))


def _places(columns: Columns, options: ClassOptions) -> tuple[int, int | None]:
    """The longest texts are the compositions. The usual guess would go by a name such as 评语."""
    places = range(len(columns.header))
    named = [n for n in places if _COMPOSITION.fullmatch(fold(columns.header[n])) and _weight(columns, n)]
    text_at = (
        columns.find(options.text_column)
        if options.text_column
        else max(named or places, key=lambda n: _weight(columns, n))
    )
    if options.name_column:
        return text_at, columns.find(options.name_column)
    others = [n for n in places if n != text_at and columns.values[n]]
    by_header = (n for n in others if _PUPIL.fullmatch(fold(columns.header[n])))
    short = [n for n in others if _are_names(columns.values[n])]
    worded = (n for n in short if not all(map(NUMBER.fullmatch, columns.values[n])))
    return text_at, next(by_header, next(worded, short[0] if short else None))


def _weight(columns: Columns, place: int) -> int:
    return sum(map(text_weight, set(columns.values[place])))


def _are_names(values: list[str]) -> bool:
    return all(map(is_short_phrase, values)) and len(set(values)) > 0.8 * len(values)
