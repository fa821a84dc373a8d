"""Every place where a 白话 word may stand, and the evidence that it is a slip there."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import logsumexp

from classifier.engine.arrays import Flags, Floats, Integers, as_spans, covered
from classifier.engine.explanation.contributions import painted
from classifier.engine.proofreading.character_model import CharacterModel
from classifier.engine.proofreading.lexicon import (
    MAX_SUGGESTIONS,
    MAX_WORD_LENGTH,
    ClassicalWord,
    Entry,
    Lexicon,
)
from classifier.engine.proofreading.names import name_spans
from classifier.engine.scoring.model import Model
from classifier.engine.text import ngrams
from classifier.engine.text.batch import Batch
from classifier.engine.text.normalise import Kind, as_text, code_points
from classifier.engine.text.words import tagged_words

_KEPT_SUGGESTIONS = 2 * MAX_SUGGESTIONS
_UNKNOWN_ORIGINAL = -9.0  # ln P of the 文言 word that a word with no suggestion stands for


def _as_rows(words: list[str]) -> Integers:
    padded = "".join(word.ljust(MAX_WORD_LENGTH, "\0") for word in words)
    return code_points(padded).astype(np.int64).reshape(-1, MAX_WORD_LENGTH)


@dataclass(frozen=True)
class Candidates:
    """Positions are the batch's. Candidates may overlap, and none lies in a name."""

    batch: Batch
    lexicon: Lexicon
    model: CharacterModel
    judge: Model  # of 文言 and 白话, in that order

    @cached_property
    def _tagged(self) -> list[tuple[str, str]]:
        return tagged_words(self._text)

    @cached_property
    def _text(self) -> str:
        return as_text(np.where(self.batch.kinds == Kind.HAN, code_points(self.batch.folded), ord(" ")))

    @cached_property
    def spans(self) -> tuple[Integers, Integers]:
        text, entries = self._text, self.lexicon.entries
        starts, ends = as_spans(
            [
                (start, start + length)
                for length in range(1, MAX_WORD_LENGTH + 1)
                for start in range(len(text) - length)
                if text[start : start + length] in entries
            ]
        )
        in_name = covered(*as_spans(list(name_spans(self._tagged, text))), len(text))
        is_free = ~(in_name[starts] & in_name[ends - 1])
        return starts[is_free], ends[is_free]

    @cached_property
    def words(self) -> list[str]:
        return [
            self._text[start:end] for start, end in zip(*(each.tolist() for each in self.spans), strict=True)
        ]

    @cached_property
    def entries(self) -> list[Entry]:
        return [self.lexicon.entries[word] for word in self.words]

    @cached_property
    def _context(self) -> tuple[Integers, Integers]:
        """The two symbols before each candidate, and the two after it."""
        symbols = np.pad(ngrams.first_symbols(self.batch.windows), 2, constant_values=ngrams.BOUNDARY)
        starts, ends = self.spans
        pairs = sliding_window_view(symbols, 2)
        return pairs[starts], pairs[ends + 2]

    @cached_property
    def replacements(self) -> Floats:
        """(candidates, suggestions): ln P(the suggestion stood here, and was rendered by the word)."""
        found = [
            (row, column, each.word, each.count / self.lexicon.renderings[each.word].total)
            for row, entry in enumerate(self.entries)
            for column, each in enumerate(entry.suggestions)
            if each.word in self.lexicon.renderings
        ]
        table = np.full((len(self.words), _KEPT_SUGGESTIONS), -np.inf)
        if found:
            rows, columns, originals, shares = map(list, zip(*found, strict=True))
            before, after = (side[rows] for side in self._context)
            table[rows, columns] = self.model.log_fit(before, _as_rows(originals), after) + np.log(shares)
        return table

    def ranked_suggestions(self, row: int) -> list[ClassicalWord]:
        """The likeliest in this place first. But 以为 comes before 以, which is mostly the half of it."""
        suggestions, fits = self.entries[row].suggestions, self.replacements[row].tolist()

        def rank(whole: ClassicalWord) -> tuple[float, int]:
            pairs = zip(suggestions, fits, strict=False)
            return -max(
                fit for part, fit in pairs if part.word in whole.word and part.count <= 2 * whole.count
            ), -len(whole.word)

        return sorted(suggestions, key=rank)

    def evidence(self) -> Floats:
        """A row for each candidate. docs/proofreading.md describes the columns."""
        (starts, ends), (before, after), model = self.spans, self._context, self.model
        words, lengths = _as_rows(self.words), ends - starts
        first, last = words[:, 0], words[np.arange(len(words)), lengths - 1]
        counts = np.array(
            [(e.modern, e.translated, e.copied, e.classical, e.listed) for e in self.entries], float
        ).reshape(-1, 5)
        as_written = model.log_fit(before, words, after)
        following = np.log(model.probability(after[:, 0]) * model.probability(*after.T))
        replaced = logsumexp(np.column_stack([self.replacements, following + 2 * _UNKNOWN_ORIGINAL]), axis=1)
        is_cut = self._is_cut()
        return np.column_stack(
            [
                np.log(counts + 0.5),
                np.log(counts[:, :2].sum(axis=1) + 0.5),
                (counts[:, 2] + 0.5) / (counts[:, 1] + 1),
                replaced - as_written,
                as_written - following,
                np.isfinite(self.replacements[:, 0]),
                np.log(model.probability(before[:, 1], first) / model.probability(first)),
                np.log(model.probability(last, after[:, 0]) / model.probability(after[:, 0])),
                np.log1p(model.count(before[:, 1], first)),
                np.log1p(model.count(last, after[:, 0])),
                np.log1p(model.count(*before.T, first)),
                np.log1p(model.count(last, *after.T)),
                np.log1p(model.count(before[:, 1], first, words[:, 1])) * (lengths == 2),
                np.log1p(model.count(first, last, after[:, 0])) * (lengths == 2),
                np.log(model.probability(first)),
                np.log(model.probability(last)),
                before[:, 1] == ngrams.BOUNDARY,
                after[:, 0] == ngrams.BOUNDARY,
                *self._judged(),
                is_cut[starts],
                is_cut[ends],
                lengths == 1,
                lengths > 2,
            ]
        )

    def _judged(self) -> tuple[Floats, Floats]:
        """The judge's bits for 白话: those painted on the word, and those of all that touches it."""
        ids, firsts, lasts, values = self.judge.scorer.items(self.batch)
        bits, size = np.diff(self.judge.weights.rows(ids)).ravel() * values, len(self._text) + 2
        parts = (
            painted(size, firsts, lasts, bits),
            np.bincount(firsts, bits, size),
            np.bincount(lasts, bits, size),
        )
        paint, begun, ended = (np.append(0, np.cumsum(each)) for each in parts)
        starts, ends = self.spans
        return paint[ends] - paint[starts], begun[ends] - ended[starts + 1]

    def _is_cut(self) -> Flags:
        """Whether one of jieba's words starts at each position."""
        is_cut = np.zeros(len(self._text) + 1, bool)
        is_cut[np.cumsum([len(word) for word, _ in self._tagged])] = True
        return is_cut
