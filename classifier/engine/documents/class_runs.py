"""The stretches of long texts that are of one class."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import sums_between
from classifier.engine.documents.pieces import classify_documents
from classifier.engine.scoring.model import Model
from classifier.engine.text.sentences import Span


class ClassRuns(NamedTuple):
    share: float  # of all the text's characters, without white space
    spans: list[Span]  # each is sentences in a row


def class_runs(model: Model, texts: Sequence[str], column: int, least: float | None) -> list[ClassRuns]:
    """Return each text's runs of sentences that are of the class in `column`, and their share of it.

    A sentence is judged with its neighbours, and must pass `Predictions.sure_of` at the probability `least`.
    """
    document = classify_documents(model, texts, unit="sentence", neighbours=True)
    in_class = document.predictions.sure_of(column, least)
    lengths = document.characters()
    bounds = np.cumsum([0, *document.sizes])
    class_lengths = sums_between(np.where(in_class, lengths, 0), bounds, np.int64)
    shares = class_lengths / sums_between(lengths, bounds, np.int64).clip(1)

    owners = np.repeat(np.arange(len(texts)), document.sizes)
    joins_next = in_class[:-1] & in_class[1:] & (owners[:-1] == owners[1:])
    firsts = np.flatnonzero(in_class & ~np.append(False, joins_next))
    lasts = np.flatnonzero(in_class & ~np.append(joins_next, False))
    places = np.column_stack([owners[firsts], document.starts[firsts], document.ends[lasts]])

    results = [ClassRuns(share, []) for share in shares.tolist()]
    unwrapped = document.unwrapped
    for owner, start, end in places.tolist():
        base = unwrapped.original_start(int(document.bounds[owner]))
        start = unwrapped.original_start(start) - base
        end = unwrapped.original_end(end) - base
        run = texts[owner][start:end]
        # The span leaves out the white space at either end of the run.
        results[owner].spans.append((end - len(run.lstrip()), start + len(run.rstrip())))
    return results
