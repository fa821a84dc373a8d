"""Reads and writes back a shard, which is a JSON Lines or Parquet file of any size, as a stream."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any, NamedTuple

from classifier.engine.text.positions import titled
from classifier.formats import ReadOptions, Source
from classifier.formats.base import InputFile
from classifier.formats.grids import grid_file
from classifier.formats.plan import Plan
from classifier.formats.shards.blocks import Added, Block, Replacement, Rows
from classifier.formats.shards.json_lines import encoded, object_in
from classifier.formats.shards.reading import ShardReader
from classifier.formats.shards.writing import rows_writer
from classifier.formats.tables.cells import cell_text, text_of
from classifier.formats.types.objects.json_rows import Json
from classifier.formats.types.objects.paths import Keys, value_at
from classifier.workflows.annotating.annotations import (
    AnnotationColumns,
    AnnotationParams,
    column_prefix,
    cut_down,
)
from classifier.workflows.annotating.reading_remarks import Reading, reading_of
from classifier.workflows.annotating.text_column import TextColumn
from classifier.workflows.filtering.pipeline import FilterParams, JudgeBlocks, Output, RowFile, TextRows
from classifier.workflows.filtering.places import is_shard_name
from classifier.workflows.filtering.shard_tables import table_writer
from classifier.workflows.filtering.summary import BAD_LINE

# Matches a line that is a comment or a code fence, as in JSON that was copied from a chat or a page.
_COPIED_JSON = re.compile(rb"(?m)^(\xef\xbb\xbf)?[ \t]*(//|```)")
_SEARCHED_BYTES = 2**12


class ShardFields(NamedTuple):
    """The fields of a shard's rows that the filter reads. Each is a path of keys into a row."""

    text: Keys = ("text",)
    title: Keys | None = None
    prefix: str = "wenbai_"  # for the names of the added fields
    by: tuple[Keys, ...] = ()  # the fields that the summary counts by


class ShardFile(RowFile):
    """A shard. A block is parsed, judged and put together again by one process, and only written here."""

    def __init__(
        self,
        shard: ShardReader,
        first_rows: list[bytes],
        fields: ShardFields,
        reading: Reading,
        params: FilterParams,
    ) -> None:
        self.name = shard.name
        self.columns, self.remarks = reading
        self._shard = shard
        self._first_rows = first_rows
        self._fields = fields
        self._params = params
        self.on_bytes: Callable[[int], object] = lambda size: None  # for a progress bar

    def write(self, judge_blocks: JudgeBlocks, kept: Output, rejected: Output | None) -> None:
        wanted = self._params.annotation
        blocks = (_ShardBlock(block, self._fields, self._params) for block in self._shard.blocks())
        bytes_counted = 0
        with ExitStack() as writers:
            write_kept = writers.enter_context(self._writer(kept, wanted.kept_columns + wanted.class_columns))
            if rejected:
                write_rejected = writers.enter_context(self._writer(rejected, wanted.rejected_columns))
            for kept_rows, rejected_rows in judge_blocks(blocks, wanted):
                write_kept(kept_rows)
                if rejected:
                    write_rejected(rejected_rows)
                # A Parquet reader also seeks backwards.
                bytes_read = max(self._shard.bytes_read, bytes_counted)
                self.on_bytes(bytes_read - bytes_counted)
                bytes_counted = bytes_read

    def _writer(self, out: Output, added: list[str]) -> AbstractContextManager[Callable[[Any], object]]:
        if not out.name and self.name.lower().endswith(".json"):
            out = out._replace(name=self.name)
        if not out.name or is_shard_name(out.name):
            return rows_writer(
                out.stream, out.name, from_parquet=self._shard.is_parquet, on_notice=self.remarks.append
            )
        added_names = [self._fields.prefix + name for name in added]
        return table_writer(
            out, self._shard, self._first_rows, added_names, self._params, self.remarks.append
        )


def shard_file(shard: ShardReader, params: FilterParams) -> ShardFile | None:
    """Return the file as a shard, or None if it or the reading options need the general reader."""
    if not _can_stream(params.options):
        return None
    if not shard.is_parquet and _COPIED_JSON.search(shard.raw.head, endpos=_SEARCHED_BYTES):
        return None
    first_rows = shard.first_rows()
    if first_rows is None:
        return None
    found = _fields_of(shard.name, first_rows, params)
    return ShardFile(shard, first_rows, *found, params) if found else None


def _can_stream(options: ReadOptions) -> bool:
    is_utf8 = (options.encoding or "utf8").lower().replace("-", "") in ("utf8", "utf8sig")
    others = replace(options, encoding=None, text_column=None, title_column=None, skip_unreadable=False)
    return is_utf8 and others == ReadOptions()


