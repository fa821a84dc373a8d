"""What templates/cards/deck.html shows: one row, and the keys that answer it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.contrib.auth.models import User

from classifier.engine.text.positions import titled
from classifier.models import Answer, Card, Label, Row
from classifier.presenters.highlights import Segment, highlighted
from classifier.presenters.tones import tone
from classifier.services.cards import dealing, keys
from classifier.services.cards.deck import Deck


class ClassButton(NamedTuple):
    field: str  # of the card's form
    value: str
    name: str
    key: str
    guidance: str = ""


@dataclass
class CardFace:
    row_id: int
    text: str
    buttons: list[ClassButton]
    version: int = 0
    label_names: list[str] = field(default_factory=list)  # for the box that takes a typed label
    phrases: Sequence[Sequence] = ()
    suggestion_tone: int = 0
    runner_up_tone: int = 1

    @property
    def segments(self) -> list[Segment]:
        return highlighted(
            self.text, self.phrases, self.suggestion_tone, self.runner_up_tone, longest_gap=len(self.text)
        )


@dataclass
class LabelSetFace(CardFace):
    """A multi-label card, whose buttons are checkboxes."""

    ticked: Collection[str] = ()  # the values of those that start ticked
    takes_label_set = True

    @property
    def has_more_labels_than_keys(self) -> bool:
        return not all(button.key for button in self.buttons)


class Standing(NamedTuple):
    """Where one person stands in a deck."""

    last_answer: Answer | None
    has_skipped: bool
    is_waiting_for_colleagues: bool  # Rows are left, but colleagues hold them all.


def standing(deck: Deck, user: User, card: Card | None) -> Standing:
    return Standing(
        last_answer=dealing.last_answer(deck, user),
        has_skipped=dealing.skips_of(deck, user).exists(),
        is_waiting_for_colleagues=card is None
        and dealing.waiting_for(deck, user).filter(holds__isnull=False).exists(),
    )


def row_face(
    row: Row, classes: Sequence[Label], *, suggested: Card | None = None, reserved_keys: str = ""
) -> CardFace:
    """Return the face of a corpus's row, painted with the evidence of the `suggested` card, if any."""
    buttons = [
        ClassButton(
            "label_id",
            str(label.pk),
            label.name,
            "" if label.key in reserved_keys else label.key,
            label.guidance,
        )
        for label in classes
        if label.key or label.position is not None
    ]
    face = CardFace(
        row.pk, titled(row.title, row.text), buttons, row.version, [label.name for label in classes]
    )
    if suggested:
        tones: dict[int | None, int] = {label.pk: tone(place) for place, label in enumerate(classes)}
        face.phrases = suggested.phrases
        face.suggestion_tone = tones.get(suggested.suggestion_id, 0)
        face.runner_up_tone = tones.get(suggested.runner_up_id, 1)
        if face.runner_up_tone == face.suggestion_tone:
            face.runner_up_tone = tone(face.suggestion_tone + 1)
    return face


def label_set_face(
    row: Row, classes: Sequence[Label], ticked: Iterable[int], *, suggested: Card | None = None
) -> LabelSetFace:
    """Return the face of a multi-label row, painted with the evidence for the suggestion's closest call."""
    buttons = [
        ClassButton("ticked", str(label.pk), label.name, label.key, label.guidance) for label in classes
    ]
    return LabelSetFace(
        row.pk,
        titled(row.title, row.text),
        buttons,
        row.version,
        phrases=suggested.phrases if suggested else (),
        ticked={str(label_id) for label_id in ticked},
    )


def class_buttons(names: Sequence[str], *, reserved_keys: str) -> list[ClassButton]:
    """Return buttons for a model's classes, which have no labels in a corpus."""
    free = iter(key for key in keys.KEYS if key not in reserved_keys)
    return [ClassButton("class_name", name, name, next(free, "")) for name in names]
