"""Counts characters, words or a list's entries in the parts of a corpus."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Literal

import numpy as np
from scipy import sparse

from classifier.engine.arrays import Integers
from classifier.engine.text.batch import Batch
from classifier.engine.text.normalise import Kind
from classifier.engine.text.word_lists import keyword_spans
from classifier.engine.text.words import alphabetic_spans, jieba_spans

Unit = Literal["characters", "words"]


def token_spans(batch: Batch, unit: Unit) -> tuple[Integers, Integers]:
    """In order. A word of an alphabetic script is one token under either unit."""
    if unit == "words":
        han = jieba_spans(batch, "precise")
    else:
        han = (places := np.flatnonzero(batch.kinds == Kind.HAN)), places + 1
    starts, ends = (np.concatenate(side) for side in zip(han, alphabetic_spans(batch), strict=True))
    order = np.argsort(starts, kind="stable")
    return starts[order], ends[order]


class TokenCounter:
    """With `listed`, only those are counted, wherever they stand. `sizes` still has all the tokens."""

    def __init__(self, unit: Unit, listed: tuple[str, ...] = ()) -> None:
        self._unit, self._listed = unit, listed
        self._ids: dict[str, int] = defaultdict(lambda: len(self._ids))
        self._counts: dict[Hashable, sparse.csr_array] = {}
        self.sizes = Counter[Hashable]()

    @property
    def tokens(self) -> list[str]:
        return list(self._ids)

    def add(self, parts: Sequence[Hashable], texts: Sequence[str]) -> None:
        batch = Batch(texts).without_layout()
        starts, ends = token_spans(batch, self._unit)
        distinct = {part: row for row, part in enumerate(dict.fromkeys(parts))}
        rows = np.array([distinct[part] for part in parts])
        sizes = np.bincount(rows, np.diff(np.searchsorted(starts, batch.bounds)), len(distinct))
        if self._listed:
            starts, ends = keyword_spans(batch, self._listed)
        text, known = batch.folded, self._ids
        ids = [known[text[start:end]] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        places = rows[np.searchsorted(batch.bounds, starts) - 1], np.array(ids, np.int64)
        table = sparse.csr_array((np.ones(len(ids), np.int32), places), shape=(len(distinct), len(known)))
        for part, row in distinct.items():
            self.sizes[part] += int(sizes[row])
            self._counts[part] = table[[row]] + self._widened(part)

    def _widened(self, part: Hashable) -> sparse.csr_array:
        counts = self._counts.get(part, sparse.csr_array((1, len(self._ids)), dtype=np.int32))
        counts.resize((1, len(self._ids)))
        return counts

    def table(self, parts: Iterable[Hashable]) -> sparse.csr_array:
        return sparse.vstack([self._widened(part) for part in parts], format="csr")
