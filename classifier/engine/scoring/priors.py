"""P(class) before the text is read."""

import numpy as np

from classifier.engine.arrays import Floats, log2_ratio
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.recipe import Prior, check_prior


def prior_bits(prior: Prior, counts: Counts, smoothing: float) -> Floats:
    """Return log₂ of each class's prior probability, with shape (K,)."""
    if isinstance(prior, dict):
        check_prior(prior, counts.labels)
        shares = np.array([prior[label] for label in counts.labels], float)
    elif prior == "uniform":
        shares = np.ones(len(counts.labels))
    else:
        shares = _class_sizes(counts) + (smoothing if prior == "smoothed" else 0)
    return log2_ratio(shares, shares.sum())


def _class_sizes(counts: Counts) -> Floats:
    """Return each class's rows. One that has only seed words counts as the smallest that has rows."""
    has_rows = counts.documents > 0
    smallest = counts.documents[has_rows].min() if has_rows.any() else 1
    return np.where(has_rows, counts.documents, smallest).astype(float)
