"""How far labellers agree, beyond chance, by Fleiss's κ (Fleiss 1971).

Any two members of a team may label a row. Cohen's κ is for one fixed pair of people, so it would depend on
who happened to answer first. Fleiss's κ takes chance from all the answers together.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct


class Agreement(Struct):
    label: str  # empty for all the classes together
    rows: int  # that either gave this label
    agreed: int
    kappa: float | None  # None where everyone always said one and the same


def agreements(pairs: Sequence[tuple[str, str]]) -> list[Agreement]:
    """Measure agreement from each row's two labels: first overall, then for each class against the rest."""
    if not pairs:
        return []
    labels = np.array(pairs, object)  # (rows, 2)
    agreed = int((labels[:, 0] == labels[:, 1]).sum())
    results = [Agreement("", len(labels), agreed, _fleiss_kappa(labels))]
    for label in sorted(set(labels.flat)):
        said = labels == label
        by_either, by_both = int(said.any(axis=1).sum()), int(said.all(axis=1).sum())
        results.append(Agreement(label, by_either, by_both, _fleiss_kappa(said)))
    return results


def _fleiss_kappa(answers: np.ndarray) -> float | None:
    """Return Fleiss's κ for answers of shape (rows, 2), or None if all are the same.

    With two answers a row, it equals Cohen's κ over every pair taken in both orders.
    """
    from sklearn.metrics import cohen_kappa_score

    if len(set(answers.flat)) < 2:
        return None
    first, second = np.concatenate([answers, answers[:, ::-1]]).T
    return round(float(cohen_kappa_score(first, second)), 4)
