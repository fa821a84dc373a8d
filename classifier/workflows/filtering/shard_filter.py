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
from classifier.formats.shards.blocks import Block, Rows, value_at
from classifier.formats.shards.json_lines import encoded, object_in
from classifier.formats.tables.cells import cell_text, text_of
from classifier.formats.types.objects.fields import Keys
from classifier.formats.types.objects.json_rows import Json
from classifier.workflows.annotating.annotated_files import reading_of
from classifier.workflows.annotating.annotations import (
    FIRST_CELL,
    AnnotationParams,
    column_prefix,
    cut_down,
    in_chunks,
    judged,
)
from classifier.workflows.annotating.tables import TextColumn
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


class Fields(NamedTuple):
    """Where a shard's rows have their text."""

    text: Keys = ("text",)
    title: Keys | None = None
    prefix: str = "wenbai_"
    by: tuple[Keys, ...] = ()
    remarks: Sequence[Message] = ()


class Filtered(NamedTuple):
    kept: Any
    rejected: Any
    summary: FilterSummary


def fields_of(name: str, rows: list[bytes], params: FilterParams) -> Fields | None:
    """The general reader's choice, from the first rows. None if it finds rows inside those."""
    by = {field: tuple(field.split(".")) for field in params.summary.by}
    if not rows:
        return Fields(by=tuple(by.values()))
    source = Source(name, lambda: BytesIO(b"\n".join(rows)))
    found = grid_file(
        InputFile(source, Plan(replace(params.options, encoding="utf-8")), params.limits), Json()
    )
    (grid,) = found.grids
    column, paths = TextColumn(grid, params.options, params.limits), [each.keys for each in grid.header]
    has_text = any(value_at(object_in(row), paths[column.place]) is not None for row in rows)
    if sum(1 for _ in grid.rows()) != len(rows) or (len(rows) == 1 and not has_text):
        return None
    by |= {field: keys for field, keys in zip(grid.header, paths, strict=True) if field in by}
    title = None if column.title_place is None else paths[column.title_place]
    columns, remarks = reading_of(replace(found, name=name), params.options, params.limits)
    return Fields(
        paths[column.place], title, column_prefix(grid.header), tuple(by.values()), columns + remarks
    )


def filter_block(model: Model, block: Block, *, name: str, fields: Fields, params: FilterParams) -> Filtered:
    rows, wanted = block.parsed([fields.text, *filter(None, [fields.title]), *fields.by]), params.annotation
    texts, too_long = _texts(rows, fields, params.limits)
    columns = [list[Any]() for _ in range(FIRST_CELL + max(len(wanted.kept_columns), 3))]
    for chunk in in_chunks(model, texts):
        for whole, part in zip(columns, judged(model, chunk, wanted), strict=True):
            whole += part
    reasons, spans, labels, probabilities = columns[:4]
    for place in too_long if wanted.keep else ():
        reasons[place] = "too_long"
    kept = [place for place, reason in enumerate(reasons) if not reason]
    for place in kept if wanted.passages else ():
        texts[place] = cut_down(texts[place], spans[place])
    added = _added(fields.prefix, wanted.kept_columns, columns[FIRST_CELL:], kept)
    result = rows.taken(
        kept, added, (fields.text, [texts[each] for each in kept]) if wanted.passages else None
    )
    by = dict(zip(params.summary.by, map(rows.values, fields.by), strict=True))
    summary = summary_of(name, rows.numbers, texts, columns, by, params.summary)
    if rows.bad_lines:
        summary.outcomes[BAD_LINE] = len(rows.bad_lines)
        summary.bad_lines = [number for number, _ in rows.bad_lines[:MAX_NOTED_LINES]]
    summary.too_long = len(too_long)
    if not params.with_rejected:
        return Filtered(result, None, summary)
    others = [place for place, reason in enumerate(reasons) if reason]
    added = _added(fields.prefix, wanted.rejected_columns, [reasons, labels, probabilities], others)
    rejected = rows.taken(others, added)
    for number, line in rows.bad_lines:
        about = {"reason": BAD_LINE, "line": number, "raw": line.decode(errors="backslashreplace")}
        rejected += encoded({fields.prefix + key: value for key, value in about.items()}) + b"\n"
    return Filtered(result, rejected, summary)


def _texts(rows: Rows, fields: Fields, limits: Limits) -> tuple[list[str], list[int]]:
    """One that is too long is left empty, and its place is given."""
    texts = [each if type(each) is str else text_of(each) for each in rows.values(fields.text)]
    if fields.title:
        titles = (cell_text(each).strip() for each in rows.values(fields.title))
        texts = list(map(titled, titles, map(str.strip, texts)))
    too_long = [place for place, size in enumerate(map(len, texts)) if size > limits.text_characters]
    for place in too_long:
        texts[place] = ""
    return texts, too_long


def _added(
    prefix: str, names: list[str], columns: list[list[Any]], places: list[int]
) -> dict[str, list[Any]]:
    return {prefix + name: [own[each] for each in places] for name, own in zip(names, columns, strict=False)}
