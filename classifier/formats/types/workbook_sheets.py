"""Which sheets of a workbook hold its data, and whether each is a class."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from classifier.common.errors import InputError
from classifier.common.messages import Message, TableMessage
from classifier.formats.base import Table
from classifier.formats.plan import Plan
from classifier.formats.problems import NothingToReadError
from classifier.formats.tables.cells import count_filled
from classifier.formats.tables.column_names import SPLIT_NAMES, fold, is_short_phrase
from classifier.formats.tables.header import SEARCHED_ROWS, find_named_header
from classifier.formats.tables.sheet_shape import ABOUT_THE_DATA, SheetShape
from classifier.formats.tables.table import take_sample, trimmed

Shapes = dict[str, SheetShape]  # by the sheet's name, for the sheets that have texts

# Matches in a sheet's default name (Sheet1), a part's (第二批, 三月), or that of notes (说明).
_NOT_A_CLASS = re.compile(
    r"\d|第.|[一二三四五六七八九十][月班批组組]|^(sheet|table|data|notes?|readme|summary|工作表)|"
    r"[说說]明|[备備][注註]|[汇匯][总總]|[统統][计計]|目[录錄]|[数數][据據]"
)


def mark_data_sheets(sheets: list[Table], longest: str, plan: Plan) -> list[Table]:
    """Return the sheets, marked as data or left out, and as classes or not.

    Unless the user chose them, the data is in those with a known header, or else the longest, and in every
    other that has the same text column or is laid out alike.
    """
    _check_choice(sheets, plan)
    shown = [table for table in sheets if not table.is_hidden]
    if len(shown) > 1:
        shown = _with_shared_headers(shown, plan)
        shown = _with_data_marked(shown, longest, plan)
    if plan.label_from == "sheet":
        shown = [replace(table, is_class=True) for table in shown]
    marked = shown + [table for table in sheets if table.is_hidden]
    layout = replace(
        sheets[0].layout,
        sheets=tuple(table.sheet for table in marked),
        sheets_read=tuple(table.sheet for table in marked if table.has_data),
    )
    return [replace(table, layout=layout) for table in marked]


def _check_choice(sheets: list[Table], plan: Plan) -> None:
    """Refuse a choice of sheets that the workbook lacks. One workbook of many need have only some."""
    names = [table.sheet for table in sheets]
    chosen = plan.options.sheets or []
    missing = [name for name in chosen if name not in names]
    if missing and (missing == chosen or not plan.is_one_of_many):
        raise NothingToReadError(
            TableMessage.NO_SUCH_SHEET, file=sheets[0].layout.file, sheet=missing[0], sheets=", ".join(names)
        )


def _shapes(sheets: list[Table], plan: Plan) -> Shapes:
    shapes = {}
    for table in sheets:
        with suppress(InputError):  # If such a sheet is read, its fault is reported then.
            shapes[table.sheet] = SheetShape(table.text_rows(), table.layout, table.plan_from(plan))
    return shapes


def _with_shared_headers(sheets: list[Table], plan: Plan) -> list[Table]:
    """Return the sheets, with `header_row` set where several open with the same unknown names."""
    if not plan.has_texts or plan.options.header is not None or plan.options.header_row:
        return sheets
    shapes = _shapes(sheets, plan)
    header_rows = {
        name: shape.first_line
        for name, shape in shapes.items()
        if any(shape.shares_header_with(other) for other in shapes.values() if other is not shape)
    }
    return [replace(table, header_row=header_rows.get(table.sheet)) for table in sheets]


def _with_data_marked(sheets: list[Table], longest: str, plan: Plan) -> list[Table]:
    """Return the sheets with `left_out` and `is_class` set, and the text column that another settles."""
    shapes = _shapes(sheets, plan)
    finder = _DataFinder(sheets, shapes, plan)
    text_columns = finder.text_columns(longest)
    data = set(text_columns)
    classes = _class_sheets(shapes, data, plan)
    if plan.options.sheets:
        data = set(plan.options.sheets) & {table.sheet for table in sheets}
        if not data <= classes:
            classes = _class_sheets({name: shapes[name] for name in shapes if name in data}, data, plan)
    elif plan.label_from == "sheet":
        data = {table.sheet for table in sheets}
    else:
        data |= classes
    return [
        replace(
            table,
            left_out=None if table.sheet in data else finder.why_left_out(table.sheet),
            text_column=text_columns.get(table.sheet),
            is_class=table.sheet in classes,
        )
        for table in sheets
    ]


def _class_sheets(shapes: Shapes, data: set[str], plan: Plan) -> set[str]:
    """Return the sheets that are laid out alike, have no labels, and have names that could be labels.

    There are none unless all the sheets of `data` are such.
    """
    if plan.label_from != "auto" or not plan.has_texts or plan.options.label_column:
        return set()
    sheets_by_header: dict[tuple[str, ...], set[str]] = {}
    for name, shape in shapes.items():
        if _NOT_A_CLASS.search(fold(name)) or ABOUT_THE_DATA.fullmatch(fold(name)):
            continue
        columns, roles = shape.columns, shape.roles
        has_labels = "label" in roles or columns.label_candidates(roles) or columns.parallel(any_names=False)
        if not has_labels and fold(name) not in SPLIT_NAMES:
            sheets_by_header.setdefault(tuple(columns.header), set()).add(name)
    classes = data | max(sheets_by_header.values(), key=len, default=set())
    could_be_classes = set[str]().union(*sheets_by_header.values())
    return classes if len(classes) > 1 and classes <= could_be_classes else set()


class _DataFinder:
    """Finds the sheets that hold a workbook's data, and says why another does not."""

    def __init__(self, sheets: list[Table], shapes: Shapes, plan: Plan) -> None:
        self._shapes = shapes
        self._plan = plan
        self._tops = {
            table.sheet: trimmed(take_sample(islice(table.text_rows(), 5 * SEARCHED_ROWS)))
            for table in sheets
        }
        self._headed = {name for name, rows in self._tops.items() if _has_known_header(rows, plan)}
        wanted = plan.options.text_column
        self._with_wanted = self._with_column(wanted) if wanted and not wanted.isdecimal() else set()
        self._notes = self._find_notes()

    def text_columns(self, longest: str) -> dict[str, str | None]:
        """Return the sheets of data, each with its text column's name if it takes that from another."""
        if self._with_wanted:
            return dict.fromkeys(self._with_wanted - self._notes or self._with_wanted)
        sure = self._headed - self._notes or {self._likeliest(longest)}
        found: dict[str, str | None] = dict.fromkeys(sure)
        models = [shape for name, shape in self._shapes.items() if name in sure]
        for column in dict.fromkeys(model.text_name for model in models if model.text_name):
            found |= dict.fromkeys(self._with_column(column) - sure - self._notes, column)
        if self._plan.has_texts:
            for name, shape in self._shapes.items():
                if name not in self._notes and any(map(shape.is_like, models)):
                    found.setdefault(name, None)
        return found

    def why_left_out(self, sheet: str) -> Message:
        options = self._plan.options
        if options.sheets:
            return Message(TableMessage.SHEET_NOT_CHOSEN, sheet=sheet)
        if sheet in self._notes:
            return Message(TableMessage.SHEET_OF_NOTES, sheet=sheet)
        if self._with_wanted:
            return Message(TableMessage.SHEET_LACKS_COLUMN, sheet=sheet, column=options.text_column)
        return Message(TableMessage.SHEET_UNLIKE, sheet=sheet)

    def _find_notes(self) -> set[str]:
        """Return the sheets that are named as notes or summaries, provided that the data is in another."""
        notes = {name for name in self._tops if ABOUT_THE_DATA.fullmatch(fold(name))}
        notes |= {
            name
            for name, shape in self._shapes.items()
            if shape.has_title_of_notes() and name not in self._headed | self._with_wanted
        }
        has_other_data = any(
            name in self._headed or (shape.columns.row_count > 1 and shape.has_sentences)
            for name, shape in self._shapes.items()
            if name not in notes
        )
        return notes if has_other_data else set()

    def _likeliest(self, longest: str) -> str:
        """Return the longest sheet, unless it is notes or a mere list, and another has more text."""
        shapes = {name: shape for name, shape in self._shapes.items() if name not in self._notes}
        if not self._plan.has_texts or (longest in shapes and shapes[longest].has_sentences):
            return longest
        return max(shapes, key=lambda name: shapes[name].weight, default=longest)

    def _with_column(self, name: str) -> set[str]:
        return {sheet for sheet, rows in self._tops.items() if _has_column(rows, name)}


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
