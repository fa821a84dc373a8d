"""Which sheets of a workbook hold its data, and whether each is a class."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from classifier.common.errors import InputError
from classifier.formats.base import Table
from classifier.formats.plan import Plan
from classifier.formats.tables.cells import count_filled
from classifier.formats.tables.column_names import SPLIT_NAMES, fold, is_short_phrase
from classifier.formats.tables.header import SEARCHED_ROWS, find_named_header
from classifier.formats.tables.table import TableHead, take_sample, trimmed

# Matches in a sheet's default name (Sheet1), a part's (第二批, 三月), or that of notes (说明).
_NOT_A_CLASS = re.compile(
    r"\d|第.|[一二三四五六七八九十][月班批组組]|^(sheet|table|data|notes?|readme|summary|工作表)|"
    r"[说說]明|[备備][注註]|[汇匯][总總]|[统統][计計]|目[录錄]|[数數][据據]"
)


def mark_data_sheets(sheets: list[Table], longest: str, plan: Plan) -> list[Table]:
    """Return the sheets, marked as data or not, and as classes or not.

    The data is in those with a known header, or else the longest, and in every other that has the same text
    column.
    """
    if plan.label_from == "sheet":
        return [replace(table, is_class=True) for table in sheets]
    if len(sheets) == 1:
        return sheets
    classes = _class_sheets(sheets, plan)
    marked = _with_data_marked(sheets, longest, plan)
    if len(classes) < 2 or any(table.has_data and table.sheet not in classes for table in marked):
        return marked
    return [
        replace(table, has_data=table.sheet in classes, is_class=table.sheet in classes) for table in marked
    ]


def _class_sheets(sheets: list[Table], plan: Plan) -> set[str]:
    """Return the sheets that are laid out alike, have no labels, and have names that could be labels."""
    if plan.label_from != "auto" or not plan.has_texts or plan.options.label_column:
        return set()
    sheets_by_header: dict[tuple[str, ...], set[str]] = {}
    for table in sheets:
        if _NOT_A_CLASS.search(fold(table.sheet)) or fold(table.sheet) in SPLIT_NAMES:
            continue
        with suppress(InputError):
            columns = TableHead(table.text_rows(), table.layout, plan).columns
            roles = columns.assign(plan.options)
            if not ("label" in roles or columns.label_candidates(roles) or columns.parallel(any_names=False)):
                sheets_by_header.setdefault(tuple(columns.header), set()).add(table.sheet)
    return max(sheets_by_header.values(), key=len, default=set())


def _with_data_marked(sheets: list[Table], longest: str, plan: Plan) -> list[Table]:
    """Return the sheets with `has_data` set, and with the text column of those that copy another's."""
    tops = {
        table.sheet: trimmed(take_sample(islice(table.text_rows(), 5 * SEARCHED_ROWS))) for table in sheets
    }

    def with_column(name: str) -> set[str]:
        return {sheet for sheet, rows in tops.items() if _has_column(rows, name)}

    wanted = plan.options.text_column
    chosen = with_column(wanted) if wanted and not wanted.isdecimal() else set()
    if chosen:
        return [replace(table, has_data=table.sheet in chosen) for table in sheets]
    chosen = {sheet for sheet, rows in tops.items() if _has_known_header(rows, plan)} or {longest}
    names = filter(None, (_text_column(table, plan) for table in sheets if table.sheet in chosen))
    alike = {sheet: name for name in dict.fromkeys(names) for sheet in with_column(name) - chosen}
    return [
        replace(
            table, has_data=table.sheet in chosen or table.sheet in alike, text_column=alike.get(table.sheet)
        )
        for table in sheets
    ]


def _has_known_header(rows: list[list[str]], plan: Plan) -> bool:
    """Say whether a row of known names has other rows under it."""
    place = find_named_header(rows, plan.options)
    return place is not None and place < len(rows) - 1


def _has_column(rows: list[list[str]], name: str) -> bool:
    return any(_heads_table(name, row, rows[place + 1 :]) for place, row in enumerate(rows[:SEARCHED_ROWS]))


def _heads_table(name: str, row: list[str], below: list[list[str]]) -> bool:
    """Say whether the row is a header with this name in it.

    A sheet of notes may mention the name too, but beside its explanation or with nothing under it.
    """
    return (
        fold(name) in map(fold, row)
        and bool(below)
        and sum(is_short_phrase(cell) for cell in row if cell) > count_filled(row) / 2
    )


def _text_column(sheet: Table, plan: Plan) -> str:
    """Return the name of the sheet's text column, or "". An unreadable sheet is reported later."""
    try:
        columns = TableHead(sheet.text_rows(), sheet.layout, plan).columns
        return columns.header[columns.assign(plan.options)["text"]]
    except InputError:
        return ""
