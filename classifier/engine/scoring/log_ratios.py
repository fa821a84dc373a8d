"""Keyword weights: log₂ of a feature's probability in one class over its probability in all the others."""

from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Floats, Integers
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.event_models.registry import event_model_of
from classifier.engine.scoring.hyperparameters import Hyperparameters

# With less smoothing than this, a count of zero has no usable standard error.
_MIN_SMOOTHING = 0.5


class LogRatios(NamedTuple):
    counts: Integers
    counts_elsewhere: Integers
    weights: Floats
    z_scores: Floats  # each weight over its standard error (Monroe et al. 2008)


def log_ratios(counts: Counts, config: Hyperparameters, column: int, ids: Integers) -> LogRatios:
    """Return the figures of these features for the class in `column`."""
    here = counts.table[ids][:, [column]].toarray().ravel()
    elsewhere = counts.feature_totals[ids] - here
    estimator = event_model_of(config).estimator(counts)
    inside = estimator.of(column)
    outside = estimator.of_the_rest().of(column)

    def weights(smoothing: float) -> Floats:
        bits_here = inside.bits(here, smoothing)
        bits_elsewhere = outside.bits(elsewhere, smoothing)
        # With no smoothing, a feature can be impossible on both sides.
        return np.subtract(
            bits_here, bits_elsewhere, out=np.zeros(len(ids)), where=bits_here != bits_elsewhere
        )

    floor = max(config.smoothing, _MIN_SMOOTHING)
    error = np.sqrt(1 / (here + floor) + 1 / (elsewhere + floor)) / np.log(2)
    return LogRatios(here, elsewhere, weights(config.smoothing), weights(floor) / error)
