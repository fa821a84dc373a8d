"""The loop over a table's rows, once its columns are known."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from classifier.common.limits import Limits
from classifier.common.messages import Message, RowMessage, Template
from classifier.formats import problems
from classifier.formats.events import NO_COLUMNS, Event, Layout, Notice, Record, Skipped
from classifier.formats.tables.column_names import fold
from classifier.formats.tables.marks import MarkColumns

Row = tuple[int, list[str]]  # a line number and its cells

CODE_FENCE = "```"  # around a block that was copied from a chat

REPEATED_HEADER = Message(RowMessage.REPEATED_HEADER)
EXTRA_CELLS = Message(RowMessage.EXTRA_CELLS)
NO_SEPARATOR = Message(RowMessage.NO_SEPARATOR)
REJECTED = Message(RowMessage.REJECTED)
# Matches the folded name of a column that says how a label's review ended, such as status or 审核结果.
_STATUS_NAME = re.compile(
    r"(.*[ _.])?(status|state|decision|verdict|answer)|.*(状态|狀態|审核|審核)(结果|結果)?"
)
# Matches such a column's cell when the label was turned down, such as Rejected or 未通过.
_REJECTION = re.compile(
    r"(?i)(reject|ignor|skipp?|discard)(e|ed)?|已?(拒[绝絕]|[驳駁]回|[不未]通[过過]|忽略|作[废廢])"
)


class _Oddity(NamedTuple):
    """Counts the rows that have one oddity."""

    row_count: int
    first_line: int


class RowReader:
    def __init__(
        self,
        layout: Layout,
        header: list[str],
        roles: dict[str, int],
        label: str,
        *,
        kept: dict[str, int],
        limits: Limits,
        marks: MarkColumns | None = None,
        may_rejoin: bool = True,
    ) -> None:
        """Prepare to read rows. `may_rejoin` lets extra cells be taken for the rest of the text."""
        self.file = layout.file
        self.separator = layout.separator
        self.header = header
        self.roles = roles
        self.label = label
        self.kept = list(kept.items())
        self.kept_names = {place: name for name, place in kept.items()}
        self.limits = limits
        self.marks = marks
        # Columns from here on have neither a name nor a use.
        self.named_width = len(header)
        if any(header):
            self.named_width = 1 + max(*roles.values(), *(place for place, name in enumerate(header) if name))
        self.may_rejoin = may_rejoin
        self.oddities: dict[Template, _Oddity] = {}
        places = {
            fold(name): place
            for place, name in enumerate(header)
            if "label" in roles and place not in roles.values()
        }
        self.answer_at = places.get("answer")  # Prodigy's verdict on the label that it proposed
        self.status_at = next((places[name] for name in places if _STATUS_NAME.fullmatch(name)), None)

    def read(self, rows: Iterable[Row]) -> Iterator[Event]:
        return chain(self.records(rows), self.notices())

    def records(self, rows: Iterable[Row]) -> Iterator[Record | Skipped]:
        # This runs for every row of a large import, so all that it needs is in local names.
        file = self.file
        label = self.label
        width = self.named_width
        limit = self.limits.text_characters
        text_at = self.roles["text"]
        label_at = self.roles.get("label")
        title_at = self.roles.get("title")
        source_at = self.roles.get("source")
        answer_at = self.answer_at
        status_at = self.status_at
        text_name = self.header[text_at] if self.separator else ""
        marks = self.marks
        kept = self.kept
        new = tuple.__new__  # a third of the cost of Record(...)
        for line, cells in rows:
            is_unsplit = len(cells) == 1
            if len(cells) != width and not self._fit(line, cells):
                yield Skipped(file, line, EXTRA_CELLS)
                continue
            text = cells[text_at].strip()
            if not text:
                if "".join(cells).strip():
                    reason = NO_SEPARATOR if self.separator and is_unsplit else problems.NO_TEXT
                    yield Skipped(file, line, reason)
            elif len(text) > limit:
                raise problems.too_long(file, line, self.limits)
            elif text == text_name and self._is_header(cells):
                yield Skipped(file, line, REPEATED_HEADER)
            elif answer_at is not None and fold(cells[answer_at]) in ("reject", "ignore"):
                yield Skipped(file, line, REJECTED)
            else:
                if status_at is not None and _REJECTION.fullmatch(cells[status_at].strip()):
                    self._count(RowMessage.MAYBE_REJECTED, line)
                fields = (
                    text,
                    label if label_at is None else cells[label_at].strip(),
                    "" if title_at is None else cells[title_at].strip(),
                    "" if source_at is None else cells[source_at].strip(),
                    file,
                    line,
                    self._kept_cells(cells) if kept else NO_COLUMNS,
                    None,  # model
                    False,  # was_picked
                    None,  # labels
                )
                record = new(Record, fields)
                yield marks.marked(record, cells, self.kept_names) if marks else record

    def notices(self) -> Iterator[Notice]:
        for template, oddity in self.oddities.items():
            yield Notice(self.file, Message(template, count=oddity.row_count, line=oddity.first_line))

    def _kept_cells(self, cells: list[str]) -> dict[str, str]:
        kept_cells = {}
        for name, place in self.kept:
            cell = cells[place].strip()
            if cell:
                kept_cells[name] = cell
        return kept_cells

    def _is_header(self, cells: list[str]) -> bool:
        names = self.header[: self.named_width]
        return [cell.lstrip("\ufeff").strip() for cell in cells[: self.named_width]] == names

    def _fit(self, line: int, cells: list[str]) -> bool:
        """Mend a short or long row in place, or return False if its cells cannot be told apart."""
        width = self.named_width
        text_at = self.roles["text"]
        if len(cells) < width:
            if len(cells) == 1 and cells[0].startswith(CODE_FENCE):
                cells.clear()
            cells += [""] * (width - len(cells))
        elif not "".join(cells[width:]).strip():
            pass  # The extra cells are empty.
        elif len(cells) <= len(self.header) or not self.separator:
            self._count(RowMessage.SPILLED, line)
        elif text_at == width - 1 and self.may_rejoin:
            cells[text_at] = self.separator.join(cells[text_at:])
            self._count(RowMessage.SEPARATOR_IN_TEXT, line)
        else:
            return False
        return True

    def _count(self, template: Template, line: int) -> None:
        earlier = self.oddities.get(template, _Oddity(row_count=0, first_line=line))
        self.oddities[template] = _Oddity(earlier.row_count + 1, earlier.first_line)


def parallel_records(readers: Sequence[RowReader], rows: Iterable[Row]) -> Iterator[Event]:
    """Yield a record from each of a row's texts in turn. A fault of the whole row is told once."""
    for row in rows:
        events = [event for reader in readers for event in reader.records([row])]
        yield from events if any(isinstance(event, Record) for event in events) else events[:1]
    yield from readers[0].notices()
