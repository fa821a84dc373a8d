"""Runs a multi-label model over texts, and decides which of them a filter keeps. It is judging.py's sibling.

An annotation's `label` is the row's likeliest label. Its `probability` is the highest among the labels to
keep, or among all the labels where every row is kept.
"""

import numpy as np
from numpy.typing import NDArray

from classifier.common.errors import InputError
from classifier.common.messages import FilterMessage, Message
from classifier.engine.arrays import Flags, Floats
from classifier.engine.explanation.label_phrases import supporting_label_phrases
from classifier.engine.multi_label.model import MultiLabelModel
from classifier.workflows.annotating.annotations import (
    HAS_LABEL,
    LABEL_PROBABILITY,
    AnnotationColumns,
    AnnotationParams,
)

MAX_LABELS_WITH_COLUMNS = 200


class MultiLabelParams(AnnotationParams, frozen=True):
    column_labels: tuple[str, ...] = ()  # the labels that get columns of their own

    @classmethod
    def fitted(cls, model: MultiLabelModel, asked: AnnotationParams) -> "MultiLabelParams":
        """Return the user's settings fitted to the model's labels, or raise if they do not fit."""
        if asked.shares or asked.is_by_sentence:
            raise InputError(FilterMessage.NO_SHARES_OF_LABELS)
        has_columns = asked.add_columns and len(model.labels) <= MAX_LABELS_WITH_COLUMNS
        params = cls(
            keep=asked.keep,
            also_keep=asked.also_keep,
            min_probability=asked.min_probability,
            add_columns=asked.add_columns,
            column_labels=model.labels if has_columns else (),
        )
        return params._with_keep_among(model.labels)

    @property
    def kept_labels(self) -> tuple[str, ...]:
        return () if self.keep is None else (self.keep, *self.also_keep)

    @property
    def kept_columns(self) -> list[str]:
        return ["labels", "decided", "evidence"] if self.add_columns else []

    @property
    def class_columns(self) -> list[str]:
        return [opening + label for opening in (HAS_LABEL, LABEL_PROBABILITY) for label in self.column_labels]

    @property
    def rejected_columns(self) -> list[str]:
        return ["reason", "labels", "probability"] if self.add_columns else ["reason"]

    @property
    def sample_columns(self) -> list[str]:
        return ["labels", "probability"]

    @property
    def remarks(self) -> list[Message]:
        if self.add_columns and not self.column_labels:
            return [Message(FilterMessage.TOO_MANY_LABELS_FOR_COLUMNS, limit=MAX_LABELS_WITH_COLUMNS)]
        return []


def judge(model: MultiLabelModel, texts: list[str], params: MultiLabelParams) -> AnnotationColumns:
    """Return one chunk's annotations."""
    predictions = model.predict(texts)
    has_evidence = predictions.has_evidence
    probabilities = predictions.probabilities.round(6)
    wanted = [model.labels.index(label) for label in params.kept_labels or model.labels]
    highest = probabilities[:, wanted].max(axis=1)

    if params.keep is None:
        reasons = np.full(len(texts), None)
    else:
        has_wanted = predictions.chosen[:, wanted].sum(axis=1) > 0
        reasons = _reasons_to_reject(texts, has_evidence, has_wanted, highest, params.min_probability)
    labels = model.label_lists(predictions)
    decided = has_evidence.tolist()
    columns = AnnotationColumns(
        reason=reasons.tolist(),
        label=[names[0] if names else None for names in labels],
        probability=np.where(has_evidence, highest, np.array(None)).tolist(),
        decided=decided,
        labels=[names if is_decided else None for names, is_decided in zip(labels, decided, strict=True)],
    )

    described = np.flatnonzero(has_evidence & ~reasons.astype(bool)).tolist()
    if params.add_columns:
        asked = [(row, label) for row in described for label in labels[row]]
        phrases = supporting_label_phrases(model, texts, asked)
        columns.evidence = [
            "; ".join(f"{label}: {phrases[row, label]}" for label in names if phrases.get((row, label)))
            for row, names in enumerate(labels)
        ]
    if params.column_labels:
        columns.class_cells = [None] * len(texts)
        flags = predictions.chosen.astype(np.int8)
        for row in described:
            columns.class_cells[row] = flags[row].tolist() + probabilities[row].tolist()
    return columns


def _reasons_to_reject(
    texts: list[str], has_evidence: Flags, has_wanted: Flags, highest: Floats, least: float | None
) -> NDArray:
    """Return each text's reason, or None if it is kept. A later assignment outranks an earlier one."""
    reasons = np.where(has_wanted, "low_confidence", "other_class").astype(object)
    reasons[has_wanted if least is None else highest >= least] = None
    for row in np.flatnonzero(~has_evidence).tolist():
        reasons[row] = "no_evidence" if texts[row].strip() else "no_text"
    return reasons
