"""What is added to each row of a file, and why a row is left out."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, repeat
from typing import Annotated, Self

from msgspec import Meta, Struct, structs

from classifier.common.errors import InputError
from classifier.common.messages import FilterMessage, LabellingMessage, Message, ModelMessage
from classifier.engine.scoring.model import Model
from classifier.engine.text.normalise import class_named
from classifier.formats.tables.cells import cell_text
from classifier.workflows.degree_scale import has_degree

Share = Annotated[float, Meta(ge=0, le=1)]
Passages = list[list[int]]  # Each is a start and an end. They are lists because a cell shows them as JSON.
# A row's labels, as a list or as its JSON text. It is None for a row that has no verdict.
LabelsCell = list[str] | str | None
SCREENED = "screened"  # the reason of a row that was rejected before the model ran, and so has no verdict
_CLASS_SHARE = "share_"  # and then the class
_MAX_SHARE_COLUMNS = 100
# A multi-label model's columns have these names, and then the label.
HAS_LABEL = "has_"
LABEL_PROBABILITY = "probability_"


class AnnotationParams(Struct, frozen=True):
    """What a user asks of a run. A multi-label model's run has `MultiLabelParams` in their place."""

    keep: str | None = None  # the one class to keep
    min_probability: Share | None = None  # or else the model's own rule
    add_columns: bool = True
    shares: bool = False  # for a table that has long texts
    # With either of these, a row is kept by its sentences.
    min_share: Share | None = None
    passages: int = 0  # It is cut down to its passages of that class which have this many characters.
    screen: bool = False  # No figure is wanted about a rejected row, so it may be SCREENED.
    # With `shares`, `checked` sets these from the model.
    degree: bool = False
    share_labels: tuple[str, ...] = ()  # the classes that get a column each
    also_keep: tuple[str, ...] = ()  # further labels to keep, which only a multi-label model takes

    def checked(self, model: Model) -> "AnnotationParams":
        """Return these settings fitted to the model's classes, or raise if they do not fit."""
        if self.also_keep:
            raise InputError(FilterMessage.KEEPS_ONE_CLASS)
        return self._with_keep_among(model.labels)._with_columns_for(model.labels)

    def _with_keep_among(self, labels: tuple[str, ...]) -> Self:
        """Return these settings with the classes to keep spelled as the model spells them, or raise."""
        for share in (self.min_probability, self.min_share):
            if share is not None and not 0 <= share <= 1:
                raise InputError(ModelMessage.SHARE_OUT_OF_RANGE)
        if self.keep is None:
            if self.min_probability is not None or not self.add_columns or self.is_by_sentence:
                raise InputError(ModelMessage.NO_CLASS_TO_KEEP)
            return self
        also_keep = tuple(_class_among(labels, name) for name in self.also_keep)
        return structs.replace(self, keep=_class_among(labels, self.keep), also_keep=also_keep)

    def _with_columns_for(self, labels: tuple[str, ...]) -> "AnnotationParams":
        if not (self.shares and self.add_columns):
            return self
        share_labels = labels if len(labels) <= _MAX_SHARE_COLUMNS else ()
        return structs.replace(self, degree=has_degree(labels), share_labels=share_labels)

    def for_short_texts(self) -> "AnnotationParams":
        """Return these settings without the columns that only a long text fills."""
        return structs.replace(self, shares=False, degree=False, share_labels=())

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
        if self.degree:
            names.append("degree")
        return names

    @property
    def class_columns(self) -> list[str]:
        """Name the columns that follow `kept_columns`, and hold an annotation's `class_cells`."""
        return [_CLASS_SHARE + label for label in self.share_labels]

    @property
    def rejected_columns(self) -> list[str]:
        """Name the fields of `Annotation` that are added to a rejected row."""
        return ["reason", "label", "probability"] if self.add_columns else ["reason"]

    @property
    def sample_columns(self) -> list[str]:
        """Name the fields of `Annotation` that a sample shows."""
        return ["label", "probability"]

    @property
    def remarks(self) -> list[Message]:
        """Return what the user should be told about the columns."""
        return []


def _class_among(labels: tuple[str, ...], name: str) -> str:
    label = class_named(name, labels)
    if not label:
        raise InputError(LabellingMessage.NO_SUCH_CLASS, label=name, labels=", ".join(labels))
    return label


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
    degree: float | None = None
    class_cells: list[float] | None = None  # for the columns that each class has to itself
    labels: LabelsCell = None  # from a multi-label model, the likeliest first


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
    degree: list[float | None] = []
    class_cells: list[list[int | float] | None] = []
    labels: list[LabelsCell] = []

    def verdicts_only(self) -> "AnnotationColumns":
        return AnnotationColumns(self.reason, self.label, self.probability, self.decided, labels=self.labels)

    def with_labels_as_text(self) -> "AnnotationColumns":
        """Return a copy for a table, whose cells hold lists as JSON text."""
        return structs.replace(self, labels=list(map(cell_text, self.labels)))

    def rows(self) -> Iterator[Annotation]:
        verdicts = self.reason, self.label, self.probability, self.decided
        optional = (
            self.evidence,
            self.shares,
            self.share,
            self.passages,
            self.degree,
            self.class_cells,
            self.labels,
        )
        return map(Annotation, *verdicts, *(column or repeat(None) for column in optional))

    def extend(self, other: "AnnotationColumns") -> None:
        for column, more in zip(structs.astuple(self), structs.astuple(other), strict=True):
            column.extend(more)


def column_prefix(taken: Sequence[object]) -> str:
    """Return "wenbai_", or "wenbai2_" and so on, so that a file classified twice keeps both results."""
    prefix = "wenbai_"
    numbers = count(2)
    while any(_is_added_column(str(name), prefix) for name in taken):
        prefix = f"wenbai{next(numbers)}_"
    return prefix


def _is_added_column(name: str, prefix: str) -> bool:
    is_field = any(name == prefix + field for field in Annotation.__struct_fields__)
    return is_field or name.startswith(
        (prefix + _CLASS_SHARE, prefix + HAS_LABEL, prefix + LABEL_PROBABILITY)
    )


def cut_down(text: str, passages: Iterable[Sequence[int]]) -> str:
    """Return the text's passages, one to a line."""
    return "\n".join(text[start:end] for start, end in passages)
