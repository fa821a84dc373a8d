"""What is added to each row of a file, and why a row is left out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, repeat
from typing import Annotated

from msgspec import Meta, Struct, field, structs

from classifier.common.errors import InputError
from classifier.common.messages import LabellingMessage, ModelMessage
from classifier.engine.scoring.model import Model
from classifier.engine.text.normalise import class_named

Share = Annotated[float, Meta(ge=0, le=1)]
Passages = list[list[int]]  # Each is a start and an end. They are lists because a cell shows them as JSON.


class AnnotationParams(Struct, frozen=True):
    keep: str | None = None  # the one class to keep
    min_probability: Share | None = None  # or else the model's own rule
    add_columns: bool = True
    shares: bool = False  # for a table that has long texts
    # With either of these, a row is kept by its sentences.
    min_share: Share | None = None
    passages: int = 0  # It is cut down to its passages of that class which have this many characters.

    def checked(self, model: Model) -> "AnnotationParams":
        """Return these settings with `keep` spelt as the model spells it, or raise if they do not fit."""
        for share in (self.min_probability, self.min_share):
            if share is not None and not 0 <= share <= 1:
                raise InputError(ModelMessage.SHARE_OUT_OF_RANGE)
        if self.keep is None:
            if self.min_probability is not None or not self.add_columns or self.is_by_sentence:
                raise InputError(ModelMessage.NO_CLASS_TO_KEEP)
            return self
        keep = class_named(self.keep, model.labels)
        if not keep:
            raise InputError(LabellingMessage.NO_SUCH_CLASS, label=self.keep, labels=", ".join(model.labels))
        return structs.replace(self, keep=keep)

    @property
    def is_by_sentence(self) -> bool:
        return self.min_share is not None or bool(self.passages)

    @property
    def kept_columns(self) -> list[str]:
        """Name the fields of `Annotation` that are added to a kept row."""
        if not self.add_columns:
            return []
        names = ["label", "probability", "decided", "evidence"]
        if self.shares:
            names.append("shares")
        if self.is_by_sentence:
            names.append("share")
        if self.passages:
            names.append("passages")
        return names

    @property
    def rejected_columns(self) -> list[str]:
        """Name the fields of `Annotation` that are added to a rejected row."""
        return ["reason", "label", "probability"] if self.add_columns else ["reason"]


class Annotation(Struct, gc=False, array_like=True):
    """What a model says of one row. Each field is named after the column that it fills."""

    reason: str | None  # why the row is rejected, or None if it is kept
    label: str | None
    probability: float | None
    decided: bool
    # These are None unless the settings ask for them.
    evidence: str | None = None
    shares: str | None = None  # every class's share of a long text, in words
    share: float | None = None  # the kept class's share of the text
    passages: Passages | None = None


class AnnotationColumns(Struct):
    """Many rows' annotations, as a list for each field, which is quicker to make and to send to a process.

    A list that the settings do not ask for is empty.
    """

    reason: list[str | None] = []
    label: list[str | None] = []
    probability: list[float | None] = []
    decided: list[bool] = []
    evidence: list[str] = []
    shares: list[str] = []
    share: list[float] = []
    passages: list[Passages] = []

    @classmethod
    def from_verdicts(cls, annotations: Sequence[Annotation]) -> "AnnotationColumns":
        """Return the four columns that every annotation has."""
        return cls(
            reason=[annotation.reason for annotation in annotations],
            label=[annotation.label for annotation in annotations],
            probability=[annotation.probability for annotation in annotations],
            decided=[annotation.decided for annotation in annotations],
        )

    def verdicts_only(self) -> "AnnotationColumns":
        return AnnotationColumns(self.reason, self.label, self.probability, self.decided)

    def rows(self) -> Iterator[Annotation]:
        verdicts = self.reason, self.label, self.probability, self.decided
        optional = self.evidence, self.shares, self.share, self.passages
        return map(Annotation, *verdicts, *(column or repeat(None) for column in optional))

    def extend(self, other: "AnnotationColumns") -> None:
        for column, more in zip(structs.astuple(self), structs.astuple(other), strict=True):
            column.extend(more)


class VerdictCounts(Struct):
    written: int = 0
    undecided: int = 0
    decided: dict[str, int] = field(default_factory=Counter)

    @property
    def rows(self) -> int:
        return self.undecided + sum(self.decided.values())


def column_prefix(taken: Sequence[object]) -> str:
    """Return "wenbai_", or "wenbai2_" and so on, so that a file classified twice keeps both results."""
    prefix = "wenbai_"
    numbers = count(2)
    while any(prefix + name in taken for name in Annotation.__struct_fields__):
        prefix = f"wenbai{next(numbers)}_"
    return prefix


def cut_down(text: str, passages: Iterable[Sequence[int]]) -> str:
    """Return the text's passages, one to a line."""
    return "\n".join(text[start:end] for start, end in passages)
