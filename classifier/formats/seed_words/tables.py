"""Seed words in a table, which has a label in each row, or else a column for each class."""

import re
from collections.abc import Callable, Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

from classifier.common.errors import InputError
from classifier.common.messages import Message, SeedWordMessage
from classifier.formats.seed_words.lines import (
    COLONS,
    QUOTED_LENGTH,
    SeedWord,
    tidy,
    unclear_phrase,
    without_label,
    words_of,
)
from classifier.formats.tables.cells import cell_at, count_filled
from classifier.formats.tables.column_names import fold, role_of
from classifier.formats.tables.header import SEARCHED_ROWS, count_title_rows
from classifier.formats.tables.numbers import looks_numeric
from classifier.formats.tables.rows import Row

# These match the folded names that are surely a header's. 情感 and 名词 may be a class and a word.
_SURE_LABEL_NAME = re.compile(r"(labels?|class|category)([ _]name)?|(标签|標籤|类别|類別|分类|分類)(名称?)?")
_SURE_WORD_NAME = re.compile(r"(seed|key)[ _-]?words?|(种子|種子|[关關][键鍵])[词詞字]")
_OTHER_LABEL_NAME = re.compile(r"aspect|intent|event|name|方面|维度|維度|意图|意圖|.*(类型|類型)|[类類]名?")
# Matches the folded name of a column of words, such as word 2, terms or 触发词, but not the class 诗词.
_WORD_NAME = re.compile(
    r"((.*[ _-]|seed|key)?(words?|terms?|seeds?|phrases?)|text|短[语語]|[关關][键鍵]字"
    r"|(种子|種子|[关關][键鍵]|[触觸][发發]|特[征徵]|情感|主[题題]|提示|示例|[单單])?[词詞][语語汇彙条條表组組]?)"
    r"(列表)?[ _]?\d*"
)
# Matches a remark in brackets at the end of a name, as in "种子词(用逗号分隔)".
_REMARK = re.compile(r"\s*\(.*\)$")

Note = Callable[[Message], object]


class Header(NamedTuple):
    """Says which columns a header row names."""

    label_column: int
    other_columns: list[int]  # those that hold neither labels nor words


def header_of(cells: list[str]) -> Header | None:
    """Return what the cells say, if they are a header such as `label, word` or `关键词, 类别`."""
    names = [_REMARK.sub("", fold(cell[:100])).strip(f"#*{COLONS} ") for cell in cells]
    named = [column for column, name in enumerate(names) if name]
    words = [column for column in named if _WORD_NAME.fullmatch(names[column])]
    sure_labels = [column for column in named if _SURE_LABEL_NAME.fullmatch(names[column])]
    labels = sure_labels or [column for column in named if _may_name_labels(names[column])]
    if len(named) == 2 and sure_labels and not words:
        words = [column for column in named if column != labels[0]]
    if len(named) == 2 and not labels and any(map(_SURE_WORD_NAME.fullmatch, names)):
        labels = [column for column in named if column not in words]
    if not labels or not words:
        return None
    # Words may run on under no name, but an unnamed column before them is an index.
    others = [column for column in range(len(names)) if column in named or column < words[0]]
    return Header(labels[0], [column for column in others if column != labels[0] and column not in words])


def _may_name_labels(name: str) -> bool:
    known = role_of(name, loosely=True)
    return bool((known and known.role == "label") or _OTHER_LABEL_NAME.fullmatch(name))


def header_place(rows: list[Row]) -> int | None:
    """Return the place of the header. Only rows that are titles may stand above it."""
    for place, (_, cells) in enumerate(rows[:SEARCHED_ROWS]):
        if header_of(cells):
            is_surely_header = any(_SURE_LABEL_NAME.fullmatch(fold(cell)) for cell in cells)
            is_top = all(count_filled(above) == 1 for _, above in rows[:place])
            return place if is_top or (is_surely_header and place < 4) else None
    return None


