"""What a file format is. registry.py lists them, and everything that reads or writes a file asks it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, BinaryIO, NamedTuple

from classifier.common.label_sets import LabelSet
from classifier.common.limits import Limits
from classifier.common.messages import Message
from classifier.formats import problems
from classifier.formats.events import Event, Layout, Notice
from classifier.formats.files.archives import ZIP_SIGNATURES
from classifier.formats.files.packages import open_package, related_part, root_name
from classifier.formats.files.sources import Source
from classifier.formats.files.text_file import TextFile
from classifier.formats.plan import Plan
from classifier.formats.tables import table as tables
from classifier.formats.tables.cells import cell_text
from classifier.formats.tables.column_names import fold
from classifier.formats.tables.kept_columns import OWN_NAMES
from classifier.formats.tables.label_sets.lists import list_cell
from classifier.formats.tables.label_sets.question import EXPORT_COLUMN
from classifier.formats.tables.rows import Row

Cells = list[Any]
Line = tuple[int, Cells]  # a row, with its line number
ExportRow = tuple[str, ...]  # the cells of EXPORT_COLUMNS, and then any kept columns
EXPORT_COLUMNS = OWN_NAMES
_EXPORT_WIDTHS = 12, 80  # of the label and the text


class MainPart(NamedTuple):
    """Names the part of an Office file that holds its content."""

    name: str  # such as word/document.xml
    root: str  # the name of its root element, such as "document"


@dataclass(frozen=True)
class InputFile:
    """Holds a file that is being read, and works out once what several formats look at."""

    source: Source
    plan: Plan
    limits: Limits
    # What formats found worth telling, each once however often the file is read.
    notices: dict[str, Message] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.source.name

    @cached_property
    def signature(self) -> bytes:
        return self.source.first_bytes(4)

    @cached_property
    def zip_members(self) -> list[str]:
        """Return the names inside the file if it is a zip, as most office formats are."""
        if self.signature not in ZIP_SIGNATURES:
            return []
        with open_package(self.source, self.limits) as archive:
            return archive.namelist()

    @cached_property
    def main_part(self) -> MainPart:
        """Return an Office file's main part. Both its names are empty for any other file."""
        if not self.zip_members:
            return MainPart("", "")
        with open_package(self.source, self.limits) as archive:
            name = related_part(archive, "officeDocument")
            if not name:
                return MainPart("", "")
            if name.endswith(".bin"):  # An xlsb file's parts are not XML.
                return MainPart(name, "workbook")
            return MainPart(name, root_name(archive, name))

    @cached_property
    def decoded(self) -> TextFile:
        return self.decode(self.source)

    def decode(self, source: Source) -> TextFile:
        """Return `source`, which is the file itself or a part of it, as text."""
        options = self.plan.options
        text = TextFile(
            source,
            options.encoding,
            self.limits,
            marks_bad_bytes=options.mark_bad_bytes,
            may_be_utf8=self.plan.is_one_of_many or source is not self.source,
        )
        notice = text.bad_bytes_notice() if options.mark_bad_bytes else None
        if notice:
            self.note(notice)
        return text

    def note(self, notice: Message) -> None:
        """Keep a notice for the user, unless the same one is already kept."""
        self.notices.setdefault(str(notice), notice)


@dataclass(frozen=True)
class Table:
    """Holds numbered rows of cells, as a format finds them."""

    layout: Layout
    rows: Callable[[], Iterator[Line]]  # gives a fresh pass
    header: list[str] | None = None  # None if it has to be looked for among the rows
    is_typed: bool = False  # Cells may be numbers, dates or lists, and not only strings.
    sheet: str = "Sheet1"
    left_out: Message | None = None  # why the sheet is not read, as one of notes is not
    is_hidden: bool = False
    text_column: str | None = None  # if the workbook's other sheets have settled it
    header_row: int | None = None  # likewise
    is_class: bool = False  # whether the sheet's name is its rows' label

    @property
    def has_data(self) -> bool:
        return self.left_out is None

    def plan_from(self, plan: Plan) -> Plan:
        """Return the file's plan, with the label, header and text column that were settled for this sheet."""
        if self.is_class:
            plan = replace(plan, label_from="sheet", label=self.sheet.strip())
        options = replace(
            plan.options,
            text_column=self.text_column or plan.options.text_column,
            header_row=self.header_row or plan.options.header_row,
        )
        return replace(plan, options=options)

    def text_rows(self) -> Iterator[Row]:
        if not self.is_typed:
            return self.rows()
        return ((line, list(map(cell_text, cells))) for line, cells in self.rows())


