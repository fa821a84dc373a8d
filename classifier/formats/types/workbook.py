"""Excel and OpenDocument workbooks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from io import BytesIO
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple
from uuid import UUID
from zipfile import ZipFile, ZipInfo

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import ExportMessage, FileMessage, Message, TableMessage
from classifier.formats import problems
from classifier.formats.base import (
    Cells,
    Export,
    Format,
    InputFile,
    Sheet,
    Table,
)
from classifier.formats.events import Layout
from classifier.formats.files.archives import ZIP_SIGNATURES, open_member
from classifier.formats.files.packages import OLD_OFFICE_SIGNATURE, has_password, open_package
from classifier.formats.files.text_file import TextFile
from classifier.formats.tables.cells import ABSENT, cell_text
from classifier.formats.types.workbook_sheets import mark_data_sheets
from classifier.formats.types.workbook_writer import USUAL_WIDTHS, write_workbook

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

OLD_SUFFIXES = {".xls", ".xlsx", ".xlsm", ".xlsb", ".et", ".csv", ""}
WORKBOOK_PARTS = {"xl/workbook.xml": "xlsx", "xl/workbook.bin": "xlsb", "content.xml": "ods"}
# Matches a cell's tag, such as <c r="B7">, and captures its column and row.
# A text may hold anything but a raw <, so only a real cell's tag matches.
CELL = re.compile(rb"""<(?:[^\s<>:]+:)?c\s(?:[^<]*?\s)?r=["']([A-Za-z]{1,9})(\d{1,12})""")
# Matches a place past column Z or past any row that Excel has, such as r="AA1". It is a quick first test.
FAR_CELL = re.compile(rb"""r=["'](?:[A-Za-z]{2,9}\d|[A-Za-z](?:[2-9]\d{6}|\d{8}))""")
BYTES_PER_CELL = 32


class _Contents(NamedTuple):
    kind: str  # such as "xlsx"
    sheets: list["CalamineSheet"]  # those that hold anything, and are visible or chosen
    hidden_names: list[str]


class Workbook(Format):
    suffixes = ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"
    output_suffixes = (".xlsx",)
    is_binary = True
    caveat = Message(ExportMessage.WORKBOOK_CAVEAT)

    def export(self) -> Export:
        content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
        return Export(self, "xlsx", "Excel (xlsx)", "xlsx", content_type)

    def matches(self, file: InputFile) -> bool:
        is_old = file.signature == OLD_OFFICE_SIGNATURE and file.source.suffix in OLD_SUFFIXES
        return is_old or file.signature in ZIP_SIGNATURES

    def tables(self, file: InputFile) -> list[Table]:
        contents = _open_workbook(file)
        layout = Layout(file.name, contents.kind)
        visible = [
            Table(layout, partial(_typed_rows, sheet), is_typed=True, sheet=sheet.name)
            for sheet in contents.sheets
        ]
        hidden = [
            Table(
                layout,
                lambda: iter(()),
                sheet=name,
                left_out=Message(TableMessage.SHEET_HIDDEN, sheet=name),
                is_hidden=True,
            )
            for name in contents.hidden_names
        ]
        longest = max(contents.sheets, key=lambda sheet: sheet.height)
        return mark_data_sheets(visible + hidden, longest.name, file.plan)

    def text(self, file: InputFile) -> TextFile:
        raise problems.locked(file.name) if has_password(file.source) else problems.unsupported(file.name)

    def writes(self, sheets: Sequence[Sheet], suffix: str) -> bool:
        return suffix in self.output_suffixes

    def write(self, sheets: Sequence[Sheet], suffix: str, out: BinaryIO) -> None:
        rows_by_sheet = {sheet.origin.sheet: map(_writable, sheet.lines()) for sheet in sheets}
        write_workbook(rows_by_sheet, out, sheets[0].widths or USUAL_WIDTHS)


def _writable(cells: Cells) -> Cells:
    """Return the cells, with text for each value that xlsx has no type for."""
    return [cell_text(cell) if cell is ABSENT or _is_unknown_to_xlsx(cell) else cell for cell in cells]


def _is_unknown_to_xlsx(cell: object) -> bool:
    return isinstance(cell, list | dict | bytes | UUID) or bool(getattr(cell, "tzinfo", None))


