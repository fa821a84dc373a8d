"""P(class) before the text is read."""

import numpy as np

from classifier.engine.arrays import Floats, log2_ratio
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.recipe import Prior
from classifier.errors import InputError, gettext_noop


def prior_bits(prior: Prior, counts: Counts, smoothing: float) -> Floats:
    if isinstance(prior, dict):
        shares = _typed_shares(prior, counts.labels)
    elif prior == "uniform":
        shares = np.ones(len(counts.labels))
    else:
        shares = counts.documents.astype(float) + (smoothing if prior == "smoothed" else 0)
    return log2_ratio(shares, shares.sum())


def _typed_shares(prior: dict[str, float], labels: tuple[str, ...]) -> Floats:
    shares = np.array([prior.get(label, 0) for label in labels], float)
    if prior.keys() != set(labels) or not ((shares > 0) & np.isfinite(shares)).all():
        raise InputError(
            gettext_noop("The prior needs a number above zero for each of these classes: %(labels)s."),
            labels=", ".join(labels),
        )
    return shares
