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
        shares = counts.documents.astype(float) + (smoothing if prior == "smoothed" else 0)
    return log2_ratio(shares, shares.sum())
