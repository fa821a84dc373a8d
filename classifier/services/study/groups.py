"""A group of rows, which is compared with another or searched alone."""

from msgspec import Struct

from classifier.models.cells import unpacked
from classifier.services.study.corpus_passages import PlacedRow


class Group(Struct, frozen=True, omit_defaults=True):
    """The rows that meet every condition that is set."""

    label: str = ""
    work: str = ""
    first: int | None = None  # This and `last` are chapter numbers.
    last: int | None = None
    column: str = ""
    value: str = ""

    def has(self, row: PlacedRow) -> bool:
        return (
            self.label in ("", row.label)
            and self.work in ("", row.work)
            and (self.first or 0) <= row.number <= (self.last or row.number)
            and (not self.column or unpacked(row.cells).get(self.column, "") == self.value)
        )
