"""What a study is asked to do."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from classifier.engine.study.style import MAX_FEATURES
from classifier.engine.study.tokens import Unit
from classifier.models.cells import unpacked
from classifier.services.study.corpus_passages import PlacedRow

Delta = Literal["burrows", "cosine"]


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


class StudyParams(Struct, frozen=True):
    kind: Literal["profile", "keyness", "style"]
    corpus_ids: list[int]
    model: str = "default"  # for a profile
    unit: Unit = "characters"
    # These are compared. If the second sets nothing, it is all the other rows.
    groups: tuple[Group, Group] = (Group(), Group())
    # The rest are for style.
    work: str = ""
    features: Annotated[int, Meta(ge=2, le=MAX_FEATURES)] = 100
    word_list: str = ""  # a list's id, or a key of FUNCTION_WORDS
    delta: Delta = "burrows"
