"""A study as it is shown and downloaded: findings in words, charts, tables and a paragraph of method."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import Any, BinaryIO, NamedTuple

from django.utils.translation import gettext as _

from classifier.engine.study.passages import Place
from classifier.formats.types.csv_writer import csv_chunks
from classifier.formats.types.workbook_writer import fitted_cell, write_workbook
from classifier.presenters.charts.chart import Chart, svg_file

ChapterAddress = Callable[[int], str]  # from a chapter's key
Write = Callable[[BinaryIO], object]


class Column(NamedTuple):
    title: str
    look: str = ""  # a number's format on the page; empty for text
    is_shown: bool = True  # or else it is only in the downloads


class Cell(NamedTuple):
    text: str
    is_number: bool
    address: str


@dataclass(frozen=True)
class Table:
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

    def cells(self) -> Iterator[list[Cell]]:
        for row, address in zip(
            islice(self.rows(), self.shown), chain(self.addresses, iter(str, None)), strict=False
        ):
            pairs = [
                (column.look, value)
                for column, value in zip(self.columns, row, strict=True)
                if column.is_shown
            ]
            first = next(place for place, (look, _value) in enumerate(pairs) if not look)
            yield [
                Cell(_formatted(value, look), bool(look), address * (place == first))
                for place, (look, value) in enumerate(pairs)
            ]

    @property
    def is_cut(self) -> bool:
        return any(True for _row in islice(self.rows(), self.shown, self.shown + 1))

    def lines(self) -> Iterator[Sequence[Any]]:
        return chain([[column.title for column in self.columns]], self.rows())


def _formatted(value: Any, look: str) -> str:
    if value in (None, ""):
        return "–"
    return format(value, look).replace("-", "−") if look and not isinstance(value, str) else str(value)


@dataclass
class Exhibit:
    method: str
    findings: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    parts: list[Chart | Table] = field(default_factory=list)

    def writer(self, name: str, extension: str) -> Write | None:
        """For a table as csv or xlsx, or a chart as svg. The name "all" is every table, as xlsx."""
        tables = [part for part in self.parts if isinstance(part, Table) and name in (part.name, "all")]
        charts = [part for part in self.parts if isinstance(part, Chart) and part.name == name]
        if tables and extension == "xlsx":
            return partial(self._write_workbook, [each for each in tables if each.shown or each.name == name])
        if len(tables) == 1 and extension == "csv":
            return lambda out: out.writelines(csv_chunks(tables[0].lines()))
        return (
            (lambda out: out.write(svg_file(charts[0]).encode())) if charts and extension == "svg" else None
        )

    def _write_workbook(self, tables: list[Table], out: BinaryIO) -> None:
        sheets = {each.title: ([*map(fitted_cell, line)] for line in each.lines()) for each in tables}
        about = ([fitted_cell(text)] for text in (self.method, *self.findings, *self.notices))
        write_workbook({**sheets, _("Method"): about}, out)


def chapter_name(place: Place | Any) -> str:
    return place.heading or (str(place.number) if place.number else _("Front matter"))