def _open_workbook(file: InputFile) -> _Contents:
    from python_calamine import (
        CalamineError,
        CalamineWorkbook,
        PasswordError,
        SheetTypeEnum,
        SheetVisibleEnum,
    )

    chosen = file.plan.options.sheets or []
    kind = "xls"
    if file.signature in ZIP_SIGNATURES:
        kind = _kind(file)
        with open_package(file.source, file.limits) as archive:
            _check_extent(file.name, archive, file.limits)
    elif has_password(file.source):
        raise problems.locked(file.name)
    with file.source.open() as stream:
        data = BytesIO(stream.read())  # calamine holds the whole file in any case
    try:
        with CalamineWorkbook.from_filelike(data) as book:
            is_shown = {
                about.name: about.visible == SheetVisibleEnum.Visible or about.name in chosen
                for about in book.sheets_metadata
                if about.typ == SheetTypeEnum.WorkSheet
            }
            merges = kind != "ods"  # calamine cannot read those of an ODS file.
            visible = (
                book.get_sheet_by_name(name, load_merged_cells=merges)
                for name, shown in is_shown.items()
                if shown
            )
            sheets = [sheet for sheet in visible if sheet.start]
    except PasswordError as error:
        raise problems.locked(file.name) from error
    except CalamineError as error:
        raise problems.damaged(file.name) from error
    if not sheets:
        raise problems.empty(file.name)
    return _Contents(kind, sheets, [name for name, shown in is_shown.items() if not shown])


def _kind(file: InputFile) -> str:
    if file.main_part.root == "workbook":
        return "xlsb" if file.main_part.name.endswith(".bin") else "xlsx"
    for part, kind in WORKBOOK_PARTS.items():
        if part in file.zip_members and file.source.suffix not in (".odt", ".odp"):
            return kind
    if file.source.suffix == ".zip":
        raise InputError(FileMessage.NESTED_ARCHIVE, file=file.name)
    raise problems.unsupported(file.name)


def _check_extent(name: str, archive: ZipFile, limits: Limits) -> None:
    """Refuse a workbook whose sheets reach too far.

    calamine allocates a sheet's whole rectangle, so one stray cell far away could use all memory.
    """
    parts = (part for part in archive.infolist() if "sharedstrings" not in part.filename.lower())
    cells = sum(_extent(archive, part) for part in parts)
    if cells * BYTES_PER_CELL > limits.unpacked_bytes:
        raise InputError(TableMessage.SHEET_TOO_LARGE, file=name)


def _extent(archive: ZipFile, part: ZipInfo) -> int:
    """Return the number of cells in a part's rectangle, or 0 if no cell is far out.

    It goes by the cells themselves, since a sheet's stated dimension may be missing or wrong.
    """
    if not any(map(FAR_CELL.search, _blocks(archive, part))):
        return 0
    width = height = 0
    for block in _blocks(archive, part):
        places = CELL.findall(block)
        if places:
            columns, rows = zip(*places, strict=True)
            width = max(width, *map(_column_number, set(columns)))
            height = max(height, *map(int, set(rows)))
    return width * height


def _blocks(archive: ZipFile, part: ZipInfo) -> Iterator[bytes]:
    """Yield a part's bytes in blocks that overlap, so that every tag is whole in one of them."""
    with open_member(archive, part) as stream:
        tag = b""  # the last one, which may be cut short
        while data := stream.read(2**20):
            block = tag + data
            yield block
            tag = block[max(block.rfind(b"<"), 0) :]
            if len(tag) > 2**10:  # Only its name and its end can matter.
                tag = tag[:64] + b" " + tag[-64:]


def _column_number(letters: bytes) -> int:
    """Return the number of a column from its letters: 1 for A, and 27 for AA."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number


def _typed_rows(sheet: "CalamineSheet") -> Iterator[tuple[int, list[Any]]]:
    """Yield rows numbered as the spreadsheet shows them. A cell merged down a column is in each row."""
    first_column = sheet.start[1] if sheet.start else 0
    merges = defaultdict(list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        merges[top].append((left, bottom))
    carried: dict[int, tuple[int, Any]] = {}  # column: (last row, value)
    for index, values in enumerate(sheet.iter_rows()):
        cells: list[Any] = [""] * first_column + values
        for column, (bottom, value) in carried.items():
            if index <= bottom and any(cell != "" for cell in cells):
                cells[column] = value
        for column, bottom in merges.get(index, []):
            if column < len(cells):
                carried[column] = (bottom, cells[column])
        yield index + 1, cells
