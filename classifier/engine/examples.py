"""Labelled texts."""

from collections.abc import Sequence

import numpy as np

from classifier.engine.arrays import Integers
from classifier.engine.text.normalise import normalise
from classifier.errors import InputError, gettext_noop

Example = tuple[str, str]  # label, text


def truth_of(rows: Sequence[Example], labels: Sequence[str]) -> Integers:
    columns = {label: column for column, label in enumerate(labels)}
    return np.array([columns[label] for label, _ in rows], np.int64)


def require_class_limit(classes: int, limit: int) -> None:
    if classes > limit:
        raise InputError(
            gettext_noop("There are more than %(limit)s different labels. Is the right column the label?"),
            limit=limit,
        )


def require_two_classes(labels: Sequence[str]) -> None:
    if not labels:
        raise InputError(gettext_noop("There are no labelled rows to train on."))
    if len(labels) == 1:
        raise InputError(
            gettext_noop("Every row has the label “%(label)s”. Training needs at least two classes."),
            label=labels[0],
        )


def class_named(label: str, classes: Sequence[str]) -> str | None:
    """The class with this name, in any script or case: 白話 is 白话, and Spam is spam."""
    return label if label in classes else next((c for c in classes if normalise(c) == normalise(label)), None)
