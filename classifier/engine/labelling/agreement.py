"""How far labellers agree, beyond chance, by Fleiss's κ (Fleiss 1971).

Any two members of a team may label a row. Cohen's κ is for one fixed pair of people, so it would depend on
who happened to answer first. Fleiss's κ takes chance from all the answers together.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from classifier.common.label_sets import LabelSet


class Agreement(Struct):
    label: str  # empty for all the classes together
    rows: int  # that either gave this label
    agreed: int
    kappa: float | None  # None where everyone always said one and the same


def agreements(pairs: Sequence[tuple[LabelSet, LabelSet]]) -> list[Agreement]:
    """Measure agreement from each row's two answers: first on the whole answer, then on each label.

    In a single-label corpus, each answer is a set of one label.
    """
    if not pairs:
        return []
    distinct = sorted({answer for pair in pairs for answer in pair})
    numbers = {answer: number for number, answer in enumerate(distinct)}
    answers = np.array([(numbers[first], numbers[second]) for first, second in pairs])  # (rows, 2)
    agreed = int((answers[:, 0] == answers[:, 1]).sum())
    results = [Agreement("", len(answers), agreed, _fleiss_kappa(answers))]
    for label in sorted({label for answer in distinct for label in answer}):
        said = np.array([label in answer for answer in distinct])[answers]
        by_either, by_both = int(said.any(axis=1).sum()), int(said.all(axis=1).sum())
        results.append(Agreement(label, by_either, by_both, _fleiss_kappa(said)))
    return results


def _fleiss_kappa(answers: np.ndarray) -> float | None:
    """Return Fleiss's κ for answers of shape (rows, 2), or None if all are the same."""
    _, counts = np.unique(answers, return_counts=True)
    if len(counts) < 2:
        return None
    observed = (answers[:, 0] == answers[:, 1]).mean()
    by_chance = ((counts / answers.size) ** 2).sum()
    return round(float((observed - by_chance) / (1 - by_chance)), 4)
