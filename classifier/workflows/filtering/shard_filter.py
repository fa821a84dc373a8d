"""Judges one block of a shard."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any, NamedTuple

from classifier.common.limits import Limits
from classifier.common.messages import Message
from classifier.engine.scoring.model import Model
from classifier.engine.text.positions import titled
from classifier.formats import ReadOptions, Source
from classifier.formats.base import InputFile
from classifier.formats.grids import grid_file
from classifier.formats.plan import Plan
from classifier.formats.shards.blocks import Added, Block, Replacement, Rows
from classifier.formats.shards.json_lines import encoded, object_in
from classifier.formats.tables.cells import cell_text, text_of
from classifier.formats.types.objects.json_rows import Json
from classifier.formats.types.objects.paths import Keys, value_at
from classifier.workflows.annotating.annotated_files import reading_of
from classifier.workflows.annotating.annotations import (
    AnnotationColumns,
    AnnotationParams,
    column_prefix,
    cut_down,
)
from classifier.workflows.annotating.judging import in_chunks, judge
from classifier.workflows.annotating.text_column import TextColumn
from classifier.workflows.filtering.summary import (
    BAD_LINE,
    MAX_NOTED_LINES,
    FilterSummary,
    SummaryParams,
    summary_of,
)


@dataclass(frozen=True)
class FilterParams:
    annotation: AnnotationParams
    summary: SummaryParams
    options: ReadOptions
    limits: Limits
    with_rejected: bool


class ShardFields(NamedTuple):
    """The fields of a shard's rows that the filter reads. Each is a path of keys into a row."""

    text: Keys = ("text",)
    title: Keys | None = None
    prefix: str = "wenbai_"  # for the names of the added fields
    by: tuple[Keys, ...] = ()  # the fields that the summary counts by
    remarks: Sequence[Message] = ()


class FilteredBlock(NamedTuple):
    """A block's rows, in the form that `Rows.taken` gives them."""

    kept: Any
    rejected: Any
    summary: FilterSummary


def fields_of(name: str, first_rows: list[bytes], params: FilterParams) -> ShardFields | None:
    """Return the fields that the general reader would choose, or None if it finds rows inside these rows."""
    by = {field: tuple(field.replace("[].", ".").split(".")) for field in params.summary.by}
    if not first_rows:
        return ShardFields(by=tuple(by.values()))
    source = Source(name, lambda: BytesIO(b"\n".join(first_rows)))
    plan = Plan(replace(params.options, encoding="utf-8"))
    file = grid_file(InputFile(source, plan, params.limits), Json())
    (grid,) = file.grids
    column = TextColumn(grid, params.options, params.limits)
    paths = [field.keys for field in grid.header]
    text_path = paths[column.place]

    has_row_for_each_line = sum(1 for _ in grid.rows()) == len(first_rows)
    is_lone_wrapper = len(first_rows) == 1 and value_at(object_in(first_rows[0]), text_path) is None
    if is_lone_wrapper or not has_row_for_each_line:
        return None

    # A key may itself hold a dot, so the header's own path is the better one.
    by |= {field: keys for field, keys in zip(grid.header, paths, strict=True) if field in by}
    reading = reading_of(replace(file, name=name), params.options, params.limits)
    return ShardFields(
        text=text_path,
        title=None if column.title_place is None else paths[column.title_place],
        prefix=column_prefix(grid.header),
        by=tuple(by.values()),
        remarks=reading.columns + reading.remarks,
    )


def filter_block(
    model: Model, block: Block, *, name: str, fields: ShardFields, params: FilterParams
) -> FilteredBlock:
    wanted = params.annotation
    rows = block.parsed([path for path in (fields.text, fields.title, *fields.by) if path])
    texts = _texts(rows, fields)
    max_characters = params.limits.text_characters
    too_long = [place for place, length in enumerate(map(len, texts)) if length > max_characters]
    for place in too_long:
        texts[place] = ""

    columns = AnnotationColumns()
    for chunk in in_chunks(model, texts):
        columns.extend(judge(model, chunk, wanted))
    if wanted.keep:
        for place in too_long:
            columns.reason[place] = "too_long"

    kept_places = [place for place, reason in enumerate(columns.reason) if not reason]
    new_texts = None
    if wanted.passages:
        for place in kept_places:
            texts[place] = cut_down(texts[place], columns.passages[place])
        passages = [columns.passages[place] for place in kept_places]
        new_texts = Replacement(fields.text, [texts[place] for place in kept_places], passages)
    added = _added(fields.prefix, wanted.kept_columns, columns, kept_places)
    added |= _added_shares(fields.prefix, wanted.share_columns, columns, kept_places)
    kept = rows.taken(kept_places, added, new_texts)
    rejected = _rejected(rows, columns, fields.prefix, wanted) if params.with_rejected else None

    by = {field: rows.values(path) for field, path in zip(params.summary.by, fields.by, strict=True)}
    summary = summary_of(name, rows.numbers, texts, columns, by, params.summary)
    summary.too_long = len(too_long)
    if rows.bad_lines:
        summary.outcomes[BAD_LINE] = len(rows.bad_lines)
        summary.bad_lines = [line.number for line in rows.bad_lines[:MAX_NOTED_LINES]]
    return FilteredBlock(kept, rejected, summary)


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


def _added_shares(prefix: str, names: list[str], columns: AnnotationColumns, places: list[int]) -> Added:
    added = {}
    for number, name in enumerate(names):
        rows = (columns.class_shares[place] for place in places)
        added[prefix + name] = [shares[number] if shares else None for shares in rows]
    return added
