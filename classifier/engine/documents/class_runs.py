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
    """A sentence counts as in `Predictions.sure_of`, judged with its neighbours."""
    document = classify_documents(model, texts, unit="sentence", neighbours=True)
    counts, sizes = document.predictions.sure_of(column, least), document.characters()
    bounds = np.cumsum([0, *document.sizes])
    shares = sums_between(sizes * counts, bounds, np.int64) / sums_between(sizes, bounds, np.int64).clip(1)
    owners = np.repeat(np.arange(len(texts)), document.sizes)
    goes_on = counts[1:] & counts[:-1] & (owners[1:] == owners[:-1])
    firsts, lasts = (
        np.flatnonzero(counts & ~np.pad(goes_on, side)[: len(counts)]) for side in ((1, 0), (0, 1))
    )
    found, unwrapped = [ClassRuns(share, []) for share in shares.tolist()], document.unwrapped
    places = owners[firsts], document.starts[firsts], document.ends[lasts]
    for owner, start, end in np.column_stack(places).tolist():
        base = unwrapped.original_start(int(document.bounds[owner]))
        start, end = unwrapped.original_start(start) - base, unwrapped.original_end(end) - base
        run = texts[owner][start:end]
        found[owner].spans.append((end - len(run.lstrip()), start + len(run.rstrip())))
    return found
