"""A word list: one entry a line, or one column of a table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from classifier.common.errors import InputError
from classifier.common.limits import DEFAULT_LIMITS, Limits
from classifier.common.messages import FileMessage, Message, TableMessage
from classifier.common.surrogates import without_surrogates
from classifier.formats import problems
from classifier.formats.base import InputFile, Table
from classifier.formats.documents import OnNotice, lone_file, pass_on_notices
from classifier.formats.files.sources import Source
from classifier.formats.options import ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.registry import DATA_SUFFIXES, format_of
from classifier.formats.tables.column_names import BOOKKEEPING, fold
from classifier.formats.tables.columns import Columns
from classifier.formats.tables.header import SEARCHED_ROWS, count_title_rows
from classifier.formats.tables.numbers import looks_numeric
from classifier.formats.tables.table import take_sample, trimmed

_WORD_NAME = re.compile(
    r"(stop|key)?[ _]?words?|terms?|tokens?|(停用|[关關][键鍵])[词詞字]|[词詞][语語汇彙条條]|[单單][词詞]"
)
_SHORT_NAMES = {
    "词",
    "詞",
    "字",
    "虚词",
    "虛詞",
    "text",
    "feature",
}  # Alone on a line, each could be an entry.


def read_words(
    source: Source,
    *,
    encoding: str | None = None,
    column: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    on_notice: OnNotice = lambda notice: None,
) -> list[str]:
    """Trimmed, without blanks or repeats, in the file's order. `column` is a name or a number from 1."""
    words: dict[str, None] = {}
    size, options = 0, ReadOptions(encoding=encoding, text_column=column, plain="lines")
    with problems.explaining_failures(source.name):
        file = lone_file(source, Plan(options), limits)
        for entry in _entries(file):
            word = entry.lstrip("\ufeff").strip()  # joined lists keep each one's byte-order mark
            if word and word not in words:
                words[without_surrogates(word)] = None
                size += len(word)
            if size > limits.text_characters:
                raise InputError(
                    FileMessage.WORD_LIST_TOO_LONG, file=source.name, limit=f"{limits.text_characters:,}"
                )
    pass_on_notices(file, on_notice)
    return list(words)


def _entries(file: InputFile) -> Iterator[str]:
    kind, options, suffix = format_of(file), file.plan.options, file.source.suffix
    if kind.is_prose and not (options.text_column or (suffix in DATA_SUFFIXES and not _is_one_column(file))):
        return kind.text(file).lines()
    file = replace(file, plan=Plan(replace(options, plain="auto"), has_texts=False))
    tables = format_of(file).tables(file)
    for table in (table for table in tables if not table.has_data):
        file.note(Message(TableMessage.SHEET_LEFT_OUT, sheet=table.sheet))
    return chain.from_iterable(_column(file, table) for table in tables if table.has_data)


def _is_one_column(file: InputFile) -> bool:
    """A list of stopwords has a bare comma and a bare quotation mark, even when it is named .csv."""
    lines = [line.strip() for line in file.decoded.head_lines if line.strip()]
    is_plain = 2 * sum(bool(re.search(r'.[,;\t]|^".*"$', line)) for line in lines) < max(len(lines), 1)
    return (
        file.source.suffix in (".csv", ".tsv")
        and is_plain
        and not (lines and _WORD_NAME.fullmatch(fold(lines[0])))
    )


def _column(file: InputFile, table: Table) -> Iterator[str]:
    rows, wanted = table.text_rows(), file.plan.options.text_column
    sample = take_sample(rows)
    cells = trimmed(sample)
    header, first = (table.header, 0) if table.header is not None else _header(cells, wanted)
    columns = Columns(file.name, header, cells[first:], max(map(len, [header, *cells])))
    filled = [place for place, values in enumerate(columns.values) if values]
    if not filled:
        raise problems.empty(file.name)

    def rank(place: int) -> tuple[bool, bool]:
        name = fold(columns.header[place])
        is_unlikely = bool(BOOKKEEPING.fullmatch(name)) or all(map(looks_numeric, columns.values[place]))
        return not (_WORD_NAME.fullmatch(name) or name in _SHORT_NAMES), is_unlikely

    place = columns.find(wanted) if wanted else min(filled, key=rank)
    if header or len(filled) > 1:
        file.note(Message(TableMessage.WORD_COLUMN, column=columns.names[place]))
    return ("".join(row[place : place + 1]) for _, row in chain(sample[first:], rows))


def _header(rows: list[list[str]], wanted: str | None) -> tuple[list[str], int]:
    """It is empty if there is none. With it comes the place of the first row of words."""
    first = count_title_rows(rows) if rows else 0
    for place, row in enumerate(rows[: min(first + 3, SEARCHED_ROWS)]):
        names, is_wide = [fold(cell) for cell in row if cell], len(row) - row.count("") > 1
        is_wanted = wanted and not wanted.isdecimal() and fold(wanted) in names
        is_top = place == first or (is_wide and place > first)
        if is_wanted or (is_top and any(map(_WORD_NAME.fullmatch, names))):
            return row, place + 1
        if (
            place == first
            and is_wide
            and (_SHORT_NAMES.intersection(names) or _heads_numbers(row, rows[place + 1 :]))
        ):
            return row, place + 1
    return [], first


def _heads_numbers(row: list[str], below: list[list[str]]) -> bool:
    return bool(below) and any(
        name and not looks_numeric(name) and all(looks_numeric("".join(each[n : n + 1])) for each in below)
        for n, name in enumerate(row)
    )
