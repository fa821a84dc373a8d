"""Which row of a table, if any, names its columns."""

import re
from collections import Counter
from itertools import zip_longest

from classifier.formats.options import NO_COLUMN, ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.tables.cells import cell_at, count_filled
from classifier.formats.tables.column_names import (
    ADDED_COLUMN,
    BOOKKEEPING,
    fold,
    is_short_phrase,
    parallel_pair,
    role_of,
    text_weight,
)
from classifier.formats.tables.numbers import holds_only_numbers, looks_numeric

SEARCHED_ROWS = 20
# Matches a name that a program gives to an unnamed column, such as V1, column_2 or 列3.
PLACEHOLDER = re.compile(r"(?i)(v|x|col|column|field|列|字段)[ _]?\d+")


def find_header(rows: list[list[str]], plan: Plan) -> int | None:
    """Return the header's place in `rows`, which are trimmed and not empty, or None if it has none."""
    if plan.options.header is False:
        return None
    if plan.header_name:
        place = _row_with_name(rows, plan.header_name)
        if place is not None:
            return place
    first = count_title_rows(rows)
    named = find_named_header(rows, plan.options)
    # Among values, a later row such as `cat, book` is data, although both words can name columns.
    if named is not None and (plan.has_texts or named == first):
        return named
    numbered = _row_over_numbers(rows)
    if numbered is not None:
        return numbered
    is_sure = plan.options.header or plan.label_from == "header"
    return first if is_sure or _stands_apart(rows[first], rows[first + 1 :], plan) else None


def find_named_header(rows: list[list[str]], options: ReadOptions) -> int | None:
    """Return the place of the first row with the most names that are known, or that the user gave."""
    given = {fold(name): role for role, name in options.columns.items() if not name.isdecimal()}
    given.pop(NO_COLUMN, None)
    scores = [_score(rows, place, given) for place in range(min(len(rows), SEARCHED_ROWS))]
    return scores.index(max(scores)) if any(scores) else None


def _row_with_name(rows: list[list[str]], name: re.Pattern[str]) -> int | None:
    """Return the place of the first row of short names that has this one, and is not a title."""
    for place, row in enumerate(rows[:SEARCHED_ROWS]):
        is_title = count_filled(row) == 1 and any(count_filled(other) > 1 for other in rows[place:])
        has_name = any(name.fullmatch(fold(cell)) for cell in row)
        if has_name and not is_title and all(map(is_short_phrase, row)):
            return place
    return None


def _row_over_numbers(rows: list[list[str]]) -> int | None:
    """Return the place of a row of short names in which one such as 编号 has only numbers under it."""
    for place, row in enumerate(rows[:SEARCHED_ROWS]):
        below = rows[place + 1 : place + 6]
        if below and count_filled(row) > 1 and all(map(is_short_phrase, row)):
            id_columns = (column for column, name in enumerate(row) if BOOKKEEPING.fullmatch(fold(name)))
            if any(holds_only_numbers(below, column) for column in id_columns):
                return place
    return None


def count_title_rows(rows: list[list[str]]) -> int:
    """Return how many rows of one cell stand above a table whose rows have more."""
    first = next((place for place, row in enumerate(rows[:SEARCHED_ROWS]) if count_filled(row) > 1), 0)
    are_titles = all(len(row) == 1 or is_short_phrase("".join(row)) for row in rows[:first])
    is_table = count_wide_rows(rows) >= max(first, 0.8 * (len(rows) - first))
    return first if are_titles and is_table else 0


def count_wide_rows(rows: list[list[str]]) -> int:
    """Return how many rows have more than one cell filled."""
    return sum(count_filled(row) > 1 for row in rows)


def _score(rows: list[list[str]], place: int, given: dict[str, str]) -> int:
    """Return how much a row looks like the header. A name that the user gave counts twice."""
    row = rows[place]
    given_roles = {given[name] for name in map(fold, row) if name in given} if given else set()
    known_roles = _known_roles(row)
    if len(row) > 1 and parallel_pair(row) and all(map(is_short_phrase, row)):
        known_roles |= {"text", "label"}
    if len(row) > 1 and any(map(ADDED_COLUMN.fullmatch, row)):  # Wenbai wrote this row as a header.
        known_roles |= {"text", "label"}
    if given_roles or (len(known_roles) > 1 and known_roles & {"text", "label"}):
        return 2 * len(given_roles) + len(known_roles)
    heads_lone_column = place == 0 and all(count_filled(other) == 1 for other in rows)  # as 顾客留言 may
    for column, cell in enumerate(row):
        known = role_of(cell, loosely=heads_lone_column)
        if known and _heads_column(rows, place, column, known.role):
            return 1
    return 0


def _known_roles(row: list[str]) -> set[str]:
    names = (role_of(cell, loosely=True) for cell in row)
    return {known.role for known in names if known}


def _heads_column(rows: list[list[str]], place: int, column: int, role: str) -> bool:
    """Say whether a lone known name heads its column. It may be a text "内容", or a class "review"."""
    row = rows[place]
    below = rows[place + 1 :]
    if role not in ("text", "label") or not all(map(is_short_phrase, row)):
        return False
    is_also_a_value = any(cell_at(other, column) == row[column] and other != row for other in below)
    if is_also_a_value:
        return False
    if role == "text" and below and all(is_short_phrase(cell_at(other, column)) for other in below):
        # A number has no weight, so "0" stands for a missing cell.
        weights = [sum(map(text_weight, set(cells))) for cells in zip_longest(row, *below, fillvalue="0")]
        if weights[column] < max(weights) / 2:
            return False
    is_title = role != "text" and count_filled(row) == 1 and count_wide_rows(below) > len(below) / 2
    return not is_title and all(count_filled(above) < count_filled(row) for above in rows[:place])


def _stands_apart(row: list[str], below: list[list[str]], plan: Plan) -> bool:
    """Say whether a row of unknown names, such as `v1,v2`, is unlike the rows below it.

    A short text under a rare label looks much like a header, so a table of texts needs more proof.
    """
    names = [cell for cell in row if cell]
    if all(map(PLACEHOLDER.fullmatch, names)):
        return True
    if plan.has_texts and (len(below) < 2 or len(names) < 2 or not all(map(is_short_phrase, row))):
        return False
    if plan.has_texts and names == [str(number) for number in range(len(names))]:
        return True  # how pandas heads unnamed columns
    alike_count = 0  # of the row's cells that are like the values under them
    has_odd_label = False  # whether a cell is none of the repeating values under it
    has_short_name = False  # whether a cell is under half as long as the values under it
    for column, name in enumerate(map(fold, row)):
        values = Counter(fold(other[column]) for other in below if cell_at(other, column))
        if not name or not values:
            continue
        are_numbers = all(map(looks_numeric, values))
        if are_numbers and not looks_numeric(name):
            return True
        if are_numbers or name in values:
            if plan.has_texts:
                return False
            alike_count += 1
        fewest_to_repeat = 2 * len(values) if len(values) > 1 else 10
        mean_length = sum(map(len, values)) / len(values)
        has_odd_label = has_odd_label or values.total() >= fewest_to_repeat
        has_short_name = has_short_name or len(name) < mean_length / 2
    if plan.has_texts:
        return has_odd_label and has_short_name
    return alike_count <= len(row) / 2
