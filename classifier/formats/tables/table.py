"""Rows of cells into records, for every format that has columns."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import LabelSetMessage, Message, RowMessage, TableMessage
from classifier.formats import problems
from classifier.formats.events import Event, Layout, Notice, Skipped
from classifier.formats.options import NO_COLUMN
from classifier.formats.plan import Plan, no_label_column
from classifier.formats.tables.column_names import is_short_phrase, last_part
from classifier.formats.tables.columns import Columns
from classifier.formats.tables.header import count_title_rows, count_wide_rows, find_header
from classifier.formats.tables.kept_columns import kept_columns
from classifier.formats.tables.label_sets.columns import LabelColumns, ListColumn, find_label_columns
from classifier.formats.tables.marks import MarkColumns
from classifier.formats.tables.rows import Row, RowReader, parallel_records

SAMPLE_ROWS = 1_000
SAMPLE_CHARACTERS = 2**20
MAX_COLUMNS = 16_384  # as in Excel
# Matches a cell of the line under a Markdown table's header, such as --- or :---:.
MARKDOWN_RULE = re.compile(r":?-{3}[-:]*")

ABOVE_TABLE = Message(RowMessage.ABOVE_TABLE)


class TableHead:
    """Works out a table's header and columns from its first rows, which it takes from `rows`.

    A format that names its own columns gives `header`.
    """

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
        self.sample = sample
        self.header_line = 0
        is_guessed = header is None
        if header is None:
            self.above, header, self.sample = _split_head(sample, plan, layout.file)
            if header:
                self.header_line, _cells = sample[len(self.above)]
        if not self.sample:
            raise problems.empty(layout.file)
        # Empty rows between the header and the first row of data belong to the data.
        data_line, _cells = self.sample[0]
        self.first_line = max((line for line, _ in sample if line < data_line), default=0) + 1
        cells = trimmed(self.sample)
        self.columns = Columns(layout.file, header, cells, _width(header, cells, layout))
        self.layout = replace(
            layout, header=bool(header), columns=self.columns.names, header_row=self.header_line or None
        )
        self.notices = []
        if is_guessed and not header and plan.options.header is None and _may_open_with_name(cells):
            self.notices.append(Message(TableMessage.MAYBE_HEADER, cell="".join(cells[0])))


def _may_open_with_name(rows: list[list[str]]) -> bool:
    """Say whether a single column opens with a short text, which cannot be told from an unknown name."""
    first, *rest = ["".join(row) for row in rows]
    if count_wide_rows(rows) or not is_short_phrase(first) or first in rest:
        return False
    longer_count = sum(len(text) > 2 * len(first) or not is_short_phrase(text) for text in rest)
    return len(rest) > 1 and longer_count > len(rest) / 2


def read(
    rows: Iterator[Row], layout: Layout, plan: Plan, limits: Limits, header: list[str] | None = None
) -> Iterator[Event]:
    """Yield the table's Layout, then its notices, records and skipped rows."""
    head = TableHead(rows, layout, plan, header)
    columns = head.columns
    layout = head.layout
    try:
        classes = _parallel_columns(columns, plan)
        roles = _roles_beside(classes, columns, plan) if classes else columns.assign(plan.options)
        label_columns, notices = (None, []) if classes else _settle_labels(head, roles, plan)
    except InputError:
        yield layout  # so that a preview can offer the columns
        raise
    names = {role: columns.names[column] for role, column in roles.items()}
    if classes:
        names["text"] = ", ".join(columns.names[column] for column in classes)
        notices.append(Message(TableMessage.COLUMNS_AS_CLASSES, columns=names["text"]))
    marks = MarkColumns(columns.header, roles)
    used = {*roles.values(), *classes}
    if label_columns:
        used.update(label_columns.places)
    if marks.are_about_labels:
        used.update(marks.picked)
    # Marks that are about labels which were not read must not pass for marks in a later export.
    renamed = set() if marks.are_about_labels else marks.places
    kept = {} if plan.options.drop_columns else kept_columns(columns, used, renamed, notices)
    if classes:
        label_from = "header"
    elif "label" in roles or label_columns:
        label_from = "column"
    else:
        label_from = "none" if plan.label_from == "auto" else plan.label_from
    yield replace(
        layout,
        text_column=names["text"],
        label_column=names.get("label"),
        title_column=names.get("title"),
        source_column=names.get("source"),
        label_from=label_from,
        kept_columns=tuple(kept),
        label_columns=label_columns.names if label_columns and "label" not in roles else (),
    )
    yield from (Notice(layout.file, notice) for notice in head.notices + notices)
    yield from (Skipped(layout.file, line, ABOVE_TABLE) for line, _ in head.above)
    reader = partial(RowReader, layout, columns.header, kept=kept, limits=limits)
    body = chain(head.sample, rows)
    row_marks = marks if marks.places and marks.are_about_labels else None
    if classes:
        readers = [
            reader(roles | {"text": column}, last_part(columns.header[column]), may_rejoin=False)
            for column in classes
        ]
        yield from parallel_records(readers, body)
    elif label_columns:
        yield from label_columns.records(reader(roles, plan.label), body, row_marks)
    else:
        yield from reader(roles, plan.label, marks=row_marks).read(body)


