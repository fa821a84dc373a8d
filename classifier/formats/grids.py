"""Files as they stand, with every row and cell, for writing them back with columns added."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import dropwhile
from typing import Any

from classifier.errors import Message
from classifier.formats import problems
from classifier.formats.events import Layout
from classifier.formats.files.sources import Source
from classifier.formats.files.text_file import TextFile
from classifier.formats.options import ReadOptions
from classifier.formats.plan import Plan, Planner
from classifier.formats.reader import text_file, unpack
from classifier.formats.tables import table
from classifier.formats.tables.cells import cell_text
from classifier.formats.tables.columns import Columns
from classifier.formats.types import delimited, json_rows, workbook
from classifier.limits import Limits

Cells = list[Any]
Line = tuple[int, Cells]  # a row, with its line number
Rows = Callable[[], Iterator[Line]]  # a fresh pass
DOCUMENTS = "documents.csv"


@dataclass(frozen=True)
class Grid:
    """One table. A sheet that is only to be copied has no `columns`."""

    layout: Layout
    all_rows: Rows
    columns: Columns | None = None
    header: Cells = field(default_factory=list)
    above: list[Cells] = field(default_factory=list)
    first_line: int = 0
    sheet: str = "Sheet1"

    def rows(self) -> Iterator[tuple[int, Cells]]:
        return dropwhile(lambda row: row[0] < self.first_line, self.all_rows())


@dataclass(frozen=True)
class GridFile:
    name: str  # without .gz
    grids: list[Grid]


@contextmanager
def open_grids(
    sources: Iterable[Source], options: ReadOptions, limits: Limits, on_skip: Callable[[Message], None]
) -> Iterator[Iterator[GridFile]]:
    """Files that are each one document come last, as the rows of one table."""

    def each(files: list[Source]) -> Iterator[GridFile]:
        planner, documents, skipped = Planner(files, options), list[Source](), 0
        for source in files:
            try:
                if grids := grids_of(source, planner.plan(source), limits):
                    yield GridFile(str(source.path), grids)
                else:
                    documents.append(source)
            except problems.NothingToReadError as error:
                skipped += 1
                if skipped == len(files):
                    raise
                on_skip(error.message)
        if documents:
            rows = partial(_documents, documents, options.encoding, limits)
            yield GridFile(DOCUMENTS, [_named(Layout(DOCUMENTS, "csv"), rows, ["file", "text"])])

    with ExitStack() as archives:
        yield each(unpack(list(sources), limits, archives))


def grids_of(source: Source, plan: Plan, limits: Limits) -> list[Grid]:
    """None for a file that is one document."""
    with problems.explaining_failures(source.name):
        if workbook.matches(source):
            return _sheets(source, plan, limits)
        file = text_file(source, plan, limits)
        if not file.head.strip():
            raise problems.empty(file.name)
        if plan.options.plain == "auto" and json_rows.matches(file, plan):
            fields, rows = json_rows.whole_rows(file, plan)
            layout = Layout(file.name, "json", file.encoding)
            return [_named(layout, rows, fields) if fields else _surveyed(layout, rows, plan.options)]
        if plan.options.plain == "auto" and delimited.matches(file, plan):
            layout, rows = delimited.layout_and_rows(file, plan)
            return [_surveyed(layout, rows, plan.options)]
        if plan.is_document:
            return []
        layout = Layout(file.name, "lines", file.encoding)
        return [_surveyed(layout, partial(_lines, file), ReadOptions(header=False))]


def _sheets(source: Source, plan: Plan, limits: Limits) -> list[Grid]:
    kind, sheets = workbook.open_sheets(source, limits)
    chosen, grids = workbook.with_tables(sheets, plan), []
    for sheet in sheets:
        layout, rows = Layout(source.name, kind), partial(workbook.typed_rows, sheet)
        grid = _surveyed(layout, rows, plan.options) if sheet in chosen else Grid(layout, rows)
        grids.append(replace(grid, sheet=sheet.name))
    return grids


def _surveyed(layout: Layout, rows: Rows, options: ReadOptions) -> Grid:
    top = table.TableHead(_as_text(rows), layout, options)
    above, header = list[Cells](), list[Any]()
    for line, cells in rows():
        if line >= top.first_line:
            break
        if line == top.header_line:
            header = cells
        elif not header:
            above.append(cells)
    return Grid(top.layout, rows, top.columns, header, above, top.first_line)


def _named(layout: Layout, rows: Rows, header: list[str]) -> Grid:
    top = table.TableHead(_as_text(rows), layout, ReadOptions(), header)
    return Grid(top.layout, rows, top.columns, header)


def _as_text(rows: Rows) -> Iterator[tuple[int, list[str]]]:
    return ((line, list(map(cell_text, cells))) for line, cells in rows())


def _lines(file: TextFile) -> Iterator[tuple[int, Cells]]:
    return enumerate(([line.rstrip("\r\n")] for line in file.lines()), 1)


def _documents(
    sources: Sequence[Source], encoding: str | None, limits: Limits
) -> Iterator[tuple[int, Cells]]:
    for number, source in enumerate(sources, 1):
        with problems.explaining_failures(source.name):
            yield number, [source.name, TextFile(source, encoding, limits).whole()]
