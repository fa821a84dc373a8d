"""The words that tell two groups of texts apart, with no training."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from scipy import sparse

from classifier.common.chunking import chunks
from classifier.common.errors import InputError
from classifier.common.messages import StudyMessage
from classifier.engine.arrays import Floats
from classifier.engine.study.passages import Passage
from classifier.engine.study.tokens import TokenCounter, Unit

PER = 10_000
STRETCH = 2_000  # characters, for a group that has too few chapters
MIN_CHAPTERS = 5
MIN_COUNT, KEPT = 5, 500  # The best are kept for each group, by t and by log-likelihood.
_MAX_STRETCHES = 2_000


class KeyWord(Struct):
    word: str
    counts: tuple[int, int]
    rates: tuple[float, float]  # per 10,000 tokens
    spread: tuple[int, int]  # the parts that have it
    log_likelihood: float
    log_ratio: float  # in bits, and positive for the first group
    t: float | None  # Welch's, on the parts' rates


class GroupSize(Struct):
    rows: int
    tokens: int
    parts: int
    by_chapter: bool  # or else its parts are stretches of equal length


class Keyness(Struct):
    groups: tuple[GroupSize, GroupSize]
    words: list[KeyWord]  # by t, or else by log-likelihood; the strongest first


class _GroupCounts(NamedTuple):
    counts: sparse.csr_array  # (parts, tokens)
    sizes: Floats
    size: GroupSize


def keyness(members: Iterable[tuple[int, Passage]], unit: Unit) -> Keyness:
    """Each passage comes with its group, 0 or 1."""
    counter, rows, written = TokenCounter(unit), Counter[int](), Counter[int]()
    for chunk in chunks(members, lambda each: each[1].text, characters=250_000):
        parts, texts = [], []
        for group, (place, text, _) in chunk:
            rows[group] += 1
            for piece in _pieces(text):
                parts.append((group, place, written[group] // STRETCH % _MAX_STRETCHES))
                texts.append(piece)
                written[group] += len(piece)
        counter.add(parts, texts)
    first, second = (_group(counter, group, rows[group]) for group in (0, 1))
    return Keyness((first.size, second.size), _key_words(counter.tokens, first, second))


def _pieces(text: str) -> list[str]:
    """Cut after sentences, so that no word is."""
    pieces, start = [], 0
    while start < len(text):
        end = text.find("。", start + STRETCH // 4) + 1 or len(text)
        pieces.append(text[start:end])
        start = end
    return pieces


def _group(counter: TokenCounter, group: int, rows: int) -> _GroupCounts:
    cells: list = [part for part, size in counter.sizes.items() if part[0] == group and size]  # type: ignore[index]
    if not cells:
        raise InputError(StudyMessage.EMPTY_GROUP, group="AB"[group])
    by_chapter = len({place for _, place, _ in cells}) >= MIN_CHAPTERS
    owners = np.unique([cell[1 if by_chapter else 2] for cell in cells], return_inverse=True)[1]
    merge = sparse.csr_array((np.ones(len(cells), np.int64), (owners, np.arange(len(cells)))))
    sizes = merge @ np.array([counter.sizes[cell] for cell in cells], float)
    return _GroupCounts(
        merge @ counter.table(cells), sizes, GroupSize(rows, int(sizes.sum()), len(sizes), by_chapter)
    )


def _key_words(tokens: list[str], first: _GroupCounts, second: _GroupCounts) -> list[KeyWord]:
    from scipy.stats import power_divergence, ttest_ind_from_stats

    counts = np.array([each.counts.sum(axis=0) for each in (first, second)], float)
    columns = np.flatnonzero(counts.sum(axis=0) >= MIN_COUNT)
    if not len(columns):
        return []
    counts, sizes = counts[:, columns], np.array([[first.sizes.sum()], [second.sizes.sum()]])
    expected = sizes * counts.sum(axis=0) / sizes.sum()
    log_likelihood = power_divergence(counts, expected, lambda_="log-likelihood").statistic
    log_ratio = -np.diff(np.log2(np.maximum(counts, 0.5) / sizes), axis=0)[0]
    spread = np.array([(each.counts[:, columns] > 0).sum(axis=0) for each in (first, second)])
    has_t = min(len(first.sizes), len(second.sizes)) > 1
    t = np.zeros(len(columns))
    if has_t:
        t = ttest_ind_from_stats(*_rates(first, columns), *_rates(second, columns), equal_var=False).statistic
    signed = log_likelihood * np.sign(log_ratio)
    kept = np.unique(
        [np.argsort(sign * each, kind="stable")[:KEPT] for each in (t, signed) for sign in (1, -1)]
    )
    kept = kept[np.lexsort((-log_likelihood[kept], -np.abs(t[kept])))]
    rates = (PER * counts / sizes).round(4)
    return [
        KeyWord(
            tokens[columns[n]],
            (int(counts[0, n]), int(counts[1, n])),
            (float(rates[0, n]), float(rates[1, n])),
            (int(spread[0, n]), int(spread[1, n])),
            round(float(log_likelihood[n]), 4),
            round(float(log_ratio[n]), 4),
            round(float(t[n]), 4) if has_t else None,
        )
        for n in kept.tolist()
    ]


def _rates(group: _GroupCounts, columns: np.ndarray) -> tuple[Floats, Floats, int]:
    """The parts' rates: their mean and standard deviation, weighted by length; and their number."""
    counts, parts, total = group.counts[:, columns].astype(float), len(group.sizes), group.sizes.sum()
    mean = counts.sum(axis=0) / total
    squares = (1 / group.sizes) @ counts.multiply(counts) / total
    variance = (squares - mean**2) * parts / (parts - 1)
    # A count cannot be steadier than chance, and one that happens to be must not come first for it.
    return mean, np.sqrt(np.maximum(variance, np.maximum(mean, 0.5 / total) * parts / total)), parts
