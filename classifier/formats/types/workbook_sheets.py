"""Which sheets of a workbook hold its data, and whether each is a class."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from classifier.common.errors import InputError
from classifier.formats.base import Table
from classifier.formats.plan import Plan
from classifier.formats.tables.column_names import SPLIT_NAMES, fold, is_short_phrase
from classifier.formats.tables.header import SEARCHED_ROWS, find_named_header
from classifier.formats.tables.table import TableHead, take_sample, trimmed

# A sheet's default name, a part's, or that of notes.
_NOT_A_CLASS = re.compile(
    r"\d|第.|[一二三四五六七八九十][月班批组組]|^(sheet|table|data|notes?|readme|summary|工作表)|"
    r"[说說]明|[备備][注註]|[汇匯][总總]|[统統][计計]|目[录錄]|[数數][据據]"
)


def mark_data_sheets(sheets: list[Table], longest: str, plan: Plan) -> list[Table]:
    """Those with a known header, or else the longest; and every other that has the same text column."""
    if plan.label_from == "sheet":
        return [replace(each, is_class=True) for each in sheets]
    if len(sheets) == 1:
        return sheets
    classes = _class_sheets(sheets, plan)
    marked = _with_data_marked(sheets, longest, plan)
    if len(classes) < 2 or any(each.has_data and each.sheet not in classes for each in marked):
        return marked
    return [replace(each, has_data=each.sheet in classes, is_class=each.sheet in classes) for each in marked]


def _class_sheets(sheets: list[Table], plan: Plan) -> set[str]:
    """Those that are laid out alike, have no labels, and have names that could be labels."""
    if plan.label_from != "auto" or not plan.has_texts or plan.options.label_column:
        return set()
    shapes: dict[tuple[str, ...], set[str]] = {}
    for each in sheets:
        if _NOT_A_CLASS.search(fold(each.sheet)) or fold(each.sheet) in SPLIT_NAMES:
            continue
        with suppress(InputError):
            columns = TableHead(each.text_rows(), each.layout, plan).columns
            roles = columns.assign(plan.options)
            if not ("label" in roles or columns.label_candidates(roles) or columns.parallel(any_names=False)):
                shapes.setdefault(tuple(columns.header), set()).add(each.sheet)
    return max(shapes.values(), key=len, default=set())


def _with_data_marked(sheets: list[Table], longest: str, plan: Plan) -> list[Table]:
    tops = {each.sheet: trimmed(take_sample(islice(each.text_rows(), 5 * SEARCHED_ROWS))) for each in sheets}

    def with_column(name: str) -> set[str]:
        return {
            sheet
            for sheet, rows in tops.items()
            if any(
                _heads_table(name, row, rows[place + 1 :]) for place, row in enumerate(rows[:SEARCHED_ROWS])
            )
        }

    named = plan.options.text_column
    if named and not named.isdecimal() and (chosen := with_column(named)):
        return [replace(each, has_data=each.sheet in chosen) for each in sheets]
    chosen = {
        sheet
        for sheet, rows in tops.items()
        if find_named_header(rows, plan.options) not in (None, len(rows) - 1)
    } or {longest}
    names = filter(None, (_text_column(each, plan) for each in sheets if each.sheet in chosen))
    alike = {sheet: name for name in dict.fromkeys(names) for sheet in with_column(name) - chosen}
    return [
        replace(each, has_data=each.sheet in chosen or each.sheet in alike, text_column=alike.get(each.sheet))
        for each in sheets
    ]


def _heads_table(name: str, row: list[str], below: list[list[str]]) -> bool:
    """A sheet of notes may mention the name too, but beside its explanation or with nothing under it."""
    return (
        fold(name) in map(fold, row)
        and bool(below)
        and 2 * sum(map(is_short_phrase, filter(None, row))) > len(row) - row.count("")
    )


def _text_column(sheet: Table, plan: Plan) -> str:
    """Its name, if it has one. A sheet that cannot be read is reported when it is."""
    try:
        columns = TableHead(sheet.text_rows(), sheet.layout, plan).columns
        return columns.header[columns.assign(plan.options)["text"]]
    except InputError:
        return ""
