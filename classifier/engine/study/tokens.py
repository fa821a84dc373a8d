"""Counts characters, words or a list's entries in the parts of a corpus."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Generic, Literal, TypeVar

import numpy as np
from scipy import sparse

from classifier.engine.arrays import Integers
from classifier.engine.study.variant_forms import with_standard_forms
from classifier.engine.text.batch import Batch
from classifier.engine.text.normalise import Kind
from classifier.engine.text.sentences import Span
from classifier.engine.text.word_lists import keyword_spans
from classifier.engine.text.words import alphabetic_spans, jieba_spans

Unit = Literal["characters", "words"]
Part = TypeVar("Part", bound=Hashable)
_PIECE = 500  # characters


def pieces(text: str) -> list[str]:
    """Cut the text into pieces of a few sentences. Cuts follow full stops, so no word is cut."""
    found = []
    start = 0
    while start < len(text):
        stop = text.find("。", start + _PIECE)
        end = stop + 1 if stop >= 0 else len(text)
        found.append(text[start:end])
        start = end
    return found


def _as_read(texts: Sequence[str]) -> Batch:
    """Return the texts as a reader takes them: without layout, and with variant forms as standard ones."""
    return Batch(list(map(with_standard_forms, texts))).without_layout()


def word_spans(word: str, texts: Sequence[str]) -> list[Span]:
    """Return where a folded word is a whole token, as offsets in the texts joined by line breaks.

    The texts are cut just as they are when two groups are compared, so both give the same count.
    """
    cut, piece_starts = [], []
    offset = 0
    for text in texts:
        for piece in pieces(text):
            cut.append(piece)
            piece_starts.append(offset)
            offset += len(piece)
        offset += 1
    batch = _as_read(cut)
    starts, ends = token_spans(batch, "words")
    as_long = starts[ends - starts == len(word)].tolist()
    firsts = np.array([start for start in as_long if batch.folded.startswith(word, start)], np.int64)
    owners = np.searchsorted(batch.bounds, firsts) - 1
    bases = np.array(piece_starts, np.int64)[owners]
    lasts = bases + batch.offsets(firsts + len(word) - 1, owners)
    return list(zip((bases + batch.offsets(firsts, owners)).tolist(), (lasts + 1).tolist(), strict=True))


def token_spans(batch: Batch, unit: Unit) -> tuple[Integers, Integers]:
    """Return the tokens' starts and ends, in order. An alphabetic word is one token under either unit."""
    if unit == "words":
        han_starts, han_ends = jieba_spans(batch, "precise")
    else:
        han_starts = np.flatnonzero(batch.kinds == Kind.HAN)
        han_ends = han_starts + 1
    word_starts, word_ends = alphabetic_spans(batch)
    starts = np.concatenate([han_starts, word_starts])
    ends = np.concatenate([han_ends, word_ends])
    order = np.argsort(starts, kind="stable")
    return starts[order], ends[order]


class TokenCounter(Generic[Part]):
    """The counts of tokens in each part of a corpus.

    With `listed`, only those words are counted, wherever they stand. `sizes` still counts all the tokens.
    """

    def __init__(self, unit: Unit, listed: tuple[str, ...] = ()) -> None:
        self._unit = unit
        self._listed = tuple(map(with_standard_forms, listed))
        # A new token takes the next column.
        self._ids: dict[str, int] = defaultdict(lambda: len(self._ids))
        self._counts: dict[Part, sparse.csr_array] = {}
        self.sizes: Counter[Part] = Counter()

    @property
    def tokens(self) -> list[str]:
        return list(self._ids)

    def add(self, parts: Sequence[Part], texts: Sequence[str]) -> None:
        """Count each text for the part at the same place in `parts`."""
        batch = _as_read(texts)
        starts, ends = token_spans(batch, self._unit)
        row_of_part = {part: row for row, part in enumerate(dict.fromkeys(parts))}
        rows = np.array([row_of_part[part] for part in parts])
        sizes = np.bincount(rows, np.diff(np.searchsorted(starts, batch.bounds)), len(row_of_part))
        if self._listed:
            starts, ends = keyword_spans(batch, self._listed)
        text = batch.folded
        token_ids = self._ids
        ids = [token_ids[text[start:end]] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        places = rows[np.searchsorted(batch.bounds, starts) - 1], np.array(ids, np.int64)
        table = sparse.csr_array(
            (np.ones(len(ids), np.int32), places), shape=(len(row_of_part), len(token_ids))
        )
        for part, row in row_of_part.items():
            self.sizes[part] += int(sizes[row])
            self._counts[part] = table[[row]] + self._widened(part)

    def _widened(self, part: Part) -> sparse.csr_array:
        """Return the part's row of counts, with a column for every token that has been met so far."""
        counts = self._counts.get(part, sparse.csr_array((1, len(self._ids)), dtype=np.int32))
        counts.resize((1, len(self._ids)))
        return counts

    def table(self, parts: Iterable[Part]) -> sparse.csr_array:
        """Return these parts' counts, of shape (parts, tokens)."""
        return sparse.vstack([self._widened(part) for part in parts], format="csr")
