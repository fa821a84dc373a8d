"""Takes any other file through the filter, by the general reader."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import msgspec
from django.core.management.base import CommandError

from classifier.common.chunking import chunks
from classifier.engine.scoring.model import Model
from classifier.formats.shards.writing import result_stream
from classifier.management.filtering.places import Place, is_shard_name, opened, suffix_of
from classifier.management.filtering.workers import Workers
from classifier.workflows.annotating.annotated_files import FileToAnnotate
from classifier.workflows.annotating.annotations import (
    Annotation,
    AnnotationParams,
    VerdictCounts,
    cut_down,
    in_chunks,
    judged,
)
from classifier.workflows.annotating.tables import Pairs, TextColumn, is_row
from classifier.workflows.filtering.shard_filter import FilterParams
from classifier.workflows.filtering.summary import FilterSummary, summary_of


def filter_table(
    file: FileToAnnotate,
    place: Place,
    params: FilterParams,
    workers: Workers,
    on_rows: Callable[[int], object],
) -> FilterSummary:
    summary = FilterSummary()
    with tempfile.TemporaryFile() as reasons:

        def annotate(texts: Iterator[str], wanted: AnnotationParams) -> Iterator[Annotation]:
            for columns in workers.map(partial(_judged, wanted), in_chunks(workers.model, texts)):
                on_rows(len(columns[0]))
                if place.rejected:
                    reasons.write(msgspec.json.encode(columns[:4]) + b"\n")
                yield from zip(*columns, strict=True)

        place.begin()
        with _result(place.out) as (out, suffix):
            file.write(annotate, out, VerdictCounts(), suffix, partial(_summing, summary, file.name, params))
            if place.rejected:
                reasons.seek(0)
                noted = chain.from_iterable(zip(*msgspec.json.decode(line), strict=True) for line in reasons)
                with _result(place.rejected) as rejected:
                    file.write_rejected(noted, *rejected)
    place.finish(summary)
    return summary


def _judged(params: AnnotationParams, model: Model, texts: list[str]) -> list[list]:
    return judged(model, texts, params)


@contextmanager
def _result(path: Path | None) -> Iterator[tuple[BinaryIO, str]]:
    """With the suffix of the format to write in."""
    name = path.name if path else ""
    with opened(path) as file, result_stream(file, name) as stream:
        yield stream, ".jsonl" if is_shard_name(name) else suffix_of(name)


def _summing(
    summary: FilterSummary,
    file: str,
    params: FilterParams,
    pairs: Pairs,
    column: TextColumn,
    names: Sequence[str],
) -> Pairs:
    if missing := set(params.summary.by) - set(names):
        raise CommandError(
            f"{file} has no column “{min(missing)}” for --by. Choose one of: {', '.join(names)}."
        )
    places = {name: names.index(name) for name in params.summary.by}
    for chunk in chunks(pairs, lambda pair: "", characters=1_000):
        yield from chunk
        if filled := [pair for pair in chunk if is_row(pair[0][1], pair[1][2])]:
            rows, annotations = zip(*filled, strict=True)
            texts = list(column.texts(rows)) if params.summary.sample else []
            texts = [
                cut_down(text, each[1] or ()) or text for text, each in zip(texts, annotations, strict=False)
            ]
            by = {
                name: [cells[at] if at < len(cells) else "" for _, cells in rows]
                for name, at in places.items()
            }
            columns = list(zip(*annotations, strict=True))
            part = summary_of(file, [line for line, _ in rows], texts, columns, by, params.summary)
            summary.add(part, params.summary)
