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

    def weights(added: float) -> Floats:
        bits_here = inside.bits(here + added, config.smoothing)
        bits_elsewhere = outside.bits(elsewhere + added, config.smoothing)
        # With no smoothing, a feature can be impossible on both sides.
        return np.subtract(
            bits_here, bits_elsewhere, out=np.zeros(len(ids)), where=bits_here != bits_elsewhere
        )

    floor = max(config.smoothing, _MIN_SMOOTHING)
    error = np.sqrt(1 / (here + floor) + 1 / (elsewhere + floor)) / np.log(2)
    # Only the feature's own counts get the extra smoothing. Spread over the whole vocabulary, it would swamp
    # a small class, and every common word would seem to speak for the large one.
    return LogRatios(here, elsewhere, weights(0), weights(floor - config.smoothing) / error)


def share_ratios(counts: Counts, config: Hyperparameters, column: int, ids: Integers) -> LogRatios:
    """Return the same figures, with the z-score of the two-proportion test on the rows that have a feature.

    A weight's own standard error is huge when a feature never occurs elsewhere, so it would bury the very
    word that names a label.
    """
    ratios = log_ratios(counts, config, column, ids)
    rows_here = float(counts.documents[column])
    rows_elsewhere = float(counts.documents.sum()) - rows_here
    if not rows_here or not rows_elsewhere:
        return ratios._replace(z_scores=np.zeros(len(ids)))
    difference = ratios.counts / rows_here - ratios.counts_elsewhere / rows_elsewhere
    pooled = np.minimum((ratios.counts + ratios.counts_elsewhere) / (rows_here + rows_elsewhere), 1)
    error = np.sqrt(pooled * (1 - pooled) * (1 / rows_here + 1 / rows_elsewhere))
    return ratios._replace(z_scores=np.divide(difference, error, out=np.zeros(len(ids)), where=error > 0))
