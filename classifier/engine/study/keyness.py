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
from classifier.engine.study.tokens import TokenCounter, Unit, pieces

PER = 10_000
STRETCH = 2_000  # characters, for a group that has too few chapters
MIN_CHAPTERS = 5
MIN_COUNT = 5
KEPT = 500  # words for each group by t, and as many by log-likelihood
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
    works: list[str] = []  # the first few that it has rows of


class Keyness(Struct):
    groups: tuple[GroupSize, GroupSize]
    words: list[KeyWord]  # by t, or else by log-likelihood; the strongest first
    unmatched: list[str] = []  # the listed values and ranges that no row had


class _Segment(NamedTuple):
    """The text that lies in one chapter and in one stretch. Segments add up to either kind of part."""

    group: int
    chapter: int
    stretch: int


class _GroupCounts(NamedTuple):
    counts: sparse.csr_array  # (parts, tokens)
    sizes: Floats  # each part's number of tokens
    size: GroupSize


def keyness(members: Iterable[tuple[int, Passage]], unit: Unit) -> Keyness:
    """Find the words that tell two groups apart. Each passage comes with its group, 0 or 1."""
    counter = TokenCounter[_Segment](unit)
    rows: Counter[int] = Counter()
    characters: Counter[int] = Counter()
    for chunk in chunks(members, _text_of, characters=250_000):
        segments, texts = [], []
        for group, passage in chunk:
            rows[group] += 1
            for piece in pieces(passage.text):
                stretch = characters[group] // STRETCH % _MAX_STRETCHES
                segments.append(_Segment(group, passage.place, stretch))
                texts.append(piece)
                characters[group] += len(piece)
        counter.add(segments, texts)
    first = _group_counts(counter, 0, rows[0])
    second = _group_counts(counter, 1, rows[1])
    return Keyness((first.size, second.size), _key_words(counter.tokens, first, second))


def _text_of(member: tuple[int, Passage]) -> str:
    _, passage = member
    return passage.text


def _group_counts(counter: TokenCounter[_Segment], group: int, rows: int) -> _GroupCounts:
    """Add up a group's segments into its chapters, or into stretches if it has too few chapters."""
    segments = [segment for segment, size in counter.sizes.items() if segment.group == group and size]
    if not segments:
        raise InputError(StudyMessage.EMPTY_GROUP, group="AB"[group])
    by_chapter = len({segment.chapter for segment in segments}) >= MIN_CHAPTERS
    parts = [segment.chapter if by_chapter else segment.stretch for segment in segments]
    _, owners = np.unique(parts, return_inverse=True)
    # Of shape (parts, segments). Multiplying by it adds up each part's segments.
    merge = sparse.csr_array((np.ones(len(segments), np.int64), (owners, np.arange(len(segments)))))
    sizes = merge @ np.array([counter.sizes[segment] for segment in segments], float)
    size = GroupSize(rows=rows, tokens=int(sizes.sum()), parts=len(sizes), by_chapter=by_chapter)
    return _GroupCounts(merge @ counter.table(segments), sizes, size)


def _key_words(tokens: list[str], first: _GroupCounts, second: _GroupCounts) -> list[KeyWord]:
    """Return each group's most typical words, the strongest first. Counts have the shape (2, words)."""
    from scipy.stats import power_divergence, ttest_ind_from_stats

    counts = np.array([group.counts.sum(axis=0) for group in (first, second)], float)
    columns = np.flatnonzero(counts.sum(axis=0) >= MIN_COUNT)
    if not len(columns):
        return []
    counts = counts[:, columns]
    sizes = np.array([[first.sizes.sum()], [second.sizes.sum()]])
    expected = sizes * counts.sum(axis=0) / sizes.sum()
    log_likelihood = power_divergence(counts, expected, lambda_="log-likelihood").statistic
    log_ratio = -np.diff(np.log2(np.maximum(counts, 0.5) / sizes), axis=0)[0]
    spread = np.array([(group.counts[:, columns] > 0).sum(axis=0) for group in (first, second)])
    has_t = min(len(first.sizes), len(second.sizes)) > 1
    t = np.zeros(len(columns))
    if has_t:
        t = ttest_ind_from_stats(*_rates(first, columns), *_rates(second, columns), equal_var=False).statistic
    signed = log_likelihood * np.sign(log_ratio)
    kept = np.unique([np.argsort(scores, kind="stable")[:KEPT] for scores in (t, -t, signed, -signed)])
    kept = kept[np.lexsort((-log_likelihood[kept], -np.abs(t[kept])))]
    rates = (PER * counts / sizes).round(4)
    return [
        KeyWord(
            word=tokens[columns[index]],
            counts=(int(counts[0, index]), int(counts[1, index])),
            rates=(float(rates[0, index]), float(rates[1, index])),
            spread=(int(spread[0, index]), int(spread[1, index])),
            log_likelihood=round(float(log_likelihood[index]), 4),
            log_ratio=round(float(log_ratio[index]), 4),
            t=round(float(t[index]), 4) if has_t else None,
        )
        for index in kept.tolist()
    ]


def _rates(group: _GroupCounts, columns: np.ndarray) -> tuple[Floats, Floats, int]:
    """Return the mean and standard deviation of the parts' rates, weighted by length, and their number."""
    counts = group.counts[:, columns].astype(float)
    parts = len(group.sizes)
    total = group.sizes.sum()
    mean = counts.sum(axis=0) / total
    squares = (1 / group.sizes) @ counts.multiply(counts) / total
    variance = (squares - mean**2) * parts / (parts - 1)
    # A count cannot be steadier than chance, and one that happens to be must not come first for it.
    chance_variance = np.maximum(mean, 0.5 / total) * parts / total
    return mean, np.sqrt(np.maximum(variance, chance_variance)), parts
