"""What reading yields."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from classifier.common.label_sets import LabelSet
from classifier.common.messages import Message

NO_COLUMNS: Mapping[str, str] = {}


class Record(NamedTuple):
    """Holds one text. Label, title and source are "" when absent, and `line` is where the text starts."""

    text: str
    label: str
    title: str
    source: str
    file: str
    line: int
    columns: Mapping[str, str] = NO_COLUMNS  # the row's other cells, by name, without the empty ones
    # An export's marks: the name of the model that gave the label, which may be "", and a picked row's.
    model: str | None = None
    was_picked: bool = False
    # In place of `label` where a row may have any number. None means that nobody has labelled it yet.
    labels: LabelSet | None = None

    @property
    def is_labelled(self) -> bool:
        return bool(self.label) or self.labels is not None


@dataclass(frozen=True)
class Skipped:
    """Reports a row that gave no record, or a whole file when `line` is 0."""

    file: str
    line: int
    reason: Message


@dataclass(frozen=True)
class Notice:
    """Reports a guess or an oddity that the user should check."""

    file: str
    message: Message


@dataclass(frozen=True)
class Layout:
    """Reports how a file is being read. Each `*_column` is one of `columns`, and valid in `ReadOptions`."""

    file: str
    format: str
    encoding: str | None = None
    header: bool = False
    columns: tuple[str, ...] = ()
    text_column: str | None = None
    label_column: str | None = None
    title_column: str | None = None
    source_column: str | None = None
    separator: str | None = None
    label_from: str = "none"
    header_row: int | None = None
    kept_columns: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()  # all that the workbook has
    sheets_read: tuple[str, ...] = ()
    label_columns: tuple[str, ...] = ()  # in place of `label_column`, if there are several


Event = Record | Skipped | Notice | Layout
