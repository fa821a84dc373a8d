"""A run over a file, a pipe, a folder or an archive. It takes each file through the pipeline to its place."""

import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

from classifier.common.errors import InputError
from classifier.common.messages import FileMessage, FilterMessage, Message
from classifier.engine.multi_label.model import AnyModel
from classifier.formats import Source, path_sources
from classifier.formats.files.pipes import STANDARD_INPUT, held_input, open_input
from classifier.formats.grids import open_grids
from classifier.formats.problems import NothingToReadError
from classifier.formats.records import DESCRIBES_DATA, DESCRIPTION, OnError
from classifier.formats.shards.reading import ShardReader
from classifier.formats.types.objects.json_rows import Json
from classifier.formats.types.objects.parquet import Parquet
from classifier.workflows.filtering.faults import fault_remarks
from classifier.workflows.filtering.pipeline import (
    FilterParams,
    MapBlocks,
    Output,
    RowFile,
    filter_file,
    in_this_process,
)
from classifier.workflows.filtering.places import Place, Places, is_shard_name, opened
from classifier.workflows.filtering.shard_files import shard_file
from classifier.workflows.filtering.summary import FilterSummary
from classifier.workflows.filtering.table_files import TableFile
from classifier.workflows.filtering.workers import Workers, count_bytes

# Matches the names of the markers that Spark and Dask leave beside shards, such as _SUCCESS.
_MARKER = re.compile(r"_SUCCESS|_(common_)?metadata|_(started|committed)_\d+")
# Matches the names of what Hugging Face and download scripts leave there, such as state.json or SHA256SUMS.
_BOOKKEEPING = re.compile(
    r"(?i)(state|stats|manifest|croissant|datapackage|dataset[_-]metadata)\.json|"
    r"(md5|sha\d+|check)sums?(\.\w+)?|.*\.(crc|md5|sha1|sha256|lock)"
)


class Progress(Protocol):
    def start(self, total: int | None, unit: str) -> None: ...

    def advance(self, amount: int) -> None: ...

    def say(self, message: object) -> None: ...


class _ShardTask(NamedTuple):
    name: str
    path: Path
    place: Place


class _FileResult(NamedTuple):
    """How a file fared. With neither a summary nor an error, it is left to the general reader."""

    summary: FilterSummary | None = None
    remarks: Sequence[Message] = ()
    error: Message | None = None