def _fields_of(
    name: str, first_rows: list[bytes], params: FilterParams
) -> tuple[ShardFields, Reading] | None:
    """Return the fields that the general reader would choose, or None if it finds rows inside these rows."""
    by = {field: tuple(field.replace("[].", ".").split(".")) for field in params.summary.by}
    if not first_rows:
        return ShardFields(by=tuple(by.values())), Reading([], [])
    source = Source(name, lambda: BytesIO(b"\n".join(first_rows)))
    plan = Plan(replace(params.options, encoding="utf-8"))
    file = grid_file(InputFile(source, plan, params.limits), Json())
    (grid,) = file.grids
    column = TextColumn(grid, params.options)
    paths = [field.keys for field in grid.header]
    text_path = paths[column.place]

    has_row_for_each_line = sum(1 for _ in grid.rows()) == len(first_rows)
    is_lone_wrapper = len(first_rows) == 1 and value_at(object_in(first_rows[0]), text_path) is None
    if is_lone_wrapper or not has_row_for_each_line:
        return None

    # A key may itself hold a dot, so the header's own path is the better one.
    by |= {field: keys for field, keys in zip(grid.header, paths, strict=True) if field in by}
    fields = ShardFields(
        text=text_path,
        title=None if column.title_place is None else paths[column.title_place],
        prefix=column_prefix(grid.header),
        by=tuple(by.values()),
    )
    return fields, reading_of(replace(file, name=name), params.options)


@dataclass(frozen=True)
class _ShardBlock:
    block: Block
    fields: ShardFields
    params: FilterParams

    def parsed(self) -> TextRows:
        fields = self.fields
        rows = self.block.parsed([path for path in (fields.text, fields.title, *fields.by) if path])
        return _ShardRows(rows, fields, self.params)


class _ShardRows(TextRows):
    def __init__(self, rows: Rows, fields: ShardFields, params: FilterParams) -> None:
        by = {name: rows.values(path) for name, path in zip(params.summary.by, fields.by, strict=True)}
        bad_lines = [line.number for line in rows.bad_lines]
        super().__init__(rows.numbers, _texts(rows, fields), by, bad_lines=bad_lines)
        self._rows = rows
        self._fields = fields
        self._params = params

    def for_writer(self, columns: AnnotationColumns) -> tuple[Any, Any]:
        """Return the kept rows and the rejected ones, in the form that `Rows.taken` gives them."""
        wanted = self._params.annotation
        prefix = self._fields.prefix
        places = [place for place, reason in enumerate(columns.reason) if not reason]
        new_texts = None
        if wanted.passages:
            passages = [columns.passages[place] for place in places]
            cut_texts = [cut_down(self.texts[place], columns.passages[place]) for place in places]
            new_texts = Replacement(self._fields.text, cut_texts, passages)
        added = _added(prefix, wanted.kept_columns, columns, places)
        added |= _added_class_cells(prefix, wanted.class_columns, columns, places)
        rejected = _rejected(self._rows, columns, prefix, wanted) if self._params.with_rejected else None
        return self._rows.taken(places, added, new_texts), rejected


def _texts(rows: Rows, fields: ShardFields) -> list[str]:
    texts = [value if type(value) is str else text_of(value) for value in rows.values(fields.text)]
    if not fields.title:
        return texts
    titles = rows.values(fields.title)
    return [titled(cell_text(title).strip(), text.strip()) for title, text in zip(titles, texts, strict=True)]


def _rejected(rows: Rows, columns: AnnotationColumns, prefix: str, wanted: AnnotationParams) -> Any:
    """Return the rejected rows, and then a new row for each line that could not be parsed."""
    places = [place for place, reason in enumerate(columns.reason) if reason]
    rejected = rows.taken(places, _added(prefix, wanted.rejected_columns, columns, places))
    for line in rows.bad_lines:
        row = {"reason": BAD_LINE, "line": line.number, "raw": line.content.decode(errors="backslashreplace")}
        rejected += encoded({prefix + key: value for key, value in row.items()}) + b"\n"
    return rejected


def _added(prefix: str, names: list[str], columns: AnnotationColumns, places: list[int]) -> Added:
    added = {}
    for name in names:
        column = getattr(columns, name)
        added[prefix + name] = [column[place] for place in places]
    return added


def _added_class_cells(prefix: str, names: list[str], columns: AnnotationColumns, places: list[int]) -> Added:
    added = {}
    for number, name in enumerate(names):
        rows = (columns.class_cells[place] for place in places)
        added[prefix + name] = [cells[number] if cells else None for cells in rows]
    return added
