"""Rows' label sets as a table of yes and no, with a row for each text and a column for each label."""

from collections.abc import Sequence

import numpy as np

from classifier.common.label_sets import LabelSet
from classifier.engine.arrays import Flags


def truth_of(label_sets: Sequence[LabelSet | None], labels: Sequence[str]) -> Flags:
    """Say which of these labels each row has. Any other label is left out."""
    columns = {label: column for column, label in enumerate(labels)}
    truth = np.zeros((len(label_sets), len(labels)), bool)
    for row, names in enumerate(label_sets):
        for name in names or ():
            if name in columns:
                truth[row, columns[name]] = True
    return truth


def micro_f1(truth: Flags, chosen: Flags) -> float:
    """Return the F1 of all labels' decisions together, or 0 if no label is either true or chosen."""
    return 2 * int((truth & chosen).sum()) / max(int(truth.sum() + chosen.sum()), 1)
