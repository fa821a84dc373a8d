"""Files as they stand, with every row and cell, for writing them back with columns added."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import dropwhile
from typing import BinaryIO

from classifier.errors import InputError, Message, gettext_noop
from classifier.formats import problems
from classifier.formats.base import Cells, Format, InputFile, Line, Sheet, Table
from classifier.formats.documents import read_text
from classifier.formats.events import Layout
from classifier.formats.files.sources import Source
from classifier.formats.options import ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.planner import Planner
from classifier.formats.records import unpack
from classifier.formats.registry import FORMATS, format_of
from classifier.formats.tables.columns import Columns
from classifier.formats.tables.table import TableHead
from classifier.formats.types.delimited import Delimited
from classifier.limits import Limits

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
    name: str  # without .gz
    format: Format
    grids: list[Grid]

    def write(self, sheets: Sequence[Sheet], suffix: str, out: BinaryIO) -> None:
        """In the format that the suffix asks for. Its own has the first say."""
        writer = next((each for each in (self.format, *FORMATS) if each.writes(sheets, suffix)), None)
        if not writer:
            raise InputError(
                gettext_noop("%(file)s has several sheets, so write it as xlsx."), file=self.name
            )
        writer.write(sheets, suffix, out)


@contextmanager
def open_grids(
    sources: Iterable[Source], options: ReadOptions, limits: Limits, on_skip: Callable[[Message], None]
) -> Iterator[Iterator[GridFile]]:
    """Files that are each one document come last, as the rows of one table."""

    def each(files: list[Source]) -> Iterator[GridFile]:
        planner, documents, skipped = Planner(files, options), list[Source](), 0
        for source in files:
            try:
                found = _grid_file(InputFile(source, planner.plan(source), limits))
                if found.grids:
                    yield found
                else:
                    documents.append(source)
            except problems.NothingToReadError as error:
                skipped += 1
                if skipped == len(files):
                    raise
                on_skip(error.message)
        if documents:
            rows = partial(_documents, documents, options.encoding, limits)
            table = Table(Layout(DOCUMENTS, "csv"), rows, ["file", "text"])
            yield GridFile(DOCUMENTS, Delimited(), [_grid(table, Plan(options))])

    with ExitStack() as archives:
        yield each(unpack(list(sources), limits, archives))


def _grid_file(file: InputFile) -> GridFile:
    with problems.explaining_failures(file.name):
        kind = format_of(file)
        grids = [_grid(table, file.plan) if table.has_data else Grid(table) for table in kind.tables(file)]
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


def _documents(sources: Sequence[Source], encoding: str | None, limits: Limits) -> Iterator[Line]:
    for number, source in enumerate(sources, 1):
        yield number, [source.name, read_text(source, encoding=encoding, limits=limits)]
