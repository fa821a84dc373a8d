"""How far two people's labels agree, beyond chance: Cohen's κ."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct


class Agreement(Struct):
    label: str  # empty for all the classes together
    rows: int  # that either gave this label
    agreed: int
    kappa: float | None  # None where both always said one and the same


def agreements(pairs: Sequence[tuple[str, str]]) -> list[Agreement]:
    """From each row's first label and its second. The overall figure comes first."""
    if not pairs:
        return []
    both = np.array(pairs, object)
    found = [Agreement("", len(both), int((both[:, 0] == both[:, 1]).sum()), _kappa(both))]
    for label in sorted(set(both.flat)):
        said = both == label
        found.append(Agreement(label, int(said.any(axis=1).sum()), int(said.all(axis=1).sum()), _kappa(said)))
    return found


def _kappa(both: np.ndarray) -> float | None:
    from sklearn.metrics import cohen_kappa_score

    return round(float(cohen_kappa_score(*both.T)), 4) if len(set(both.flat)) > 1 else None
