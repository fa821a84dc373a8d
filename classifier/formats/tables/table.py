"""Rows of cells into records, for every format that has columns."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import Message, RowMessage, TableMessage
from classifier.formats import problems
from classifier.formats.events import Event, Layout, Notice, Skipped
from classifier.formats.options import NO_COLUMN
from classifier.formats.plan import Plan, no_label_column
from classifier.formats.tables.column_names import is_short_phrase
from classifier.formats.tables.columns import Columns
from classifier.formats.tables.header import count_title_rows, find_header
from classifier.formats.tables.kept_columns import kept_columns
from classifier.formats.tables.marks import MarkColumns
from classifier.formats.tables.rows import Row, RowReader, parallel_records

SAMPLE_ROWS = 1_000
SAMPLE_CHARACTERS = 2**20
MAX_COLUMNS = 16_384  # as in Excel
MARKDOWN_RULE = re.compile(r":?-{3}[-:]*")

ABOVE_TABLE = Message(RowMessage.ABOVE_TABLE)


class TableHead:
    """What a table's first rows show. A format that names its own columns gives `header`."""

    def __init__(
        self, rows: Iterator[Row], layout: Layout, plan: Plan, header: list[str] | None = None
    ) -> None:
        sample = take_sample(rows)
        for line, row in sample:
            if len(row) > MAX_COLUMNS:
                raise InputError(
                    TableMessage.TOO_MANY_CELLS, file=layout.file, line=line, limit=f"{MAX_COLUMNS:,}"
                )
        self.above: list[Row] = []
        self.sample, self.header_line = sample, 0
        is_guessed = header is None
        if header is None:
            self.above, header, self.sample = _split_head(sample, plan, layout.file)
            self.header_line = sample[len(self.above)][0] if header else 0
        if not self.sample:
            raise problems.empty(layout.file)
        # Empty rows between the header and the first row of data belong to the data.
        self.first_line = max((line for line, _ in sample if line < self.sample[0][0]), default=0) + 1
        cells = trimmed(self.sample)
        self.columns = Columns(layout.file, header, cells, _width(header, cells, layout))
        self.layout = replace(
            layout, header=bool(header), columns=self.columns.names, header_row=self.header_line or None
        )
        self.notices = []
        if is_guessed and not header and plan.options.header is None and _may_open_with_name(cells):
            self.notices.append(Message(TableMessage.MAYBE_HEADER, cell="".join(cells[0])))


def _may_open_with_name(rows: list[list[str]]) -> bool:
    """In a single column, an unknown name cannot be told from a short text."""
    first, *rest = texts = ["".join(row) for row in rows]
    if any(len(row) - row.count("") > 1 for row in rows) or not is_short_phrase(first) or first in rest:
        return False
    return (
        len(texts) > 2
        and sum(len(text) > 2 * len(first) or not is_short_phrase(text) for text in rest) > len(rest) / 2
    )


def read(
    rows: Iterator[Row], layout: Layout, plan: Plan, limits: Limits, header: list[str] | None = None
) -> Iterator[Event]:
    head = TableHead(rows, layout, plan, header)
    columns, layout = head.columns, head.layout
    try:
        classes = _parallel_columns(columns, plan)
        roles = _roles_beside(classes, columns, plan) if classes else columns.assign(plan.options)
        notices = [] if classes else _settle_label(columns, roles, plan, layout.separator)
    except InputError:
        yield layout  # so that a preview can offer the columns
        raise
    names = {role: columns.names[column] for role, column in roles.items()}
    if classes:
        names["text"] = ", ".join(columns.names[column] for column in classes)
        notices.append(Message(TableMessage.COLUMNS_AS_CLASSES, columns=names["text"]))
    marks = MarkColumns(columns.header, roles)
    used = {*roles.values(), *classes, *(marks.picked if marks.are_about_labels else ())}
    # Marks that are about labels which were not read must not pass for marks in a later export.
    renamed = set() if marks.are_about_labels else marks.places
    kept = {} if plan.options.drop_columns else kept_columns(columns, used, renamed, notices)
    label_from = "header" if classes else "column" if "label" in roles else plan.label_from
    yield replace(
        layout,
        text_column=names["text"],
        label_column=names.get("label"),
        title_column=names.get("title"),
        source_column=names.get("source"),
        label_from=label_from.replace("auto", "none"),
        kept_columns=tuple(kept),
    )
    yield from (Notice(layout.file, notice) for notice in head.notices + notices)
    yield from (Skipped(layout.file, line, ABOVE_TABLE) for line, _ in head.above)
    reader = partial(RowReader, layout, columns.header, kept=kept, limits=limits)
    body = chain(head.sample, rows)
    if classes:
        labels = {column: columns.header[column].rpartition(".")[2] for column in classes}
        yield from parallel_records(
            [reader(roles | {"text": n}, labels[n], beside=classes) for n in classes], body
        )
    else:
        has_marks = marks.places and marks.are_about_labels
        yield from reader(roles, plan.label, marks=marks if has_marks else None).read(body)


