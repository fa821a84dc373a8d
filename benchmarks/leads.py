"""How far Wenbai's accuracy is above a peer's on the same test rows, with a paired 95% interval."""

from collections.abc import Sequence
from math import hypot
from statistics import mean
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats


class Lead(NamedTuple):
    points: float  # negative when the peer is ahead
    margin: float  # half the width of the interval

    def __str__(self) -> str:
        text = (
            f"lead {self.points:+.2f} ({self.points - self.margin:+.2f} to {self.points + self.margin:+.2f})"
        )
        if abs(self.points) <= self.margin:
            return f"{text}, which includes zero"
        return text


def paired_lead(ours: ArrayLike, theirs: ArrayLike) -> Lead:
    """Return the lead, from flags that say which test rows each side got right.

    Flags of shape (draws, rows) come from several draws of training labels. The interval then covers the
    luck of the draws as well as that of the test rows.
    """
    differences = 100 * np.atleast_2d(np.asarray(ours, float) - np.asarray(theirs, float))
    margin = _margin_of_mean(differences.mean(axis=0))
    if len(differences) > 1:
        margin = hypot(margin, _margin_of_mean(differences.mean(axis=1)))
    return Lead(float(differences.mean()), margin)


def mean_lead(leads: Sequence[Lead]) -> Lead:
    """Return the mean of leads that were measured on different rows."""
    return Lead(mean(lead.points for lead in leads), hypot(*(lead.margin for lead in leads)) / len(leads))


def _margin_of_mean(values: np.ndarray) -> float:
    return float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))
