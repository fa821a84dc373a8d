"""The texts that a round of the queue learns from, and their folds."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from classifier.common.label_sets import LabelSet
from classifier.engine.arrays import Flags, Integers
from classifier.engine.training.sampling import FOLDS, text_hash

MIN_FEATURES = 3  # A text with fewer known features is asked about last.


class Text(NamedTuple):
    text: str
    labels: LabelSet | None = None  # A single-label corpus has sets of one.
    is_test: bool = False
    is_drawn: bool = True  # one of a random part of the corpus, labelled or not
    is_random: bool = False  # one of the labelled random sample
    is_open: bool = True  # It may be asked about.
    columns: Mapping[str, str] = {}

    @property
    def label(self) -> str:
        """Return the label of a single-label row, or "" if it has none."""
        (label,) = self.labels or ("",)
        return label

    @property
    def fold(self) -> int:
        return text_hash(self.text) % FOLDS


def folds_of(texts: Sequence[Text]) -> Integers:
    return np.array([row.fold for row in texts], np.int64)


def taught_in_folds(is_labelled: Flags, folds: Integers, labels: int) -> list[Flags]:
    """Return, for each fold, the rows that its model learns from: the first `labels` less its own."""
    is_early = is_labelled & (np.cumsum(is_labelled) <= labels)
    return [is_early & (folds != fold) for fold in range(FOLDS)]


def open_places(texts: Sequence[Text]) -> dict[str, int]:
    """Return each text that may be asked about, with its place. None repeats a labelled text."""
    seen = {row.text for row in texts if row.labels is not None}
    return {
        row.text: place
        for place, row in enumerate(texts)
        if row.is_open and not row.is_test and row.text not in seen
    }