def _parallel_columns(columns: Columns, plan: Plan) -> list[int]:
    if plan.label_from == "header":
        if found := columns.parallel(any_names=True):
            return found
        raise InputError(TableMessage.NO_CLASS_COLUMNS, file=columns.file)
    is_open = plan.label_from == "auto" and not {"text", "label"} & plan.options.columns.keys()
    return columns.parallel(any_names=False) if is_open else []


def _roles_beside(classes: list[int], columns: Columns, plan: Plan) -> dict[str, int]:
    roles = columns.assign(replace(plan.options, text_column=str(classes[0] + 1), label_column=NO_COLUMN))
    return {role: column for role, column in roles.items() if column not in classes[1:]}


def take_sample(rows: Iterator[Row]) -> list[Row]:
    """The first rows that are not empty."""
    sample, size = [], 0
    for row in rows:
        if content := "".join(row[1]).strip():
            sample.append(row)
            size += len(content) + len(row[1])
            if len(sample) == SAMPLE_ROWS or (size > SAMPLE_CHARACTERS and len(sample) > 2):
                break
    return sample


def trimmed(rows: list[Row]) -> list[list[str]]:
    return [[cell.strip() for cell in cells] for _, cells in rows]


def _split_head(sample: list[Row], plan: Plan, file: str) -> tuple[list[Row], list[str], list[Row]]:
    """The rows above the table, its header (empty if it has none), and the rows of data."""
    cells = trimmed(sample)
    if chosen := plan.options.header_row:
        place = next((place for place, (line, _) in enumerate(sample) if line == chosen), None)
        if place is None:
            raise InputError(TableMessage.BAD_HEADER_ROW, file=file, row=chosen)
    else:
        place = find_header(cells, plan) if cells else None
    if place is None:
        titles = count_title_rows(cells) if plan.options.header is None else 0
        return sample[:titles], [], sample[titles:]
    has_rule = any(
        len(row) > 1 and all(map(MARKDOWN_RULE.fullmatch, filter(None, row)))
        for row in cells[place + 1 :][:1]
    )
    return sample[:place], cells[place], sample[place + 1 + has_rule :]


def _width(header: list[str], rows: list[list[str]], layout: Layout) -> int:
    if header:
        return len(header)
    widths = Counter(map(len, rows))
    if not layout.separator:
        return max(widths)
    # Separators inside texts only add cells, so the narrowest common width is the table's.
    split = {width: count for width, count in widths.items() if width > 1}
    if 2 * sum(split.values()) < len(rows) + (layout.separator != "\t"):
        return 1
    return min(width for width, count in split.items() if 4 * count >= max(split.values()))


def _settle_label(
    columns: Columns, roles: dict[str, int], plan: Plan, separator: str | None
) -> list[Message]:
    """Put the label's column in `roles`, or take it out, and say what was guessed."""
    if not plan.wants_label_column:
        roles.pop("label", None)
        is_guess = plan.label_from == "sheet" and plan.options.label_from == "auto"
        if plan.label_from == "sheet" and not plan.label:
            raise no_label_column(columns.file)
        return [Message(TableMessage.SHEET_AS_LABEL, label=plan.label)] if is_guess else []
    if "label" in roles or plan.options.label_column == NO_COLUMN:
        return []
    candidates = columns.label_candidates(roles)
    if len(candidates) > 1:
        raise InputError(
            TableMessage.SEVERAL_LABEL_COLUMNS,
            file=columns.file,
            columns=", ".join(columns.names[column] for column in candidates),
        )
    if candidates:
        labels = columns.values[candidates[0]]
        # Commas also part clauses, and two columns may be an original and its translation.
        if separator == "," and len(set(labels)) == len(labels) > 2 and max(map(len, labels)) > 3:
            raise InputError(
                TableMessage.LABELS_ALL_DIFFER, file=columns.file, column=columns.names[candidates[0]]
            )
        roles["label"] = candidates[0]
        return (
            [Message(TableMessage.GUESSED_LABEL_COLUMN, column=columns.names[candidates[0]])]
            if any(columns.header)
            else []
        )
    if plan.label_from == "column":
        raise no_label_column(columns.file)
    return (
        [Message(TableMessage.UNLABELLED, column=columns.names[roles["text"]])]
        if columns.unused(roles)
        else []
    )
