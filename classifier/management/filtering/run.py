"""The `classify` command's work on tables, shards and folders of them."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from classifier.common.errors import InputError
from classifier.common.messages import FileMessage, Message
from classifier.formats import ReadOptions, Source, path_sources
from classifier.formats.grids import open_grids
from classifier.formats.shards.reading import ShardReader
from classifier.formats.types.objects.json_rows import Json
from classifier.formats.types.objects.parquet import Parquet
from classifier.management.filtering.places import Places, is_shard_name
from classifier.management.filtering.shards import (
    FileResult,
    ShardTask,
    filter_in_worker,
    filter_shard,
    filter_task,
)
from classifier.management.filtering.tables import filter_table
from classifier.management.filtering.workers import Workers
from classifier.management.reading import held_input, open_input
from classifier.workflows.annotating.annotated_files import FileToAnnotate
from classifier.workflows.filtering.shard_filter import FilterParams
from classifier.workflows.filtering.summary import BAD_LINE, FilterSummary

_BOOKKEEPING = "_SUCCESS", "_metadata", "_common_metadata"  # which Spark and Dask leave beside shards


class FilterRun:
    """Streams the files that are shards, gives the others to the general reader, and sums them all up."""

    def __init__(
        self,
        places: Places,
        params: FilterParams,
        workers: Workers,
        write: Callable[[str], None],
        *,
        progress: bool | None,
    ) -> None:
        self._places = places
        self._params = params
        self._workers = workers
        self._write = write
        self.summary = FilterSummary()
        self.skipped = 0  # files that an earlier run had finished
        self.failed: list[str] = []
        self._has_shards = False
        self._remarks_made: set[str] = set()
        shows_bar = sys.stderr.isatty() if progress is None else progress
        self._bar = tqdm(unit="B", unit_scale=True, disable=not shows_bar, leave=False, smoothing=0.05)

    def classify(self, given: Path) -> None:
        with self._bar:
            others = self._stream_folder(given) if given.is_dir() else self._stream_file(given)
            if others:
                self._filter_tables(others)
        self._places.close(keeps_notes=self._has_shards)

    def _can_stream(self) -> bool:
        """Return whether the options and the results' formats can do without the general reader."""
        options = self._params.options
        is_utf8 = (options.encoding or "utf8").lower().replace("-", "") in ("utf8", "utf8sig")
        other_options = replace(
            options, encoding=None, text_column=None, title_column=None, skip_unreadable=False
        )
        results = [path for path in (self._places.out, self._places.rejected) if path]
        writes_shards = self._places.is_many or all(map(is_shard_name, results))
        return is_utf8 and other_options == ReadOptions() and writes_shards

    def _stream_file(self, given: Path) -> list[Source]:
        """Filter a file or a pipe if it is a shard. Return what is left for the general reader."""
        is_pipe = str(given) == "-" or (given.exists() and not given.is_file())
        sources = [] if is_pipe else list(path_sources([given]))
        name = sources[0].name if sources else "standard input"
        with open_input(str(given)) as stream:
            self._bar.reset(None if is_pipe else given.stat().st_size)
            shard = ShardReader(name, stream)
            if self._can_stream() and self._may_be_shard(given, shard):
                place = self._places.of(name, name, None)
                result = filter_shard(shard, place, self._params, self._workers.map, self._bar.update)
                if result.summary:
                    self._record(name, result)
                    return []
            return sources or [held_input(stream, already_read=shard.raw.head)]

    def _may_be_shard(self, given: Path, shard: ShardReader) -> bool:
        suffix = given.suffix.lower()
        comes_back_as_array = suffix == ".json" and not self._places.out
        if comes_back_as_array or self._places.is_many:
            return False
        return is_shard_name(given) or (bool(shard.raw.head) and suffix not in (".csv", ".tsv"))

    def _stream_folder(self, given: Path) -> list[Source]:
        """Filter a folder's shards. Return what is left for the general reader."""
        sources = {source.name: source for source in path_sources([given])}
        tasks = [
            ShardTask(name, source.file, self._places.of(name, name, source.file))
            for name, source in sources.items()
            if source.file and is_shard_name(name) and self._can_stream()
        ]
        self._has_shards = bool(tasks)
        earlier_summaries = {task.name: task.place.finished() for task in tasks}
        unfinished = [task for task in tasks if not earlier_summaries[task.name]]
        self._bar.reset(sum(task.path.stat().st_size for task in unfinished))
        results = iter(self._filter_shards(unfinished))
        not_streamed = []
        for task in tasks:
            source = sources.pop(task.name)
            if earlier_summaries[task.name]:
                self.skipped += 1
                result = FileResult(earlier_summaries[task.name])
            else:
                result = next(results)
            if result.summary or result.error:
                self._record(task.name, result)
            else:
                not_streamed.append(source)
        for source in not_streamed:
            try:  # It may be JSON of another shape, or a failed download, which must not end the run.
                self._filter_tables([source], is_shard=True)
            except InputError as error:
                self._record(source.name, FileResult(error=str(error)))
        return [source for source in sources.values() if not (tasks and source.path.name in _BOOKKEEPING)]

    def _filter_shards(self, tasks: list[ShardTask]) -> Iterable[FileResult]:
        """Give each shard a process if that keeps them all busy, or else put them all on one at a time."""
        workers = self._workers
        sizes = [task.path.stat().st_size for task in tasks]
        if workers.jobs > 1 and sum(sizes) >= workers.jobs * max(sizes, default=1) * 0.9:
            return workers.map_long(partial(filter_in_worker, self._params), tasks, self._bar.update)
        return (filter_task(task, self._params, workers.map, self._bar.update) for task in tasks)

    def _filter_tables(self, sources: list[Source], *, is_shard: bool = False) -> None:
        params = self._params
        paths_on_disk = {str(source.path): source.file for source in sources}
        self._bar.unit = " rows"
        with open_grids(sources, params.options, params.limits, self._say) as grid_files:
            for grid_file in grid_files:
                if is_shard and not isinstance(grid_file.format, Json | Parquet):
                    raise InputError(FileMessage.NOT_A_SHARD, file=sources[0].name)
                file = FileToAnnotate(grid_file, params.options, params.annotation, params.limits)
                place = self._places.of(file.name, file.rejected_name, paths_on_disk.get(grid_file.name))
                for remark in file.columns + file.remarks:
                    self._say(remark)
                self._bar.reset(file.rows)
                summary = place.finished()
                if summary:
                    self.skipped += 1
                else:
                    summary = filter_table(file, place, params, self._workers, self._bar.update)
                self._record(file.name, FileResult(summary))

    def _record(self, name: str, result: FileResult) -> None:
        """Tell the user what is worth knowing about a file, and add it to the run's summary."""
        for remark in result.remarks:  # A thousand shards say the same.
            without_name = remark.removeprefix(name)
            if without_name not in self._remarks_made:
                self._remarks_made.add(without_name)
                self._say(remark)
        summary = result.summary
        if not summary:
            self.failed.append(name)
            self._say(result.error)
            return
        for line in summary.bad_lines:
            self._say(f"{name}, line {line}: this is not a JSON object in UTF-8, so it is left out.")
        unlisted = summary.outcomes.get(BAD_LINE, 0) - len(summary.bad_lines)
        if unlisted:
            self._say(f"{name}: and {unlisted:,} more such lines.")
        if summary.too_long:
            limit = self._params.limits.text_characters
            self._say(
                f"{name}: texts of over {limit:,} characters, which get no verdict: {summary.too_long:,}."
            )
        self.summary.add(summary, self._params.summary)

    def _say(self, text: str | Message) -> None:
        with self._bar.external_write_mode(sys.stderr):
            self._write(str(text))
