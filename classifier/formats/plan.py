"""How one file is to be read."""

import re
from dataclasses import dataclass

from classifier.common.errors import InputError
from classifier.common.messages import TableMessage
from classifier.formats.options import ReadOptions


@dataclass(frozen=True)
class Plan:
    """Says how to read one file. `label` is every row's label, unless `label_from` is "auto" or "column"."""

    options: ReadOptions
    label_from: str = "none"
    label: str = ""
    # What "auto" means if the file turns out to be plain text.
    plain_label_from: str = "none"
    plain_label: str = ""
    is_document: bool = False
    # False for the lab's tables of values. The file must then be a table, and no column need be a text.
    has_texts: bool = True
    is_one_of_many: bool = False
    # A folded column name that shows a row to be the header, for a use with names of its own.
    header_name: re.Pattern[str] | None = None

    @property
    def wants_label_column(self) -> bool:
        return self.label_from in ("auto", "column")

    def without_columns(self, file: str) -> tuple[str, str]:
        """Return `label_from` and the label, for a file that has no columns."""
        if self.label_from in ("column", "header", "sheet"):
            raise no_label_column(file)
        if self.label_from == "auto":
            return self.plain_label_from, self.plain_label
        return self.label_from, self.label


def no_label_column(file: str) -> InputError:
    return InputError(TableMessage.NO_LABEL_COLUMN, file=file)
