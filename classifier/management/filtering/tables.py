"""Filters a file that is not a shard, such as a workbook or a CSV file, through the general reader."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import msgspec
from django.core.management.base import CommandError

from classifier.formats.shards.writing import result_stream
from classifier.management.filtering.places import Place, is_shard_name, opened, suffix_of
from classifier.management.filtering.workers import Workers
from classifier.management.reading import print_notice
from classifier.workflows.annotating.annotated_files import FileToAnnotate
from classifier.workflows.annotating.annotations import (
    Annotation,
    AnnotationColumns,
    AnnotationParams,
    VerdictCounts,
    cut_down,
)
from classifier.workflows.annotating.judging import in_chunks, judge
from classifier.workflows.annotating.result_sheets import AnnotatedRows, is_filled
from classifier.workflows.annotating.text_column import TextColumn
from classifier.workflows.filtering.shard_filter import FilterParams
from classifier.workflows.filtering.summary import FilterSummary, summary_of

_ROWS_SUMMED_AT_ONCE = 1_000


def filter_table(
    file: FileToAnnotate,
    place: Place,
    params: FilterParams,
    workers: Workers,
    on_rows: Callable[[int], object],
) -> FilterSummary:
    summary = FilterSummary()
    # The rejected rows are written in a second pass, so the verdicts wait on disk, a chunk to a line.
    with tempfile.TemporaryFile() as saved_verdicts:

        def annotate(texts: Iterator[str], wanted: AnnotationParams) -> Iterator[Annotation]:
            for columns in workers.map(partial(judge, params=wanted), in_chunks(workers.model, texts)):
                on_rows(len(columns.reason))
                if place.rejected:
                    saved_verdicts.write(msgspec.json.encode(columns.verdicts_only()) + b"\n")
                yield from columns.rows()

        place.begin()
        with _result_file(place.out) as (out, suffix):
            watch = partial(_summing, summary, file.name, params)
            file.write(annotate, out, VerdictCounts(), suffix, watch)
            if place.rejected:
                with _result_file(place.rejected) as (rejected_out, rejected_suffix):
                    file.write_rejected(_read_back(saved_verdicts), rejected_out, rejected_suffix)
    place.finish(summary)
    return summary


def _read_back(saved_verdicts: BinaryIO) -> Iterator[Annotation]:
    saved_verdicts.seek(0)
    for line in saved_verdicts:
        yield from msgspec.json.decode(line, type=AnnotationColumns).rows()


@contextmanager
def _result_file(path: Path | None) -> Iterator[tuple[BinaryIO, str]]:
    """Yield the stream to write to, and the suffix of the format to write in."""
    name = path.name if path else ""
    with opened(path) as file, result_stream(file, name, print_notice) as stream:
        yield stream, ".jsonl" if is_shard_name(name) else suffix_of(name)


def _summing(
    summary: FilterSummary,
    file: str,
    params: FilterParams,
    rows: AnnotatedRows,
    column: TextColumn,
    names: Sequence[str],
) -> AnnotatedRows:
    """Yield the rows unchanged, and add them to the summary on the way."""
    if missing := set(params.summary.by) - set(names):
        raise CommandError(
            f"{file} has no column “{min(missing)}” for --by. Choose one of: {', '.join(names)}."
        )
    by_places = {name: names.index(name) for name in params.summary.by}
    rows = iter(rows)
    while chunk := list(islice(rows, _ROWS_SUMMED_AT_ONCE)):
        yield from chunk
        numbers, filled_rows, annotations = [], [], []
        for (number, cells), annotation in chunk:
            if annotation.label or is_filled(cells, annotation):  # The label saves most rows a call.
                numbers.append(number)
                filled_rows.append(cells)
                annotations.append(annotation)
        texts = []
        if params.summary.sample:
            whole_texts = column.texts(zip(numbers, filled_rows, strict=True))
            for text, annotation in zip(whole_texts, annotations, strict=True):
                texts.append(cut_down(text, annotation.passages) if annotation.passages else text)
        by = {
            name: [cells[place] if place < len(cells) else "" for cells in filled_rows]
            for name, place in by_places.items()
        }
        if annotations:
            verdicts = AnnotationColumns.from_verdicts(annotations)
            summary.add(summary_of(file, numbers, texts, verdicts, by, params.summary), params.summary)
