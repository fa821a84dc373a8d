"""The `classify` command's work on tables, shards and folders of them."""

import sys
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path

from django.core.management.base import CommandError
from tqdm import tqdm

from classifier.common.errors import InputError
from classifier.common.messages import FileMessage
from classifier.formats import ReadOptions, Source, path_sources
from classifier.formats.grids import open_grids
from classifier.formats.shards.reading import ShardReader
from classifier.formats.types.objects.json_rows import Json
from classifier.formats.types.objects.parquet import Parquet
from classifier.management.filtering.places import Places, is_shard_name
from classifier.management.filtering.shards import (
    FileResult,
    Task,
    filter_in_worker,
    filter_shard,
    filter_task,
)
from classifier.management.filtering.tables import filter_table
from classifier.management.filtering.workers import Workers
from classifier.workflows.annotating.annotated_files import FileToAnnotate
from classifier.workflows.filtering.shard_filter import FilterParams
from classifier.workflows.filtering.summary import BAD_LINE, FilterSummary

_BOOKKEEPING = "_SUCCESS", "_metadata", "_common_metadata"  # which Spark and Dask leave beside shards


class FilterRun:
    def __init__(
        self,
        places: Places,
        params: FilterParams,
        workers: Workers,
        write: Callable[[str], None],
        *,
        progress: bool | None,
    ) -> None:
        self._places, self._params, self._workers, self._write = places, params, workers, write
        self.summary, self.skipped, self.failed, self._has_shards = FilterSummary(), 0, list[str](), False
        shows = sys.stderr.isatty() if progress is None else progress
        self._bar = tqdm(unit="B", unit_scale=True, disable=not shows, leave=False, smoothing=0.05)
        self._said: set[str] = set()

    def classify(self, given: Path) -> None:
        with self._bar:
            others = self._folder(given) if given.is_dir() else self._one(given)
            if others:
                self._tables(others)
        self._places.close(keeps_notes=self._has_shards)

    def _streams(self) -> bool:
        """Only the general reader takes the other options, and writes the other formats."""
        options, outs = (
            self._params.options,
            [] if self._places.is_many else [self._places.out, self._places.rejected],
        )
        is_utf8 = (options.encoding or "utf8").lower().replace("-", "").removesuffix("sig") == "utf8"
        rest = replace(options, encoding=None, text_column=None, title_column=None, skip_unreadable=False)
        return is_utf8 and rest == ReadOptions() and all(map(is_shard_name, filter(None, outs)))

    def _one(self, given: Path) -> list[Source]:
        """What is left for the general reader."""
        is_pipe = str(given) == "-" or (given.exists() and not given.is_file())
        sources = [] if is_pipe else list(path_sources([given]))
        is_array = given.suffix.lower() == ".json" and not self._places.out
        name = sources[0].name if sources else "standard input"
        with nullcontext(sys.stdin.buffer) if str(given) == "-" else given.open("rb") as stream:
            self._bar.reset(None if is_pipe else given.stat().st_size)
            shard = ShardReader(name, stream)
            may_be = is_shard_name(given) or (
                bool(shard.raw.head) and given.suffix.lower() not in (".csv", ".tsv")
            )
            if self._streams() and may_be and not (is_array or self._places.is_many):
                place = self._places.of(name, name, None)
                outcome = filter_shard(shard, place, self._params, self._workers.map, self._bar.update)
                if outcome.summary:
                    self._note(name, outcome)
                    return []
            if sources:
                return sources
            content = shard.raw.head + stream.read(most := self._params.limits.upload_bytes)
        if len(content) > most:
            raise CommandError("Standard input is too large to hold. Name the file instead.")
        return [Source(name, lambda: BytesIO(content))]

    def _folder(self, given: Path) -> list[Source]:
        sources = {each.name: each for each in path_sources([given])}
        tasks = [
            Task(name, each.file, self._places.of(name, name, each.file))
            for name, each in sources.items()
            if each.file and is_shard_name(name) and self._streams()
        ]
        self._has_shards, done = bool(tasks), {task.name: task.place.finished() for task in tasks}
        left = [task for task in tasks if not done[task.name]]
        self._bar.reset(sum(task.path.stat().st_size for task in left))
        outcomes = iter(self._outcomes(left))
        for task in tasks:
            outcome = FileResult(done[task.name]) if done[task.name] else next(outcomes)
            self.skipped += bool(done[task.name])
            if outcome.summary or outcome.error:
                self._note(task.name, outcome)
                del sources[task.name]
        for name in [task.name for task in tasks if task.name in sources]:
            try:  # It may be JSON of another shape, or a failed download, which must not end the run.
                self._tables([sources.pop(name)], is_shard=True)
            except InputError as error:
                self._note(name, FileResult(error=str(error)))
        return [each for each in sources.values() if not (tasks and each.path.name in _BOOKKEEPING)]

    def _outcomes(self, tasks: list[Task]) -> Iterable[FileResult]:
        """A process for each shard if that keeps them all busy, and else all of them on one shard."""
        workers, sizes = self._workers, [task.path.stat().st_size for task in tasks]
        if workers.jobs > 1 and sum(sizes) >= workers.jobs * max(sizes, default=1) * 0.9:
            return workers.map_long(partial(filter_in_worker, self._params), tasks, self._bar.update)
        return (filter_task(task, self._params, workers.map, self._bar.update) for task in tasks)

    def _tables(self, sources: list[Source], *, is_shard: bool = False) -> None:
        params, files = self._params, {str(each.path): each.file for each in sources}
        self._bar.unit = " rows"
        with open_grids(sources, params.options, params.limits, lambda each: self._say(str(each))) as tables:
            for found in tables:
                if is_shard and not isinstance(found.format, Json | Parquet):
                    raise InputError(FileMessage.NOT_A_SHARD, file=sources[0].name)
                each = FileToAnnotate(found, params.options, params.annotation, params.limits)
                place = self._places.of(each.name, each.rejected_name, files.get(found.name))
                for remark in each.columns + each.remarks:
                    self._say(str(remark))
                self._bar.reset(each.rows)
                self.skipped += bool(summary := place.finished())
                summary = summary or filter_table(each, place, params, self._workers, self._bar.update)
                self._note(each.name, FileResult(summary))

    def _note(self, name: str, outcome: FileResult) -> None:
        for remark in outcome.remarks:  # A thousand shards say the same.
            if (kind := remark.removeprefix(name)) not in self._said:
                self._said.add(kind)
                self._say(remark)
        if not (summary := outcome.summary):
            self.failed.append(name)
            self._say(outcome.error)
            return
        for line in summary.bad_lines:
            self._say(f"{name}, line {line}: this is not a JSON object in UTF-8, so it is left out.")
        if more := summary.outcomes.get(BAD_LINE, 0) - len(summary.bad_lines):
            self._say(f"{name}: and {more:,} more such lines.")
        if summary.too_long:
            limit = self._params.limits.text_characters
            self._say(
                f"{name}: texts of over {limit:,} characters, which get no verdict: {summary.too_long:,}."
            )
        self.summary.add(summary, self._params.summary)

    def _say(self, text: str) -> None:
        with self._bar.external_write_mode(sys.stderr):
            self._write(text)
