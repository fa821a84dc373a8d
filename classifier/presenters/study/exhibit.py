"""A study as it is shown and downloaded: findings in words, charts, tables and a paragraph of method."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice, repeat
from typing import Any, BinaryIO, NamedTuple

from django.utils.translation import gettext as _

from classifier.engine.study.passages import ChapterPlace
from classifier.formats.types.csv_writer import csv_chunks
from classifier.formats.types.workbook_writer import write_report_workbook
from classifier.presenters.charts.chart import Chart, svg_file

ChapterAddress = Callable[[int], str]  # from a chapter's key
Write = Callable[[BinaryIO], object]


class Column(NamedTuple):
    title: str
    number_format: str = ""  # on the page; empty for text
    is_shown: bool = True  # or else it is only in the downloads
    addresses: Sequence[str] = ()  # for its cell in each row


class ExhibitCell(NamedTuple):
    text: str
    is_number: bool
    address: str


@dataclass(frozen=True)
class ExhibitTable:
    name: str  # a slug
    title: str
    hint: str
    columns: Sequence[Column]
    rows: Callable[[], Iterable[Sequence[Any]]]
    addresses: Sequence[str] = ()  # for each row's first text
    shown: int = 400  # rows on the page
    is_folded: bool = False

    @property
    def headings(self) -> list[Column]:
        return [column for column in self.columns if column.is_shown]

    def cells(self) -> Iterator[list[ExhibitCell]]:
        """Yield the cells of each row on the page. The first column of text carries the row's link."""
        headings = self.headings
        linked_place = next(place for place, column in enumerate(headings) if not column.number_format)
        by_column = [chain(column.addresses, repeat("")) for column in headings]
        by_column[linked_place] = chain(self.addresses, repeat(""))
        for row in islice(self.rows(), self.shown):
            values = [value for column, value in zip(self.columns, row, strict=True) if column.is_shown]
            yield [
                ExhibitCell(
                    text=_formatted(value, column.number_format),
                    is_number=bool(column.number_format),
                    address=next(links),
                )
                for column, value, links in zip(headings, values, by_column, strict=True)
            ]

    @property
    def is_cut(self) -> bool:
        return any(True for _row in islice(self.rows(), self.shown, self.shown + 1))

    def lines(self) -> Iterator[Sequence[Any]]:
        return chain([[column.title for column in self.columns]], self.rows())


def _formatted(value: Any, number_format: str) -> str:
    if value in (None, ""):
        return "–"
    return (
        format(value, number_format).replace("-", "−")
        if number_format and not isinstance(value, str)
        else str(value)
    )


@dataclass
class Exhibit:
    method: str
    findings: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    parts: list[Chart | ExhibitTable] = field(default_factory=list)

    def writer(self, name: str, extension: str) -> Write | None:
        """Return what writes a table as csv or xlsx, or a chart as svg. The name "all" is every table."""
        tables = [
            part for part in self.parts if isinstance(part, ExhibitTable) and name in (part.name, "all")
        ]
        charts = [part for part in self.parts if isinstance(part, Chart) and part.name == name]
        if tables and extension == "xlsx":
            return partial(
                self._write_workbook, [table for table in tables if table.shown or table.name == name]
            )
        if len(tables) == 1 and extension == "csv":
            return lambda out: out.writelines(csv_chunks(tables[0].lines()))
        if charts and extension == "svg":
            return lambda out: out.write(svg_file(charts[0]).encode())
        return None

    def title_of(self, name: str) -> str:
        """Return the title of the table or chart with this name, or of "all"."""
        return next((part.title for part in self.parts if part.name == name), _("All tables"))

    def _write_workbook(self, tables: list[ExhibitTable], out: BinaryIO) -> None:
        sheets = {table.title: table.lines() for table in tables}
        about = ([text] for text in (self.method, *self.findings, *self.notices))
        write_report_workbook({**sheets, _("Method"): about}, out)


def chapter_name(place: ChapterPlace | Any) -> str:
    if place.heading:
        return place.heading
    return str(place.number) if place.number else _("Front matter")