def _parallel_columns(columns: Columns, plan: Plan) -> list[int]:
    """Return the columns that are each a class, or an empty list for an ordinary table."""
    if plan.label_from == "header":
        classes = columns.parallel(any_names=True)
        if not classes:
            raise InputError(TableMessage.NO_CLASS_COLUMNS, file=columns.file)
        return classes
    may_guess = plan.label_from == "auto" and not {"text", "label"} & plan.options.columns.keys()
    return columns.parallel(any_names=False) if may_guess else []


def _roles_beside(classes: list[int], columns: Columns, plan: Plan) -> dict[str, int]:
    """Return each role's column in a table whose classes are columns. The first class stands for the text."""
    roles = columns.assign(replace(plan.options, text_column=str(classes[0] + 1), label_column=NO_COLUMN))
    return {role: column for role, column in roles.items() if column not in classes[1:]}


def take_sample(rows: Iterator[Row]) -> list[Row]:
    """Take the first rows that are not empty from `rows`, and return them."""
    sample = []
    size = 0
    for line, cells in rows:
        content = "".join(cells).strip()
        if content:
            sample.append((line, cells))
            size += len(content) + len(cells)
            if len(sample) == SAMPLE_ROWS or (size > SAMPLE_CHARACTERS and len(sample) > 2):
                break
    return sample


def trimmed(rows: list[Row]) -> list[list[str]]:
    return [[cell.strip() for cell in cells] for _, cells in rows]


def _split_head(sample: list[Row], plan: Plan, file: str) -> tuple[list[Row], list[str], list[Row]]:
    """Return the rows above the table, its header (empty if it has none), and the rows of data."""
    cells = trimmed(sample)
    chosen = plan.options.header_row
    if chosen:
        place = next((place for place, (line, _) in enumerate(sample) if line == chosen), None)
        if place is None:
            raise InputError(TableMessage.BAD_HEADER_ROW, file=file, row=chosen)
    else:
        place = find_header(cells, plan) if cells else None
    if place is None:
        titles = count_title_rows(cells) if plan.options.header is None else 0
        return sample[:titles], [], sample[titles:]
    first_data = place + 1
    if first_data < len(cells) and _is_markdown_rule(cells[first_data]):
        first_data += 1
    return sample[:place], cells[place], sample[first_data:]


def _is_markdown_rule(row: list[str]) -> bool:
    return len(row) > 1 and all(MARKDOWN_RULE.fullmatch(cell) for cell in row if cell)


def _width(header: list[str], rows: list[list[str]], layout: Layout) -> int:
    """Return how many columns the table has."""
    if header:
        return len(header)
    widths = Counter(map(len, rows))
    if not layout.separator:
        return max(widths)
    # Separators inside texts only add cells, so the narrowest common width is the table's.
    split = {width: count for width, count in widths.items() if width > 1}
    split_count = sum(split.values())
    # Texts seldom hold a tab, so half the rows are proof enough. Any other mark needs more than half.
    is_split = split_count >= len(rows) / 2 if layout.separator == "\t" else split_count > len(rows) / 2
    if not is_split:
        return 1
    return min(width for width, count in split.items() if 4 * count >= max(split.values()))


def _settle_labels(
    head: TableHead, roles: dict[str, int], plan: Plan
) -> tuple[LabelColumns | None, list[Message]]:
    """Settle `roles`, and return the columns of label sets, if those are read, and what was guessed."""
    columns = head.columns
    options = plan.options
    may_have_sets = plan.wants_label_column and options.multi_label is not False
    found = find_label_columns(columns, roles, options) if may_have_sets else None
    if found is None:
        notices = _settle_label(columns, roles, plan, head.layout.separator)
        reads_sets = options.multi_label and "label" in roles
        return ListColumn(columns, roles["label"]) if reads_sets else None, notices
    if not options.multi_label:
        raise found.question(columns.file, head.sample, roles["text"])
    roles.pop("label", None)
    if isinstance(found, ListColumn):
        roles["label"] = found.places[0]
    notice = Message(LabelSetMessage.LABEL_COLUMNS_READ, columns=", ".join(found.names))
    return found, [] if options.label_columns else [notice]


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
    column = _guessed_label(columns, roles, plan)
    if column is not None:
        labels = columns.values[column]
        # Commas also part clauses, and two columns may be an original and its translation.
        if separator == "," and len(set(labels)) == len(labels) > 2 and max(map(len, labels)) > 3:
            raise InputError(TableMessage.LABELS_ALL_DIFFER, file=columns.file, column=columns.names[column])
        if plan.label_from != "column" and columns.tells_rows_apart(column):
            return [Message(TableMessage.UNLABELLED, column=columns.names[roles["text"]])]
        roles["label"] = column
        if any(columns.header):
            return [Message(TableMessage.GUESSED_LABEL_COLUMN, column=columns.names[column])]
        return []
    if plan.label_from == "column":
        raise no_label_column(columns.file)
    if columns.unused(roles):
        return [Message(TableMessage.UNLABELLED, column=columns.names[roles["text"]])]
    return []


def _guessed_label(columns: Columns, roles: dict[str, int], plan: Plan) -> int | None:
    """Return the one column that looks like labels, if there is one. The user must choose among several."""
    candidates = columns.label_candidates(roles)
    if len(candidates) < 2:
        return candidates[0] if candidates else None
    if plan.label_from == "auto" and columns.provenance():
        return None  # A catalogue of documents has many such columns, and needs no label.
    raise InputError(
        TableMessage.SEVERAL_LABEL_COLUMNS,
        file=columns.file,
        columns=", ".join(columns.names[column] for column in candidates),
    )
