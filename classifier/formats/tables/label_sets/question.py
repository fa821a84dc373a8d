"""The question that is put to the user when files seem to give a row several labels."""

from collections.abc import Sequence
from typing import NamedTuple

from classifier.common.errors import InputError
from classifier.common.messages import Template
from classifier.formats.events import Layout

SHOWN_EXAMPLES = 3
EXPORT_COLUMN = "labels"  # the first column of a multi-label corpus's export


class Sighting(NamedTuple):
    """Holds a row that seems to have several labels."""

    labels: Sequence[str]
    text: str


class SeveralLabelsError(InputError):
    """Says that the user must tell whether a row may have several labels. The message gives the evidence."""

    examples: Sequence[Sighting] = ()

    def __init__(self, template: Template, examples: Sequence[Sighting], /, **values: object) -> None:
        super().__init__(template, **values)
        self.examples = examples[:SHOWN_EXAMPLES]


def is_own_export(layout: Layout) -> bool:
    """Say whether a table has the columns of a multi-label corpus's export, and is read by its labels."""
    has_columns = layout.columns[:4] == (EXPORT_COLUMN, "text", "title", "source")
    return has_columns and layout.label_column == EXPORT_COLUMN