def seed_words_in_table(rows: list[Row], known_labels: Collection[str], note: Note) -> list[SeedWord]:
    """Return the seed words in rows that are trimmed and not empty.

    Without a header, `known_labels` show where the labels are, and failing that the table's shape does.
    """
    place = header_place(rows)
    titles = count_title_rows([cells for _, cells in rows]) if place is None else place
    for line, cells in rows[:titles]:
        note(Message(SeedWordMessage.TITLE_LEFT_OUT, line=line, text=tidy(" ".join(cells))[:QUOTED_LENGTH]))
    if place is not None:
        return _under_header(rows[place:], note)
    rows = _without_idle_columns(rows[titles:], note)
    table = [cells for _, cells in rows]
    if all(count_filled(cells) < 2 for cells in table):
        raise InputError(SeedWordMessage.NO_LABELS)
    known = set(map(fold, known_labels))
    if _has_labels_second(table, known):
        note(Message(SeedWordMessage.LABELS_COME_SECOND, labels=_listed(_column(table, 1))))
        return _by_row([(line, [cell_at(cells, 1), cells[0]]) for line, cells in rows], note)
    if all(looks_numeric(cell) for cells in table for cell in cells[1:] if cell):
        raise InputError(SeedWordMessage.NO_LABELS)  # These are words with their frequencies.
    if _has_class_in_each_column(table, known, note):
        return _by_column(rows, note)
    if sum(not any(cells[1:]) and not _count_labels(cells[:1], known) for cells in table) >= len(table) / 2:
        raise InputError(SeedWordMessage.NO_LABELS)  # This is a plain list, with two words in some rows.
    return _by_row([(line, [_label(cells[0]), *cells[1:]]) for line, cells in rows], note)


def _under_header(rows: list[Row], note: Note) -> list[SeedWord]:
    (_, names), *body = rows
    header = header_of(names)
    assert header
    for column in header.other_columns:
        if any(cell_at(cells, column) for _, cells in body):
            note(Message(SeedWordMessage.COLUMN_LEFT_OUT, column=names[column] or column + 1))
    unread = {header.label_column, *header.other_columns}
    labelled = []
    for line, cells in body:
        words = [cell for column, cell in enumerate(cells) if column not in unread]
        is_rule = all(set(cell) <= set("-:") for cell in cells) and "---" in "".join(cells)  # Markdown's
        if cells != names and not is_rule:
            labelled.append((line, [cell_at(cells, header.label_column), *words]))
    return _by_row(labelled, note)


def _without_idle_columns(rows: list[Row], note: Note) -> list[Row]:
    """Return the rows without a margin of empty columns, a column that numbers them, or one of remarks."""
    margin = min(next(column for column, cell in enumerate(cells) if cell) for _, cells in rows)
    table = [cells[margin:] for _, cells in rows]
    idle = set()
    if min(map(len, table)) > 2 and len(table) > 1:
        if all(map(looks_numeric, _column(table, 0))) and _repeats(table, 1) and not _repeats(table, 0):
            idle.add(0)
        width = min(map(len, table))
        idle.update(column for column in range(2, width) if _is_about_words(table, column))
    for column in sorted(idle):
        if _column(table, column):
            note(Message(SeedWordMessage.COLUMN_LEFT_OUT, column=margin + column + 1))
    return [
        (line, [cell for column, cell in enumerate(cells) if column not in idle] or [""])
        for (line, _), cells in zip(rows, table, strict=True)
    ]


def _is_about_words(table: list[list[str]], column: int) -> bool:
    """Say whether a column holds weights, or says the same of every word."""
    cells = _column(table, column)
    is_constant = len(cells) == len(table) > 2 and len(set(cells)) == 1
    return is_constant or all(map(looks_numeric, cells))


def _column(table: list[list[str]], column: int) -> list[str]:
    return [cell for cells in table if (cell := cell_at(cells, column))]


def _repeats(table: list[list[str]], column: int) -> bool:
    cells = _column(table, column)
    return len(set(cells)) < len(cells)


def _label(cell: str) -> str:
    return tidy(cell.rstrip(COLONS))


