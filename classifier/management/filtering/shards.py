"""Streams one shard through the filter."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from classifier.common.errors import InputError
from classifier.engine.scoring.model import Model
from classifier.formats.shards.blocks import Block
from classifier.formats.shards.reading import ShardReader
from classifier.formats.shards.writing import rows_writer
from classifier.management.filtering.places import Place, opened
from classifier.management.filtering.workers import count_bytes
from classifier.workflows.filtering.shard_filter import Filtered, FilterParams, fields_of, filter_block
from classifier.workflows.filtering.summary import FilterSummary

Map = Callable[[Callable[[Model, Block], Filtered], Iterable[Block]], Iterator[Filtered]]


class Task(NamedTuple):
    name: str
    path: Path
    place: Place


class FileResult(NamedTuple):
    summary: FilterSummary | None = None  # None with no error: it is for the general reader
    remarks: list[str] = []
    error: str = ""


def filter_shard(
    shard: ShardReader, place: Place, params: FilterParams, map_blocks: Map, on_bytes: Callable[[int], object]
) -> FileResult:
    rows = shard.first_rows()
    if rows is None or not (fields := fields_of(shard.name, rows, params)):
        return FileResult()
    summary, counted = FilterSummary(), 0
    place.begin()
    with ExitStack() as files:
        kept, rejected = (
            files.enter_context(
                rows_writer(
                    files.enter_context(opened(path)),
                    path.name if path else "",
                    from_parquet=shard.is_parquet,
                )
            )
            if is_wanted
            else lambda rows: None
            for path, is_wanted in ((place.out, True), (place.rejected, params.with_rejected))
        )
        work = partial(filter_block, name=shard.name, fields=fields._replace(remarks=()), params=params)
        for result in map_blocks(work, shard.blocks()):
            kept(result.kept)
            rejected(result.rejected)
            summary.add(result.summary, params.summary)
            on_bytes(max(shard.bytes_read - counted, 0))
            counted = max(shard.bytes_read, counted)
    place.finish(summary)
    return FileResult(summary, list(map(str, fields.remarks)))


def filter_task(
    task: Task, params: FilterParams, map_blocks: Map, on_bytes: Callable[[int], object]
) -> FileResult:
    """One of many, whose fault must not stop the others."""
    try:
        with task.path.open("rb") as stream:
            return filter_shard(ShardReader(task.name, stream), task.place, params, map_blocks, on_bytes)
    except InputError as error:
        return FileResult(error=str(error))


def filter_in_worker(params: FilterParams, model: Model, task: Task) -> FileResult:
    return filter_task(task, params, lambda work, blocks: (work(model, each) for each in blocks), count_bytes)
