"""Examples, which are labelled texts, and the checks on their labels."""

from collections.abc import Callable, Container, Iterable, Sequence
from operator import itemgetter

import numpy as np

from classifier.common.errors import InputError
from classifier.common.messages import TrainingMessage
from classifier.engine.arrays import Integers
from classifier.engine.text.normalise import normalise

# A label and a text. It is a plain pair, because training makes millions, and a named one is slower to make.
Example = tuple[str, str]

text_of: Callable[[Example], str] = itemgetter(1)


def truth_of(rows: Sequence[Example], labels: Sequence[str]) -> Integers:
    """Return each row's true class, as its place among `labels`."""
    columns = {label: column for column, label in enumerate(labels)}
    return np.array([columns[label] for label, _ in rows], np.int64)


def without_picked(examples: Iterable[Example], picked: Container[str]) -> list[Example]:
    """Return the examples that may measure a model.

    A picked text was labelled because a model doubted it or a search found it. Such texts teach well, but
    they are no fair sample, and are usually far harder than the rest.
    """
    return [(label, text) for label, text in examples if text not in picked]


def classes_of(labels: Iterable[str], seed_words: Iterable[tuple[str, str]]) -> tuple[str, ...]:
    """Return a model's classes, sorted: the rows' labels, and each label of seed words that names none."""
    classes = set(labels) - {""}
    names = set(map(normalise, classes))
    for label in sorted({label for label, _ in seed_words}):
        if normalise(label) not in names:
            names.add(normalise(label))
            classes.add(label)
    return tuple(sorted(classes))


def require_class_limit(classes: int, limit: int) -> None:
    if classes > limit:
        raise InputError(TrainingMessage.TOO_MANY_LABELS, limit=limit)


def require_two_classes(labels: Sequence[str]) -> None:
    if not labels:
        raise InputError(TrainingMessage.NO_LABELLED_ROWS)
    if len(labels) == 1:
        raise InputError(TrainingMessage.ONE_CLASS, label=labels[0])


def checked_classes(
    labels: Iterable[str], seed_words: Sequence[tuple[str, str]], limit: int
) -> tuple[str, ...]:
    """Return `classes_of`, or raise InputError if they are fewer than two or more than the limit."""
    classes = classes_of(labels, seed_words)
    if seed_words and len(classes) == 1:
        raise InputError(TrainingMessage.SEED_WORDS_OF_ONE_CLASS, label=classes[0])
    require_two_classes(classes)
    require_class_limit(len(classes), limit)
    return classes