class FilterRun:
    """Streams the files that are shards, gives the others to the general reader, and sums them all up.

    A lone file's failure is raised. Among many, it is reported and listed in `failed`, and the others go on.
    """

    def __init__(self, places: Places, params: FilterParams, workers: Workers, progress: Progress) -> None:
        self._places = places
        self._params = params
        self._workers = workers
        self._progress = progress
        self.summary = FilterSummary()
        self.skipped = 0  # files that an earlier run had finished
        self.failed: list[str] = []
        self._has_shards = False
        self._remarks_made: set[str] = set()

    def classify(self) -> None:
        given = self._places.given
        if not self._places.is_many:
            self._filter_lone_file(given)
        else:
            sources = list(path_sources([given]))
            shards = [source for source in sources if is_shard_name(source.name)]
            others = [source for source in sources if not is_shard_name(source.name)]
            if shards:
                self._has_shards = True
                others = self._without_descriptions(others)
                self._filter_shards(shards)
            if others:
                self._filter_tables(others, self._go_on_without)
        self._places.close(keeps_notes=self._has_shards)

    def _filter_lone_file(self, given: Path) -> None:
        is_pipe = str(given) == "-" or (given.exists() and not given.is_file())
        sources = [] if is_pipe else list(path_sources([given]))
        name = sources[0].name if sources else STANDARD_INPUT
        with open_input(str(given)) as stream:
            self._progress.start(None if is_pipe else given.stat().st_size, "B")
            # A name such as /dev/stdin means another file in another process.
            is_shared = not is_pipe and is_shard_name(given)
            shard = ShardReader(name, stream, given if is_shared else None)
            if is_shard_name(given) or (shard.raw.head and given.suffix.lower() not in (".csv", ".tsv")):
                place = self._places.of(name, name, None)
                result = _filter_shard(shard, place, self._params, self._workers.map, self._progress.advance)
                if result.summary:
                    self._record(name, place, result)
                    return
            sources = sources or [held_input(stream, self._params.limits, already_read=shard.raw.head)]
        self._filter_tables(sources, _stop)

    def _without_descriptions(self, sources: list[Source]) -> list[Source]:
        """Return the files beside shards that may hold texts. A file that describes the data is named."""
        with_texts = []
        for source in sources:
            if DESCRIPTION.fullmatch(source.name) or _BOOKKEEPING.fullmatch(source.path.name):
                self._progress.say(Message(FileMessage.SKIPPED, file=source.name, reason=DESCRIBES_DATA))
            elif not _MARKER.fullmatch(source.path.name):
                with_texts.append(source)
        return with_texts

    def _filter_shards(self, sources: list[Source]) -> None:
        tasks = []
        for source in sources:
            assert source.file
            place = self._places.of(source.name, source.name, source.file)
            tasks.append(_ShardTask(source.name, source.file, place))
        earlier_summaries = {task.name: task.place.finished() for task in tasks}
        results = iter(self._shard_results([task for task in tasks if not earlier_summaries[task.name]]))
        not_streamed = []
        for source, task in zip(sources, tasks, strict=True):
            if earlier_summaries[task.name]:
                self.skipped += 1
                result = _FileResult(earlier_summaries[task.name])
            else:
                result = next(results)
            if result.summary or result.error:
                self._record(task.name, task.place, result)
            else:
                not_streamed.append((source, task.place))
        for source, place in not_streamed:
            try:  # It may be JSON of another shape, or a failed download.
                self._filter_tables([source], _stop, is_shard=True)
            except Exception as error:
                self._record(source.name, place, _failure(source.name, error))

    def _shard_results(self, tasks: list[_ShardTask]) -> Iterable[_FileResult]:
        """Give each shard a process if that keeps them all busy, or else put them all on one at a time."""
        workers = self._workers
        advance = self._progress.advance
        sizes = [task.path.stat().st_size for task in tasks]
        self._progress.start(sum(sizes), "B")
        if workers.jobs > 1 and sum(sizes) >= workers.jobs * max(sizes, default=1) * 0.9:
            return workers.map_long(partial(_do_task_in_worker, self._params), tasks, advance)
        return (_do_task(task, self._params, workers.map, advance) for task in tasks)

    def _filter_tables(self, sources: list[Source], on_error: OnError, *, is_shard: bool = False) -> None:
        params = self._params
        paths_on_disk = {str(source.path): source.file for source in sources}
        with open_grids(sources, params.options, params.limits, self._progress.say, on_error) as grid_files:
            for grid_file in grid_files:
                try:
                    if is_shard and not isinstance(grid_file.format, Json | Parquet):
                        raise InputError(FileMessage.NOT_A_SHARD, file=sources[0].name)
                    file = TableFile(grid_file, params)
                except InputError as error:
                    on_error(grid_file.name, error, False)
                    continue
                place = self._places.of(file.name, file.rejected_name, paths_on_disk.get(grid_file.name))
                for remark in file.columns + file.remarks:
                    self._progress.say(remark)
                self._record(file.name, place, self._table_result(file, place))

    def _go_on_without(self, name: str, error: InputError, is_alone: bool) -> None:
        """Report one file of many that could not be opened. One that holds no texts is no failure."""
        if is_alone and not self._has_shards:
            self._places.of_unread(name).discard()
            raise error
        if isinstance(error, NothingToReadError):
            self._progress.say(Message(FileMessage.SKIPPED, file=name, reason=error.message))
        else:
            self._record(name, self._places.of_unread(name), _failure(name, error))

    def _table_result(self, file: TableFile, place: Place) -> _FileResult:
        if summary := place.finished():
            self.skipped += 1
            return _FileResult(summary)
        self._progress.start(file.rows, " rows")
        file.on_rows = self._progress.advance
        remarks_said = len(file.remarks)
        try:
            summary = _filter_to(place, file, self._params, self._workers.map)
        except InputError as error:
            if not self._places.is_many:
                raise
            return _failure(file.name, error)
        return _FileResult(summary, file.remarks[remarks_said:])

    def _record(self, name: str, place: Place, result: _FileResult) -> None:
        """Tell the user what is worth knowing about a file, and add it to the run's summary."""
        for remark in result.remarks:  # A thousand shards say the same.
            without_name = str(remark).removeprefix(name)
            if without_name not in self._remarks_made:
                self._remarks_made.add(without_name)
                self._progress.say(remark)
        if not result.summary:
            place.discard()
            self.failed.append(name)
            self._progress.say(result.error)
            return
        for remark in fault_remarks(name, result.summary, self._params.limits):
            self._progress.say(remark)
        self.summary.add(result.summary, self._params.summary)


def _filter_to(place: Place, file: RowFile, params: FilterParams, map_blocks: MapBlocks) -> FilterSummary:
    """Filter a file. Its results appear, and it is noted as finished, only if nothing fails."""
    place.begin()
    with ExitStack() as results:

        def output(path: Path | None) -> Output:
            return Output(results.enter_context(opened(path)), path.name if path else "")

        kept = output(place.out)
        rejected = output(place.rejected) if place.rejected else None
        summary = filter_file(file, kept, rejected, params, map_blocks)
    place.finish(summary)
    return summary


def _filter_shard(
    shard: ShardReader,
    place: Place,
    params: FilterParams,
    map_blocks: MapBlocks,
    on_bytes: Callable[[int], object],
) -> _FileResult:
    file = shard_file(shard, params)
    if not file:
        return _FileResult()
    file.on_bytes = on_bytes
    summary = _filter_to(place, file, params, map_blocks)
    return _FileResult(summary, file.columns + file.remarks)


def _do_task(
    task: _ShardTask, params: FilterParams, map_blocks: MapBlocks, on_bytes: Callable[[int], object]
) -> _FileResult:
    """Filter one shard of many. Whatever goes wrong is returned, so that it does not stop the others."""
    try:
        with task.path.open("rb") as stream:
            shard = ShardReader(task.name, stream, task.path)
            return _filter_shard(shard, task.place, params, map_blocks, on_bytes)
    except Exception as error:
        return _failure(task.name, error)


def _do_task_in_worker(params: FilterParams, model: AnyModel, task: _ShardTask) -> _FileResult:
    return _do_task(task, params, partial(in_this_process, model), count_bytes)


def _stop(name: str, error: InputError, is_alone: bool) -> None:
    raise error


def _failure(name: str, error: Exception) -> _FileResult:
    if isinstance(error, BrokenExecutor):  # Without its processes, the run cannot go on.
        raise error
    if isinstance(error, InputError):
        return _FileResult(error=error.message)
    cause = f"{type(error).__name__}: {error}"
    return _FileResult(error=Message(FilterMessage.FAILED, file=name, cause=cause))