class Sheet(NamedTuple):
    """Holds a table that is to be written."""

    origin: Table
    above: list[Cells]
    header: Cells  # every column's name, even if the file had none
    shows_header: bool
    rows: Iterable[Cells]
    widths: Sequence[int] = ()  # of the first columns in a workbook, if not the usual ones

    def lines(self) -> Iterator[Cells]:
        headers = [self.header] if self.shows_header else []
        return chain(self.above, headers, self.rows)


@dataclass(frozen=True)
class Export:
    """Describes a way to download a corpus. The format's own `write` does the writing."""

    format: "Format"
    key: str
    title: str
    extension: str  # without the dot
    content_type: str
    caveat: Message | None = None  # what it cannot keep
    keeps_marks: bool = True  # of model-labelled and picked rows
    to_cells: Callable[[ExportRow], Cells] = list  # turns a row into what the format writes
    labels_cell: Callable[[LabelSet | None], Any] = list_cell  # turns a label set into a row's first cell

    def write(self, names: Sequence[str], rows: Iterable[ExportRow], out: BinaryIO) -> None:
        origin = Table(Layout("", self.key), rows=lambda: iter(()))
        cells = map(self.to_cells, rows)
        sheet = Sheet(origin, [], list(names), shows_header=True, rows=cells, widths=_EXPORT_WIDTHS)
        self.format.write([sheet], f".{self.extension}", out)

    def write_label_sets(self, names: Sequence[str], rows: Iterable[Sequence[Any]], out: BinaryIO) -> None:
        """Write rows that each open with a label set, or with None if nobody has labelled the row."""
        others = [
            f"{name} ({number})" if fold(name) == EXPORT_COLUMN else name
            for number, name in enumerate(names[1:], 2)
        ]
        self.write([EXPORT_COLUMN, *others], ((self.labels_cell(row[0]), *row[1:]) for row in rows), out)


class Format(ABC):
    """Reads one kind of file, and may write it.

    A format with columns needs only `matches` and `tables`. For prose, subclass DocumentFormat.
    """

    suffixes: tuple[str, ...] = ()  # that usually mean it
    output_suffixes: tuple[str, ...] = ()  # that it can write
    is_binary = False
    is_prose = False
    caveat: Message | None = None  # what Classify files cannot give back

    def export(self) -> Export | None:
        """Return the corpus download that this format offers, if it offers one."""
        return None

    @abstractmethod
    def matches(self, file: InputFile) -> bool: ...

    @abstractmethod
    def tables(self, file: InputFile) -> list[Table]:
        """Return every row and cell, for Classify files and the lab. One whole document has no tables."""

    def records(self, file: InputFile) -> Iterator[Event]:
        """Yield the file's texts with their labels, for imports, training and tests."""
        file_tables = self.tables(file)
        has_one_table = sum(table.has_data for table in file_tables) == 1
        for table in file_tables:
            if table.left_out:
                yield Notice(file.name, table.left_out)
                continue
            layout = table.layout
            if not has_one_table:
                layout = replace(layout, file=f"{file.name} [{table.sheet}]")
            plan = table.plan_from(file.plan)
            yield from tables.read(table.text_rows(), layout, plan, file.limits, table.header)

    def text(self, file: InputFile) -> TextFile:
        """Return the file as text, for documents and word lists."""
        if self.is_binary:
            raise problems.unsupported(file.name)
        return file.decoded

    def result_suffix(self, name: str, table: Table, *, adds_columns: bool) -> str:
        """Return the suffix of the file that Classify files gives back."""
        return self.output_suffixes[0] if self.output_suffixes else ".csv"

    def writes(self, sheets: Sequence[Sheet], suffix: str) -> bool:
        """Say whether this format can write these sheets to a file with this suffix."""
        return suffix in self.output_suffixes and len(sheets) == 1

    def write(self, sheets: Sequence[Sheet], suffix: str, out: BinaryIO) -> None:
        raise NotImplementedError
