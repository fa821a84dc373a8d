"""A word list: one entry a line, or one column of a table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, takewhile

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
from classifier.formats.tables.cells import cell_at
from classifier.formats.tables.column_names import BOOKKEEPING, fold
from classifier.formats.tables.columns import Columns
from classifier.formats.tables.header import SEARCHED_ROWS, count_title_rows
from classifier.formats.tables.numbers import holds_only_numbers, looks_numeric
from classifier.formats.tables.table import take_sample, trimmed
from classifier.formats.tables.word_lines import (
    have_figures,
    have_many_words,
    have_several_words,
    is_run_of_words,
    split_words,
    word_alone,
)

# Matches the folded name of a column of words, such as stopwords, term or 关键词.
_WORD_NAME = re.compile(
    r"(stop|key)?[ _]?words?|terms?|tokens?|(停用|[关關][键鍵])[词詞字]|[词詞][语語汇彙条條]|[单單][词詞]"
)
# These name a column of words too, but alone on a line each could be an entry.
_SHORT_NAMES = {"词", "詞", "字", "虚词", "虛詞", "text", "feature"}
# Matches a line that is a table's row: it has a separator after a cell, as 的,12 has, or is quoted.
_TABLE_ROW = re.compile(r'.[,;\t]|^".*"$')
_JUDGED_LINES = 1_000


def read_words(
    source: Source,
    *,
    encoding: str | None = None,
    column: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    on_notice: OnNotice = lambda notice: None,
) -> list[str]:
    """Return the entries in the file's order, trimmed and without blanks or repeats.

    `column` is a name, or a number from 1.
    """
    words: dict[str, None] = {}
    size = 0
    options = ReadOptions(encoding=encoding, text_column=column, plain="lines")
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
    file_format = format_of(file)
    options = file.plan.options
    if file_format.is_prose and not options.text_column:
        is_named_as_table = file.source.suffix in DATA_SUFFIXES
        if not is_named_as_table or _is_bare_list(file) or _is_run_of_words(file):
            return _words_in_lines(file, file_format.text(file).lines())
    file = replace(file, plan=Plan(replace(options, plain="auto"), has_texts=False))
    tables = format_of(file).tables(file)
    for table in tables:
        if not table.has_data:
            file.note(Message(TableMessage.SHEET_LEFT_OUT, sheet=table.sheet))
    return chain.from_iterable(_word_column(file, table) for table in tables if table.has_data)


def _words_in_lines(file: InputFile, lines: Iterator[str]) -> Iterator[str]:
    """Return each line as an entry, unless the first lines show frequencies, tags or several words."""
    filled = (line.lstrip("\ufeff").strip() for line in lines if line.strip())
    head = list(islice(filled, _JUDGED_LINES))
    # A header may have a title above it.
    top = takewhile(lambda line: word_alone(line) == line, head[:2])
    header_end = next((number for number, line in enumerate(top, 1) if _names_columns(line)), 0)
    body = head[header_end:]
    if have_figures(body):
        example = next(line for line in body if word_alone(line) != line)
        file.note(
            Message(TableMessage.WORDS_WITHOUT_FIGURES, line=example[:60], word=word_alone(example)[:60])
        )
        return map(word_alone, chain(body, filled))
    if have_several_words(head):
        file.note(Message(TableMessage.WORDS_SPLIT))
        return chain.from_iterable(map(split_words, chain(head, filled)))
    return _with_runs_split(file, chain(head, filled))


def _with_runs_split(file: InputFile, lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if is_run_of_words(line):
            file.note(Message(TableMessage.WORDS_SPLIT))
            yield from split_words(line)
        else:
            yield line


def _names_columns(line: str) -> bool:
    """Say whether a line is a header, such as `词语 词频`."""
    names = re.split(r"[\s,;]+", fold(line))
    has_word_name = any(_WORD_NAME.fullmatch(name) or name in _SHORT_NAMES for name in names)
    return len(names) > 1 and has_word_name and word_alone(line) == line


def _is_run_of_words(file: InputFile) -> bool:
    """Say whether a .csv file is words with commas between them, and so has no columns."""
    lines = file.decoded.filled_head_lines()
    if file.source.suffix != ".csv" or not lines or _names_columns(lines[0]):
        return False
    has_cells = any(re.search(r'[\d"]', line) for line in lines)
    widths = {line.count(",") + 1 for line in lines}
    # A few columns of even width may be words with their glosses.
    is_unlike_table = len(lines) == 1 or min(widths) > 4 or (len(widths) > 1 and have_many_words(lines))
    return is_unlike_table and not has_cells and have_several_words(lines)


def _is_bare_list(file: InputFile) -> bool:
    """Say whether a .csv or .tsv file is only a list, whose entries may be a comma or a quotation mark."""
    lines = file.decoded.filled_head_lines()
    table_rows = sum(1 for line in lines if _TABLE_ROW.search(line))
    is_plain = table_rows < max(len(lines), 1) / 2
    has_header = bool(lines and _WORD_NAME.fullmatch(fold(lines[0])))
    return file.source.suffix in (".csv", ".tsv") and is_plain and not has_header


def _word_column(file: InputFile, table: Table) -> Iterator[str]:
    """Return the cells of the column that the user chose, or else of the likeliest to hold words."""
    wanted = file.plan.options.text_column
    rows = table.text_rows()
    sample = take_sample(rows)
    cells = trimmed(sample)
    header, first = (table.header, 0) if table.header is not None else _header(cells, wanted)
    columns = Columns(file.name, header, cells[first:], width=max(map(len, [header, *cells])))
    filled = [place for place, values in enumerate(columns.values) if values]
    if not filled:
        raise problems.empty(file.name)

    if len(cells) == 1 and len(filled) > 2 and not (header or wanted or any(map(looks_numeric, cells[0]))):
        file.note(Message(TableMessage.WORDS_IN_A_ROW))
        return iter(cells[0])

    def likelihood(place: int) -> tuple[bool, bool]:
        name = fold(columns.header[place])
        is_named_for_words = bool(_WORD_NAME.fullmatch(name)) or name in _SHORT_NAMES
        is_unlikely = bool(BOOKKEEPING.fullmatch(name)) or all(map(looks_numeric, columns.values[place]))
        return is_named_for_words, not is_unlikely

    place = columns.find(wanted) if wanted else max(filled, key=likelihood)
    if header or len(filled) > 1:
        file.note(Message(TableMessage.WORD_COLUMN, column=columns.names[place]))
    return (cell_at(row, place) for _, row in chain(sample[first:], rows))


def _header(rows: list[list[str]], wanted: str | None) -> tuple[list[str], int]:
    """Return the header, which is empty if there is none, and the place of the first row of words."""
    first = count_title_rows(rows) if rows else 0
    for place, row in enumerate(rows[: min(first + 3, SEARCHED_ROWS)]):
        names = [fold(cell) for cell in row if cell]
        is_wide = len(names) > 1
        is_top = place == first or (is_wide and place > first)
        has_wanted_name = wanted and not wanted.isdecimal() and fold(wanted) in names
        if has_wanted_name or (is_top and any(map(_WORD_NAME.fullmatch, names))):
            return row, place + 1
        has_short_name = not _SHORT_NAMES.isdisjoint(names)
        if place == first and is_wide and (has_short_name or _heads_numbers(row, rows[place + 1 :])):
            return row, place + 1
    return [], first


def _heads_numbers(row: list[str], below: list[list[str]]) -> bool:
    """Say whether the row has a word with nothing but numbers under it."""
    worded = [column for column, name in enumerate(row) if name and not looks_numeric(name)]
    return bool(below) and any(holds_only_numbers(below, column) for column in worded)
