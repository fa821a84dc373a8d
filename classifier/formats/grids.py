"""Files as they stand, with every row and cell, for writing them back with columns added."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, dropwhile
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
from classifier.formats.records import skipped_file, unpack
from classifier.formats.registry import FORMATS, format_of
from classifier.formats.tables.columns import Columns
from classifier.formats.tables.table import TableHead
from classifier.formats.types.delimited import Delimited

DOCUMENTS = "documents.csv"


@dataclass(frozen=True)
class Grid:
    """A table whose header has been found. A sheet that is only to be copied has no `columns`."""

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
        return dropwhile(lambda row: row[0] < self.first_line, self.table.rows())


@dataclass(frozen=True)
class GridFile:
    name: str  # without .gz and the like
    format: Format
    grids: list[Grid]

    def write(self, sheets: Sequence[Sheet], suffix: str, out: BinaryIO) -> None:
        """In the format that the suffix asks for. Its own has the first say."""
        writer = next((each for each in (self.format, *FORMATS) if each.writes(sheets, suffix)), None)
        if not writer:
            raise InputError(TableMessage.NEEDS_XLSX, file=self.name)
        writer.write(sheets, suffix, out)


@contextmanager
def open_grids(
    sources: Iterable[Source], options: ReadOptions, limits: Limits, on_remark: Callable[[Message], None]
) -> Iterator[Iterator[GridFile]]:
    """Files that are each one document come last, as the rows of one table."""

    def each(files: list[Source]) -> Iterator[GridFile]:
        planner, documents, skipped = Planner(files, options), list[InputFile](), 0
        for source in files:
            try:
                found = grid_file(file := InputFile(source, planner.plan(source), limits))
            except InputError as error:
                skipped += 1
                report(skipped_file(source.name, error, options, is_alone=skipped == len(files)))
                continue
            pass_on_notices(file, on_remark)
            if found.grids:
                yield found
            else:
                documents.append(replace(file))  # without what it has read
        if documents:
            table = Table(Layout(DOCUMENTS, "csv"), partial(_documents, documents), ["file", "text"])
            yield GridFile(DOCUMENTS, Delimited(), [_grid(table, Plan(options))])

    def report(skipped: Skipped) -> None:
        on_remark(Message(FileMessage.SKIPPED, file=skipped.file, reason=skipped.reason))

    with ExitStack() as archives:
        unopened: list[Skipped] = []
        files = unpack(list(sources), options, limits, archives, unopened)
        for skipped in unopened:
            report(skipped)
        yield each(files)


def grid_file(file: InputFile, kind: Format | None = None) -> GridFile:
    with problems.explaining_failures(file.name):
        kind = kind or format_of(file)
        grids = [_grid(table, file.plan) if table.has_data else Grid(table) for table in kind.tables(file)]
        if file.plan.options.skip_unreadable:  # Any fault must show before the result is begun.
            deque(chain(*(grid.rows() for grid in grids)) if grids else _documents([file]), 0)
    return GridFile(str(file.source.path), kind, grids)


def _grid(table: Table, plan: Plan) -> Grid:
    head = TableHead(table.text_rows(), table.layout, table.plan_from(plan), table.header)
    above, header = list[Cells](), table.header or []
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
    for number, file in enumerate(map(replace, files), 1):
        with problems.explaining_failures(file.name):
            yield number, [file.name, format_of(file).text(file).whole()]
