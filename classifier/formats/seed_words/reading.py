"""A file of seed words, in any format."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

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
from classifier.formats.seed_words.lines import (
    CHINESE_SPACE,
    SeedWord,
    as_cell,
    label_of,
    seed_words_in_lines,
    tidy,
    unquoted,
)
from classifier.formats.seed_words.objects import seed_words_in_json
from classifier.formats.seed_words.tables import Note, header_place, seed_words_in_table
from classifier.formats.tables.cells import count_filled
from classifier.formats.tables.rows import Row
from classifier.formats.types.csv_writer import csv_chunks
from classifier.formats.types.delimited import Delimited
from classifier.formats.types.objects.json_rows import Json
from classifier.formats.types.objects.json_values import json_values

# Matches what parts the cells of a line that has no tab. 、 parts only words, so a label never precedes it.
_BETWEEN_CELLS = re.compile(rf"\s?[,，;；|=]\s?|{CHINESE_SPACE.pattern}")


def read_seed_words(
    source: Source,
    *,
    encoding: str | None = None,
    labels: Collection[str] = (),
    limits: Limits = DEFAULT_LIMITS,
    on_notice: OnNotice = lambda notice: None,
) -> list[SeedWord]:
    """Return the file's pairs of label and word, without repeats.

    `labels` are names that the file may use. They show which way round a table without a header is.
    """
    with problems.explaining_failures(source.name):
        file = lone_file(source, Plan(ReadOptions(encoding=encoding), has_texts=False), limits)
        try:
            found = [
                (without_surrogates(label), without_surrogates(word))
                for label, word in _seed_words(file, labels)
            ]
        except InputError as error:
            if "file" in error.message.values:
                raise
            raise InputError(FileMessage.ABOUT_FILE, file=file.name, notice=error.message) from error
    if not found:
        raise problems.empty(file.name)
    if sum(len(word) for _, word in found) > limits.text_characters:
        raise _too_long(file)
    pass_on_notices(file, on_notice)
    return list(dict.fromkeys(found))


def typed_seed_words(
    text: str, *, labels: Collection[str] = (), on_notice: OnNotice = lambda notice: None
) -> list[SeedWord]:
    """Return the pairs in lines such as `口味：好吃、难吃`, or in rows that were pasted from a table."""
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if tidy(line)]
    return list(dict.fromkeys(_in_text(lines, labels, on_notice)))


def as_csv(seed_words: Iterable[SeedWord]) -> bytes:
    rows = [(label, as_cell(word)) for label, word in seed_words]
    return b"".join(csv_chunks([("label", "word"), *rows]))


def _seed_words(file: InputFile, labels: Collection[str]) -> Iterable[SeedWord]:
    file_format = format_of(file)
    if isinstance(file_format, Json):
        return seed_words_in_json(json_values(file.decoded))
    if isinstance(file_format, Delimited):
        lines = file.decoded.filled_head_lines()
        if sum("\t" in line for line in lines) > len(lines) / 2:  # Commas then part the words in a cell.
            options = replace(file.plan.options, separator="\t")
            file = replace(file, plan=replace(file.plan, options=options))
        elif file.source.suffix not in DATA_SUFFIXES or file_format.tables(file)[0].layout.separator == " ":
            return _in_prose(file, file.decoded.lines(), labels)
    elif file_format.is_prose:
        return _in_prose(file, file_format.text(file).lines(), labels)
    found = []
    for table in file_format.tables(file):
        if table.has_data:
            found += _in_table(file, table, labels)
        else:
            file.note(Message(TableMessage.SHEET_LEFT_OUT, sheet=table.sheet))
    return found


def _in_prose(file: InputFile, lines: Iterator[str], labels: Collection[str]) -> list[SeedWord]:
    rows = _filled(file, ((number, [line]) for number, line in enumerate(lines, 1)), trims=False)
    return _in_text([(number, line.rstrip("\r\n")) for number, (line,) in rows], labels, file.note)


def _in_text(lines: list[tuple[int, str]], labels: Collection[str], note: Note) -> list[SeedWord]:
    if not lines:
        return []
    rows = [(number, cells) for number, line in lines if any(cells := _cells(line))]
    has_typed_line = any(label_of(line) and "\t" not in line.strip() for _, line in lines)
    if not rows or (has_typed_line and not _has_header_over_table(rows, lines)):
        return seed_words_in_lines(lines)
    if all(count_filled(cells) == 1 for _, cells in rows):
        rows = _cut_at_spaces(rows, labels)
    return seed_words_in_table(rows, labels, note)


def _has_header_over_table(rows: list[Row], lines: list[tuple[int, str]]) -> bool:
    place = header_place(rows)
    return place is not None and not label_of(dict(lines)[rows[place][0]])


def _cells(line: str) -> list[str]:
    label, *words = line.split("\t") if "\t" in line else _BETWEEN_CELLS.split(tidy(line))
    return [unquoted(tidy(label)), *map(tidy, words)]


def _cut_at_spaces(rows: list[Row], labels: Collection[str]) -> list[Row]:
    """Cut lines such as `taste bland` into cells, unless they may as well be a list of phrases."""
    cut = [(number, "".join(cells).split(" ")) for number, cells in rows]
    firsts = {cells[0] for _, cells in cut}
    are_labels = len(firsts) <= len(cut) / 2 or firsts.issubset(labels)
    return cut if are_labels else rows


def _in_table(file: InputFile, table: Table, labels: Collection[str]) -> list[SeedWord]:
    rows = _filled(file, table.text_rows())
    if table.header:
        rows.insert(0, (0, list(table.header)))
    if not rows:
        return []
    if header_place(rows) is None and _are_typed_lines([cells for _, cells in rows], table.layout.format):
        return seed_words_in_lines((line, ",".join(filter(None, cells))) for line, cells in rows)
    return seed_words_in_table(rows, labels, file.note)


def _are_typed_lines(table: list[list[str]], format_name: str) -> bool:
    """Say whether a table's rows are lines such as `口味：好吃,难吃`, perhaps cut into cells at commas."""
    if all(count_filled(cells) == 1 for cells in table):
        return bool(label_of(table[0][0]))
    labels = [label for first, *_ in table if (label := label_of(first)) and label != first]
    # A label may have a colon of its own, as `event:meeting` has. What precedes that is then common to many.
    return format_name == "csv" and len(set(labels)) == len(labels) > len(table) / 2


def _filled(file: InputFile, rows: Iterable[Row], *, trims: bool = True) -> list[Row]:
    """Return the rows that are not empty. Refuse a file that is far too long for a word list."""
    filled = []
    size = 0
    for line, cells in rows:
        if tidy("".join(cells)):
            filled.append((line, [cell.strip() for cell in cells] if trims else cells))
            size += sum(map(len, cells)) + len(cells)
        if size > 2 * file.limits.text_characters:
            raise _too_long(file)
    return filled


def _too_long(file: InputFile) -> InputError:
    limit = f"{file.limits.text_characters:,}"
    return InputError(FileMessage.WORD_LIST_TOO_LONG, file=file.name, limit=limit)
