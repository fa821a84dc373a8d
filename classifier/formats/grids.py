"""Files as they stand, with every row and cell, for writing them back with columns added."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import BinaryIO

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import FileMessage, Message, TableMessage
from classifier.formats import problems
from classifier.formats.base import Cells, Format, InputFile, Line, Sheet, Table
from classifier.formats.documents import pass_on_notices
from classifier.formats.events import Layout, Skipped
from classifier.formats.files.sources import Source
from classifier.formats.options import ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.planner import Planner
from classifier.formats.records import DESCRIBES_DATA, OnError, descriptions_among, skipping, unpack
from classifier.formats.registry import FORMATS, format_of
from classifier.formats.tables.columns import Columns
from classifier.formats.tables.table import TableHead
from classifier.formats.types.delimited import Delimited

DOCUMENTS = "documents.csv"


@dataclass(frozen=True)
class Grid:
    """Holds a table whose header has been found. A sheet that is only to be copied has no `columns`."""

    table: Table
    columns: Columns | None = None
    header: Cells = field(default_factory=list)
    above: list[Cells] = field(default_factory=list)
    first_line: int = 0
    notices: Sequence[Message] = ()

    @property
    def layout(self) -> Layout:
        return self.table.layout

    def rows(self) -> Iterator[Line]:
        """Return the rows under the header."""
        return ((line, cells) for line, cells in self.table.rows() if line >= self.first_line)


@dataclass(frozen=True)
class GridFile:
    name: str  # without .gz and the like
    format: Format
    grids: list[Grid]

    def write(self, sheets: Sequence[Sheet], suffix: str, out: BinaryIO) -> None:
        """Write the sheets in the format that the suffix asks for, trying the file's own format first."""
        writer = next(
            (file_format for file_format in (self.format, *FORMATS) if file_format.writes(sheets, suffix)),
            None,
        )
        if not writer:
            raise InputError(TableMessage.NEEDS_XLSX, file=self.name)
        writer.write(sheets, suffix, out)


@contextmanager
def open_grids(
    sources: Iterable[Source],
    options: ReadOptions,
    limits: Limits,
    on_remark: Callable[[Message], None],
    on_error: OnError | None = None,
) -> Iterator[Iterator[GridFile]]:
    """Give each file with its tables. Whole documents come last, as the rows of one table.

    A file that cannot be read goes to `on_error`. Without that, it is skipped or raised as the options say.
    """

    def grid_files(files: list[Source]) -> Iterator[GridFile]:
        planner = Planner(files, options)
        documents: list[InputFile] = []
        skipped_count = 0
        for source in files:
            try:
                file = InputFile(source, planner.plan(source), limits)
                with_grids = grid_file(file)
            except InputError as error:
                skipped_count += 1
                handle_error(source.name, error, skipped_count == len(files))
                continue
            pass_on_notices(file, on_remark)
            if with_grids.grids:
                yield with_grids
            else:
                documents.append(replace(file))  # A copy does not hold the text that was read.
        if documents:
            table = Table(Layout(DOCUMENTS, "csv"), partial(_documents, documents), ["file", "text"])
            yield GridFile(DOCUMENTS, Delimited(), [_grid(table, Plan(options))])

    def report(skipped: Skipped) -> None:
        on_remark(Message(FileMessage.SKIPPED, file=skipped.file, reason=skipped.reason))

    handle_error = on_error or skipping(options, report)
    with ExitStack() as archives:
        files = unpack(list(sources), limits, archives, handle_error)
        descriptions = descriptions_among(files)
        for name in sorted(descriptions):
            report(Skipped(name, 0, DESCRIBES_DATA))
        yield grid_files([file for file in files if file.name not in descriptions])


def grid_file(file: InputFile, kind: Format | None = None) -> GridFile:
    with problems.explaining_failures(file.name):
        kind = kind or format_of(file)
        grids = [_grid(table, file.plan) if table.has_data else Grid(table) for table in kind.tables(file)]
        if file.plan.options.skip_unreadable:  # Any fault must show before the result is begun.
            rows = chain.from_iterable(grid.rows() for grid in grids) if grids else _documents([file])
            deque(rows, maxlen=0)
    return GridFile(str(file.source.path), kind, grids)


def _grid(table: Table, plan: Plan) -> Grid:
    head = TableHead(table.text_rows(), table.layout, table.plan_from(plan), table.header)
    above: list[Cells] = []
    header = table.header or []
    for line, cells in table.rows():
        if line >= head.first_line:
            break
        if line == head.header_line:
            header = cells
        elif not header:
            above.append(cells)
    return Grid(
        replace(table, layout=head.layout), head.columns, header, above, head.first_line, head.notices
    )


def _documents(files: Sequence[InputFile]) -> Iterator[Line]:
    """Yield a row for each file, with its name and its whole text."""
    for number, file in enumerate(map(replace, files), 1):
        with problems.explaining_failures(file.name):
            yield number, [file.name, format_of(file).text(file).whole()]