def _listed(cells: Iterable[str]) -> str:
    distinct = [_label(cell)[:QUOTED_LENGTH] for cell in dict.fromkeys(cells) if cell]
    return ", ".join(distinct[:5]) + ("…" if len(distinct) > 5 else "")


def _count_labels(cells: Iterable[str], known: set[str]) -> int:
    """Return how many of the cells are known as labels, or are marked as labels by a colon."""
    return sum(cell.endswith(tuple(COLONS)) or fold(cell) in known for cell in cells if cell)


def _has_labels_second(table: list[list[str]], known: set[str]) -> bool:
    if any(any(cells[2:]) for cells in table):
        return False
    first, second = _column(table, 0), _column(table, 1)
    known_first, known_second = _count_labels(first, known), _count_labels(second, known)
    if known_first or known_second:
        return known_second > known_first and known_second > len(second) / 2
    # A label stands in many rows, and a word in one or two.
    return len(set(second)) < len(set(first)) and len(set(second)) <= 0.75 * len(second)


def _has_class_in_each_column(table: list[list[str]], known: set[str], note: Note) -> bool:
    """Say whether the labels are in the first row. Raise InputError if they may as well be in a column."""
    top, *below = table
    width = count_filled(top)
    in_row, in_column = _count_labels(top[1:], known), _count_labels(_column(below, 0), known)
    if in_row != in_column and below:
        return in_row > in_column
    has_unheaded_words = any(
        cell and not cell_at(top, place) for cells in below for place, cell in enumerate(cells)
    )
    has_several_words = any(len(words_of(cell)) > 1 for cell in top[1:])
    # A class's words run down its column without a gap.
    has_gaps = any(
        cell and not cell_at(upper, place)
        for upper, lower in pairwise(table)
        for place, cell in enumerate(lower)
    )
    if has_unheaded_words or has_several_words or has_gaps or _repeats(table, 0):
        return False
    if not below and _count_labels(top[:1], known):
        return False
    if width == 2 and all(count_filled(cells) == 2 for cells in below):
        if below:
            note(Message(SeedWordMessage.READ_BY_ROW, label=top[0], word=top[1]))
        return False
    # A label's words run along its row without a gap.
    if width > 2 and any("" in cells[1 : count_filled(cells)] for cells in below):
        return True
    if not below:
        raise InputError(SeedWordMessage.NO_LABELS)
    raise InputError(SeedWordMessage.ROWS_OR_COLUMNS, column=_listed(_column(table, 0)), row=_listed(top))


def _by_column(rows: list[Row], note: Note) -> list[SeedWord]:
    (_, top), *body = rows
    note(Message(SeedWordMessage.READ_BY_COLUMN, labels=_listed(top)))
    by_column: list[list[str]] = [[] for _ in top]
    for line, cells in body:
        for column, cell in enumerate(cells):
            if cell and not cell_at(top, column):
                raise without_label(line, cell)
            if cell:
                by_column[column].append(cell)
    return _by_row([(0, [_label(label), *cells]) for label, cells in zip(top, by_column, strict=True)], note)


def _by_row(rows: list[Row], note: Note) -> list[SeedWord]:
    """Return the seed words in rows that open with a label. An empty label is the one above, as if merged."""
    cells_by_label: dict[str, list[str]] = {}
    label = ""
    for line, (first, *rest) in rows:
        label = tidy(first) or label
        if label:
            cells_by_label.setdefault(label, []).extend(filter(None, rest))
        elif any(rest):
            raise without_label(line, " ".join(rest))
    for label, cells in cells_by_label.items():
        if not cells:
            note(Message(SeedWordMessage.LABEL_WITHOUT_WORDS, label=label[:QUOTED_LENGTH]))
    has_one_cell_each = all(len(cells) < 2 for cells in cells_by_label.values())
    if has_one_cell_each and (phrase := unclear_phrase(map("".join, cells_by_label.values()))):
        note(Message(SeedWordMessage.READ_AS_PHRASE, text=phrase[:QUOTED_LENGTH]))
    return [
        (label, word) for label, cells in cells_by_label.items() for cell in cells for word in words_of(cell)
    ]
