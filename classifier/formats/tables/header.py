"""Which row of a table, if any, names its columns."""

import re
from collections import Counter
from itertools import zip_longest

from classifier.formats.options import NO_COLUMN, ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.tables.column_names import (
    BOOKKEEPING,
    fold,
    is_short_phrase,
    parallel_pair,
    role_of,
    text_weight,
)
from classifier.formats.tables.numbers import looks_numeric

SEARCHED_ROWS = 20
PLACEHOLDER = re.compile(r"(?i)(v|x|col|column|field|列|字段)[ _]?\d+")


def find_header(rows: list[list[str]], plan: Plan) -> int | None:
    """The header's place in `rows`, which are trimmed and not empty."""
    if plan.options.header is False:
        return None
    for place, row in enumerate(rows[:SEARCHED_ROWS] if plan.header_name else ()):
        is_title = _filled(row) == 1 and any(_filled(other) > 1 for other in rows[place:])
        is_named = any(plan.header_name and plan.header_name.fullmatch(fold(cell)) for cell in row)
        if is_named and not is_title and all(map(is_short_phrase, row)):
            return place
    first, named = count_title_rows(rows), find_named_header(rows, plan.options)
    # Among values, a later row such as `cat, book` is data, although both words can name columns.
    if named is not None and (plan.has_texts or named == first):
        return named
    if (numbered := _row_over_numbers(rows)) is not None:
        return numbered
    is_sure = plan.options.header or plan.label_from == "header"
    return first if is_sure or _stands_apart(rows[first], rows[first + 1 :], plan) else None


def find_named_header(rows: list[list[str]], options: ReadOptions) -> int | None:
    """The first row with the most names that are known, or that the user gave."""
    given = {fold(name): role for role, name in options.columns.items() if not name.isdecimal()}
    given.pop(NO_COLUMN, None)
    scores = [_score(rows, place, given) for place in range(min(len(rows), SEARCHED_ROWS))]
    return scores.index(max(scores)) if any(scores) else None


def _row_over_numbers(rows: list[list[str]]) -> int | None:
    """A row of short names, one of which is such as 编号, and has only numbers under it."""
    for place, row in enumerate(rows[:SEARCHED_ROWS]):
        below = rows[place + 1 : place + 6]
        if below and _filled(row) > 1 and all(map(is_short_phrase, row)):
            ids = (column for column, name in enumerate(row) if BOOKKEEPING.fullmatch(fold(name)))
            if any(all(looks_numeric("".join(each[n : n + 1])) for each in below) for n in ids):
                return place
    return None


def count_title_rows(rows: list[list[str]]) -> int:
    """How many rows of one cell stand above a table whose rows have more."""
    first = next((place for place, row in enumerate(rows[:SEARCHED_ROWS]) if _filled(row) > 1), 0)
    are_titles = all(len(row) == 1 or is_short_phrase("".join(row)) for row in rows[:first])
    is_table = sum(_filled(row) > 1 for row in rows) >= max(first, 0.8 * (len(rows) - first))
    return first if are_titles and is_table else 0


def _score(rows: list[list[str]], place: int, given: dict[str, str]) -> int:
    row = rows[place]
    roles = {given[name] for cell in row if given and (name := fold(cell)) in given}
    is_lone = place == 0 and all(_filled(other) == 1 for other in rows)  # as 顾客留言 over one column
    exact = {column: found[0] for column, cell in enumerate(row) if (found := role_of(cell, loosely=is_lone))}
    loose = {found[0] for cell in row if (found := role_of(cell, loosely=True))}
    if len(row) > 1 and parallel_pair(row) and all(map(is_short_phrase, row)):
        loose |= {"text", "label"}
    if roles or (len(loose) > 1 and loose & {"text", "label"}):
        return 2 * len(roles) + len(loose)
    return int(any(_heads_column(rows, place, column, role) for column, role in exact.items()))


def _heads_column(rows: list[list[str]], place: int, column: int, role: str) -> bool:
    """One known name may be data: a text that reads "内容", or a class called "review"."""
    row, above, below = rows[place], rows[:place], rows[place + 1 :]
    if role not in ("text", "label") or not all(map(is_short_phrase, row)):
        return False
    if any(other[column : column + 1] == [row[column]] and other != row for other in below):
        return False
    if role == "text" and below and all(is_short_phrase("".join(r[column : column + 1])) for r in below):
        weights = [sum(map(text_weight, set(cells))) for cells in zip_longest(row, *below, fillvalue="0")]
        if 2 * weights[column] < max(weights):
            return False
    is_title = (
        role != "text" and _filled(row) == 1 and 2 * sum(_filled(other) > 1 for other in below) > len(below)
    )
    return not is_title and all(_filled(other) < _filled(row) for other in above)


def _stands_apart(row: list[str], below: list[list[str]], plan: Plan) -> bool:
    """Whether a row of unknown names, such as `v1,v2`, is unlike the rows below it.

    A short text under a rare label looks much like a header, so a table of texts needs more proof.
    """
    if all(PLACEHOLDER.fullmatch(cell) for cell in row if cell):
        return True
    if plan.has_texts and (len(below) < 2 or _filled(row) < 2 or not all(map(is_short_phrase, row))):
        return False
    if plan.has_texts and [cell for cell in row if cell] == [str(number) for number in range(_filled(row))]:
        return True  # how pandas heads unnamed columns
    alike, has_odd_label, is_short = 0, False, False
    for column, name in enumerate(map(fold, row)):
        values = Counter(fold(other[column]) for other in below if column < len(other) and other[column])
        if not name or not values:
            continue
        are_numbers = all(map(looks_numeric, values))
        if are_numbers and not looks_numeric(name):
            return True
        alike += are_numbers or name in values
        if alike and plan.has_texts:
            return False
        has_odd_label |= values.total() >= (2 * len(values) if len(values) > 1 else 10)
        is_short |= 2 * len(name) < sum(map(len, values)) / len(values)
    return has_odd_label and is_short if plan.has_texts else 2 * alike <= len(row)


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")
