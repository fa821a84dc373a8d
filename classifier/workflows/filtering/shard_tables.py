"""Writes a shard's rows as a table: CSV, a workbook or a JSON array."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from classifier.common.limits import Limits
from classifier.formats import Layout, ReadOptions, Source
from classifier.formats.base import InputFile, Sheet, Table
from classifier.formats.files.compression import compressing
from classifier.formats.grids import GridFile
from classifier.formats.plan import Plan
from classifier.formats.shards.json_lines import object_in
from classifier.formats.shards.reading import ShardReader
from classifier.formats.shards.writing import PARQUET, OnNotice, rows_writer
from classifier.formats.tables.cells import ABSENT
from classifier.formats.types.objects.fields import Fields
from classifier.formats.types.objects.json_rows import Json
from classifier.formats.types.objects.parquet import Parquet
from classifier.workflows.filtering.pipeline import FilterParams, Output
from classifier.workflows.filtering.places import suffix_of


@contextmanager
def table_writer(
    out: Output,
    shard: ShardReader,
    first_rows: list[bytes],
    added: list[str],
    params: FilterParams,
    on_notice: OnNotice,
) -> Iterator[Callable[[Any], object]]:
    """Yield a function that writes what `Rows.taken` returns.

    A field may first appear in the last row, so the rows wait on disk until the header is known.
    """
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows" + (PARQUET if shard.is_parquet else ".jsonl"))
        with (
            path.open("wb") as file,
            rows_writer(
                file, path.name, from_parquet=shard.is_parquet, on_notice=lambda notice: None
            ) as write,
        ):
            yield write

        if shard.is_parquet:
            layout = Layout(shard.name, "parquet")
            items = partial(_parquet_items, Source(shard.name, lambda: path.open("rb")), params.limits)
        else:
            layout = Layout(shard.name, "json", "utf-8")
            items = partial(_json_items, path)
        # The shard's first rows give a result its columns even if it has no rows.
        all_items = chain(enumerate(map(object_in, first_rows)), items())
        added_names = set(added)
        named = params.options.columns.values()
        fields = Fields(shard.name, ((line, _without(added_names, item)) for line, item in all_items), named)
        rows = (
            fields.cells(_without(added_names, item)) + [item.get(name, ABSENT) for name in added]
            for _, item in items()
        )
        origin = Table(layout, rows=lambda: iter(()), is_typed=True)
        sheet = Sheet(origin, [], [*fields.names, *added], shows_header=True, rows=rows)
        if shard.is_parquet and suffix_of(out.name) in Json.suffixes:
            from classifier.formats.shards.conversion import Notices, sheet_for_json  # It imports Arrow.

            sheet = sheet_for_json(sheet, Notices(out.name, on_notice))
        with compressing(out.stream, out.name) as stream:
            GridFile(shard.name, Json(), []).write([sheet], suffix_of(out.name), stream)


def _without(names: set[str], item: Any) -> dict[str, Any]:
    return {name: value for name, value in item.items() if name not in names}


def _json_items(path: Path) -> Iterator[tuple[int, Any]]:
    with path.open("rb") as lines:
        yield from enumerate(map(object_in, lines), 1)


def _parquet_items(source: Source, limits: Limits) -> Iterator[tuple[int, Any]]:
    any_size = replace(limits, unpacked_bytes=sys.maxsize)
    return Parquet().items(InputFile(source, Plan(ReadOptions()), any_size))
