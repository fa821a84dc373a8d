"""Streams one shard through the filter."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from classifier.common.errors import InputError
from classifier.engine.scoring.model import Model
from classifier.formats.shards.blocks import Block
from classifier.formats.shards.reading import ShardReader
from classifier.formats.shards.writing import rows_writer
from classifier.management.filtering.places import Place, opened
from classifier.management.filtering.workers import count_bytes
from classifier.workflows.filtering.shard_filter import FilteredBlock, FilterParams, fields_of, filter_block
from classifier.workflows.filtering.summary import FilterSummary

MapBlocks = Callable[[Callable[[Model, Block], FilteredBlock], Iterable[Block]], Iterator[FilteredBlock]]


class ShardTask(NamedTuple):
    name: str
    path: Path
    place: Place


class FileResult(NamedTuple):
    """How a file fared. With neither a summary nor an error, it is left to the general reader."""

    summary: FilterSummary | None = None
    remarks: list[str] = []
    error: str = ""


def filter_shard(
    shard: ShardReader,
    place: Place,
    params: FilterParams,
    map_blocks: MapBlocks,
    on_bytes: Callable[[int], object],
) -> FileResult:
    first_rows = shard.first_rows()
    fields = None if first_rows is None else fields_of(shard.name, first_rows, params)
    if not fields:
        return FileResult()
    summary = FilterSummary()
    remarks = list(fields.remarks)
    bytes_counted = 0
    place.begin()
    with ExitStack() as files:

        def writer_to(path: Path | None) -> Callable[[Any], object]:
            file = files.enter_context(opened(path))
            name = path.name if path else ""
            return files.enter_context(
                rows_writer(file, name, from_parquet=shard.is_parquet, on_notice=remarks.append)
            )

        write_kept = writer_to(place.out)
        write_rejected = writer_to(place.rejected) if params.with_rejected else None
        work = partial(filter_block, name=shard.name, fields=fields._replace(remarks=()), params=params)
        for block in map_blocks(work, shard.blocks()):
            write_kept(block.kept)
            if write_rejected:
                write_rejected(block.rejected)
            summary.add(block.summary, params.summary)
            bytes_read = max(shard.bytes_read, bytes_counted)  # A Parquet reader also seeks backwards.
            on_bytes(bytes_read - bytes_counted)
            bytes_counted = bytes_read
    place.finish(summary)
    return FileResult(summary, list(map(str, remarks)))


def filter_task(
    task: ShardTask, params: FilterParams, map_blocks: MapBlocks, on_bytes: Callable[[int], object]
) -> FileResult:
    """Filter one shard of many. A fault in it is returned, so that it does not stop the others."""
    try:
        with task.path.open("rb") as stream:
            return filter_shard(ShardReader(task.name, stream), task.place, params, map_blocks, on_bytes)
    except InputError as error:
        return FileResult(error=str(error))


def filter_in_worker(params: FilterParams, model: Model, task: ShardTask) -> FileResult:
    """Filter a whole shard inside one worker process."""

    def map_here(
        work: Callable[[Model, Block], FilteredBlock], blocks: Iterable[Block]
    ) -> Iterator[FilteredBlock]:
        return (work(model, block) for block in blocks)

    return filter_task(task, params, map_here, count_bytes)
