"""From a candidate's evidence to the probability that it is a slip: a network with one hidden layer."""

import numpy as np
from scipy.special import expit

from classifier.engine.arrays import Floats
from classifier.engine.frozen import Frozen
from classifier.engine.proofreading.marks import Strictness

# The share of sound sentences of held-out books that get a mark.
FALSE_ALARMS: dict[Strictness, float] = {"lenient": 0.01, "normal": 0.035, "strict": 0.1}


class Detector(Frozen, frozen=True):
    hidden: list[list[float]]  # (evidence, units)
    hidden_bias: list[float]
    output: list[float]
    output_bias: float
    thresholds: dict[Strictness, float] = {}

    def probabilities(self, evidence: Floats) -> Floats:
        units = np.maximum(evidence @ np.array(self.hidden) + self.hidden_bias, 0)
        return expit(units @ np.array(self.output) + self.output_bias)
