"""The way that every file takes: it is read in blocks of rows, which are judged, counted and written.

A `RowFile` is the reader and the writer for one kind of file. All that lies between them is here.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, BinaryIO, NamedTuple, Protocol

from msgspec import structs

from classifier.common.limits import Limits
from classifier.common.messages import Message
from classifier.engine.multi_label.model import AnyModel
from classifier.formats import ReadOptions
from classifier.workflows.annotating.annotations import AnnotationColumns, AnnotationParams, cut_down
from classifier.workflows.annotating.judges import judge_chunk
from classifier.workflows.annotating.judging import in_chunks
from classifier.workflows.filtering.faults import check_losses
from classifier.workflows.filtering.summary import (
    BAD_LINE,
    NO_TEXT,
    TOO_LONG,
    FilterSummary,
    SummaryParams,
    summary_of,
)


@dataclass(frozen=True)
class FilterParams:
    annotation: AnnotationParams
    options: ReadOptions
    limits: Limits
    summary: SummaryParams = field(default_factory=SummaryParams)
    with_rejected: bool = False
    max_unreadable: float | None = None  # the share of a file that may be lost, if not the usual one


@dataclass
class TextRows:
    """What the judge and the summary need of a block's rows."""

    numbers: Sequence[int]  # of their lines
    texts: list[str]
    by: dict[str, list[Any]]  # their values in the fields that the summary counts by
    blank: list[int] = field(default_factory=list)  # the places of rows that hold nothing, and do not count
    bad_lines: list[int] = field(default_factory=list)  # the numbers of lines that gave no row

    def parsed(self) -> "TextRows":
        return self

    def for_writer(self, columns: AnnotationColumns) -> Any:
        """Return what the file's writer needs of these rows, once they are judged."""
        return columns


class TextBlock(Protocol):
    """A part of a file. It is parsed by the process that judges it."""

    def parsed(self) -> TextRows: ...


class FilteredBlock(NamedTuple):
    for_writer: Any
    summary: FilterSummary


class Output(NamedTuple):
    stream: BinaryIO
    name: str  # Its suffixes ask for a format and a compression. With none, the file keeps its own format.


# It takes a file's blocks, and yields each one's `for_writer` in order.
JudgeBlocks = Callable[[Iterable[TextBlock], AnnotationParams], Iterator[Any]]


class RowFile(ABC):
    name: str
    columns: list[Message]  # which columns are scored
    remarks: list[Message]  # what is left out, changed or doubtful, to which writing may add

    @abstractmethod
    def write(self, judge_blocks: JudgeBlocks, kept: Output, rejected: Output | None) -> None:
        """Read the rows, pass them through `judge_blocks`, and write them as they come back."""


@dataclass(frozen=True)
class BlockFilter:
    """Judges and counts one block of a file. It can be sent to another process."""

    file: str
    params: FilterParams

    def __call__(self, model: AnyModel, block: TextBlock) -> FilteredBlock:
        rows = block.parsed()
        return self.finish(rows, judge_texts(model, rows.texts, self.params.annotation, self.params.limits))

    def finish(self, rows: TextRows, columns: AnnotationColumns) -> FilteredBlock:
        return FilteredBlock(rows.for_writer(columns), self._summary(*_without_blank(rows, columns)))

    def _summary(self, rows: TextRows, columns: AnnotationColumns) -> FilterSummary:
        texts = rows.texts
        if self.params.summary.sample and columns.passages:
            texts = list(map(cut_down, texts, columns.passages))
        summary = summary_of(self.file, rows.numbers, texts, columns, rows.by, self.params.summary)
        too_long = _too_long(rows.texts, self.params.limits)
        summary.note_fault(TOO_LONG, [rows.numbers[place] for place in too_long])
        if NO_TEXT in summary.outcomes:
            reasons = zip(rows.numbers, columns.reason, strict=True)
            summary.note_fault(NO_TEXT, [line for line, reason in reasons if reason == NO_TEXT])
        if rows.bad_lines:
            summary.outcomes[BAD_LINE] = len(rows.bad_lines)
            summary.note_fault(BAD_LINE, rows.bad_lines)
        return summary


# It yields the filter's result for each block in order, wherever it has the work done.
MapBlocks = Callable[[BlockFilter, Iterable[TextBlock]], Iterator[FilteredBlock]]


def filter_file(
    file: RowFile, kept: Output, rejected: Output | None, params: FilterParams, map_blocks: MapBlocks
) -> FilterSummary:
    """Write a file's results and return its summary, or raise if too many of its rows were lost."""
    summary = FilterSummary()

    def judge_blocks(blocks: Iterable[TextBlock], wanted: AnnotationParams) -> Iterator[Any]:
        for block in map_blocks(BlockFilter(file.name, replace(params, annotation=wanted)), blocks):
            summary.add(block.summary, params.summary)
            yield block.for_writer

    file.write(judge_blocks, kept, rejected)
    check_losses(file.name, summary, params.max_unreadable, is_filter=bool(params.annotation.keep))
    return summary


def in_this_process(
    model: AnyModel, work: BlockFilter, blocks: Iterable[TextBlock]
) -> Iterator[FilteredBlock]:
    return (work(model, block) for block in blocks)


def judge_texts(
    model: AnyModel, texts: list[str], wanted: AnnotationParams, limits: Limits
) -> AnnotationColumns:
    """Return the texts' annotations. A text that is too long gets no verdict, so a filter rejects it."""
    too_long = _too_long(texts, limits)
    texts = texts.copy()
    for place in too_long:
        texts[place] = ""
    columns = AnnotationColumns()
    for chunk in in_chunks(model, texts):
        columns.extend(judge_chunk(model, chunk, wanted))
    if wanted.keep:
        for place in too_long:
            columns.reason[place] = TOO_LONG
    return columns


def _too_long(texts: list[str], limits: Limits) -> list[int]:
    limit = limits.text_characters
    if max(map(len, texts), default=0) <= limit:  # This is quicker than the search, which is seldom needed.
        return []
    return [place for place, text in enumerate(texts) if len(text) > limit]


def _without_blank(rows: TextRows, columns: AnnotationColumns) -> tuple[TextRows, AnnotationColumns]:
    if not rows.blank:
        return rows, columns
    is_filled = [True] * len(rows.texts)
    for place in rows.blank:
        is_filled[place] = False

    def filled(values: Iterable[Any]) -> list[Any]:
        return list(compress(values, is_filled))

    by = {name: filled(values) for name, values in rows.by.items()}
    filled_rows = TextRows(filled(rows.numbers), filled(rows.texts), by, bad_lines=rows.bad_lines)
    return filled_rows, AnnotationColumns(*map(filled, structs.astuple(columns)))
