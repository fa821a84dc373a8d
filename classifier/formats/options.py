"""What the user can say about files, where the automatic reading is wrong."""

from dataclasses import dataclass
from typing import Literal

NO_COLUMN = "-"


@dataclass(frozen=True)
class ReadOptions:
    """Holds the user's choices, in which None and "auto" mean automatic.

    A column is a header name, a number from 1, or NO_COLUMN.
    """

    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    text_column: str | None = None
    label_column: str | None = None
    title_column: str | None = None
    source_column: str | None = None
    label_from: Literal["auto", "column", "folder", "file", "sheet", "header", "none"] = "auto"
    label: str | None = None
    plain: Literal["auto", "lines", "document", "chapters"] = "auto"
    header_row: int | None = None  # as the file numbers its lines or rows
    sheets: list[str] | None = None  # the names of the workbook sheets to read
    drop_columns: bool = False  # those that are not the text, label, title or source
    mark_bad_bytes: bool = False
    skip_unreadable: bool = False
    # Whether a row may have any number of labels. If this is None and the files seem so, reading asks.
    multi_label: bool | None = None
    label_separator: str | None = None
    label_columns: list[str] | None = None  # in place of `label_column`, if there is one for each label
    # What a row without a label means: that it has none of them, or that nobody has labelled it yet.
    empty_labels: Literal["auto", "none", "unlabelled"] = "auto"
    # Corrections to a book's chapters, one on each line.
    add_headings: str = ""
    drop_headings: str = ""

    @property
    def columns(self) -> dict[str, str]:
        """Return the columns that the user chose, by role."""
        chosen = {
            "text": self.text_column,
            "label": self.label_column,
            "title": self.title_column,
            "source": self.source_column,
        }
        return {role: column for role, column in chosen.items() if column}
