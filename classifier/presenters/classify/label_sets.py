"""A multi-label model's verdict, and the evidence for one of its labels, arranged for the templates."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from classifier.engine.explanation.seed_words import without_seed_words
from classifier.engine.multi_label.model import MultiLabelModel
from classifier.presenters.classify.evidence import Evidence

# This many of the likeliest labels are listed in the open, whether or not the text gets them.
_LISTED_LABELS = 4


@dataclass(frozen=True)
class LabelRow:
    label: str
    column: int
    probability: float
    is_given: bool


def absence_name(label: str) -> str:
    return _("not %(label)s") % {"label": label}


class LabelEvidence(Evidence):
    """The evidence for one label, against its absence."""

    def __init__(self, model: MultiLabelModel, text: str, label: str) -> None:
        self.label = label
        binary = model.binary(label)
        super().__init__(binary, text, prior=None, rule=binary.recipe.rule)

    def _name_of(self, column: int) -> str:
        return self.label if column == 0 else absence_name(self.label)


class LabelSetResult:
    """A text's labels. It explains the chosen label, or the likeliest if the model has no such label."""

    def __init__(self, model: MultiLabelModel, text: str, chosen_label: str = "") -> None:
        self._model = model
        self._text = text
        (self.verdict,) = model.classify([text])
        rows = [
            LabelRow(label, column, self.verdict.probabilities[label], label in self.verdict.labels)
            for column, label in enumerate(model.labels)
        ]
        rows.sort(key=lambda row: row.probability, reverse=True)
        self.likeliest = rows[0]
        self.chosen = next((row for row in rows if row.label == chosen_label), self.likeliest)
        self.listed: list[LabelRow] = []
        self.folded: list[LabelRow] = []
        for rank, row in enumerate(rows):
            is_listed = rank < _LISTED_LABELS or row.is_given or row is self.chosen
            (self.listed if is_listed else self.folded).append(row)
        self.evidence = LabelEvidence(model, text, self.chosen.label)

    @property
    def is_by_default(self) -> bool:
        """Say whether the text got its likeliest label only because the model always gives one."""
        return self.likeliest.is_given and self.likeliest.probability <= 0.5

    @cached_property
    def labels_without_seed_words(self) -> list[str]:
        if not self.evidence.seed_words:
            return self.verdict.labels
        return without_seed_words(self._model).classify([self._text])[0].labels

    @property
    def did_seed_words_decide(self) -> bool:
        return set(self.labels_without_seed_words) != set(self.verdict.labels)
