"""Titles and first sentences: where in a text a feature stands, and how much that multiplies its evidence."""

import re

import numpy as np

from classifier.engine.arrays import Floats, as_spans, covered
from classifier.engine.text.batch import Batch
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.normalise import as_text

# A title travels in front of its text, behind this control character. To features it is one more boundary.
TITLE_END = "\x1e"

# Up to a line's end, or a stop with its closing marks. A full stop inside 3.5 or a.com ends nothing.
_SENTENCE = rf"(?:[^\n\r{TITLE_END}。！？!?.]|\.(?![\s”’\"')]|$))+[。！？!?.]*[”’」』）\"')]*"
_FIRST_SENTENCES = re.compile(rf"(?<=[\n\r{TITLE_END}]){_SENTENCE}")


def titled(title: str, text: str) -> str:
    return f"{title}{TITLE_END}{text}" if title else text


def position_weights(batch: Batch, features: FeatureConfig) -> Floats | None:
    """Return the weight of each position: the title's, that of a line's first sentence, or 1.

    It is None if the features weigh every position alike.
    """
    if not features.has_position_weights:
        return None
    size = len(batch.points)
    weights = np.ones(size)
    first_sentences = as_spans([match.span() for match in _FIRST_SENTENCES.finditer(as_text(batch.points))])
    weights[covered(*first_sentences, size)] = features.first_sentence_weight
    title_ends = np.flatnonzero(batch.points == ord(TITLE_END))
    title_starts = batch.bounds[np.searchsorted(batch.bounds, title_ends) - 1]
    weights[covered(title_starts, title_ends, size)] = features.title_weight
    return weights
