"""What the user is told about how a file is read."""

from collections.abc import Sequence
from typing import NamedTuple

from classifier.common.messages import ExportMessage, FileMessage, Message, TableMessage
from classifier.formats import ReadOptions
from classifier.formats.grids import GridFile
from classifier.formats.types.workbook_writer import sheet_names
from classifier.workflows.annotating.text_column import TextColumn


class Reading(NamedTuple):
    columns: list[Message]  # which columns are scored
    remarks: list[Message]  # what is left out, changed or doubtful


def reading_of(file: GridFile, options: ReadOptions) -> Reading:
    columns = []
    remarks = [file.format.caveat] if file.format.caveat else []
    new_names = sheet_names(grid.table.sheet for grid in file.grids if not grid.table.is_hidden)
    for grid in file.grids:
        sheet = grid.table.sheet
        if grid.table.left_out:
            remarks.append(grid.table.left_out)
        elif grid.columns and grid.layout.format != "lines":
            table = f"{file.name} [{sheet}]" if len(file.grids) > 1 else file.name
            columns.append(_scored_columns(table, grid.columns.names, TextColumn(grid, options)))
        if new_names.get(sheet, sheet) != sheet:
            remarks.append(Message(ExportMessage.SHEET_RENAMED, sheet=sheet, name=new_names[sheet]))
        remarks += grid.notices
    if any(not (grid.columns or grid.table.is_hidden) for grid in file.grids):
        remarks.append(Message(TableMessage.UNREAD_SHEETS))
    return Reading(
        columns, [Message(FileMessage.ABOUT_FILE, file=file.name, notice=remark) for remark in remarks]
    )


def _scored_columns(table: str, names: Sequence[str], column: TextColumn) -> Message:
    text = names[column.place]
    if column.title_place is None:
        return Message(TableMessage.TEXT_COLUMN, table=table, text=text)
    return Message(
        TableMessage.TEXT_AND_TITLE_COLUMNS, title=names[column.title_place], table=table, text=text
    )
