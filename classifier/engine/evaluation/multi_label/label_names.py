"""Matches the labels of test rows to a model's."""

from collections.abc import Mapping, Sequence

from classifier.common.errors import InputError
from classifier.common.label_sets import LabelSet, label_set
from classifier.common.messages import ReportMessage
from classifier.engine.evaluation.testing import LEAVE_OUT
from classifier.engine.text.normalise import class_named

_NAMED_LABELS = 5


class LabelNames:
    """Gives each label the name of the model's label that it counts as, such as 服务 for 服務.

    `mapping` takes a label to another, or to LEAVE_OUT. A label that is left out is taken off its rows,
    which are still tested on the other labels. A label that the model lacks keeps its name.
    """

    def __init__(self, classes: Sequence[str], mapping: Mapping[str, str]) -> None:
        self._classes = classes
        self._names = dict(mapping)
        self._sets: dict[LabelSet, LabelSet] = {}

    def of(self, labels: LabelSet) -> LabelSet:
        if labels not in self._sets:
            self._sets[labels] = label_set(name for name in map(self._name, labels) if name != LEAVE_OUT)
        return self._sets[labels]

    def _name(self, label: str) -> str:
        if label not in self._names:
            self._names[label] = class_named(label, self._classes) or label
        return self._names[label]


def require_known_label(labels: Sequence[str], classes: Sequence[str]) -> None:
    """Refuse rows that have labels, but none of the model's. They were misread, or are for another model."""
    if labels and set(labels).isdisjoint(classes):
        raise InputError(ReportMessage.NO_KNOWN_LABEL, labels=_first_few(labels), classes=_first_few(classes))


def _first_few(labels: Sequence[str]) -> str:
    return ", ".join(labels[:_NAMED_LABELS]) + ("…" if len(labels) > _NAMED_LABELS else "")
