"""Shortcut baselines: how well punctuation, spacing, script or length alone predicts the label.

Each signal is cross-validated with multinomial naive Bayes. That compares proportions and not totals, so
only the length signal can tell a long text from a short one.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy import sparse

from classifier.engine.arrays import Flags, Floats, Integers
from classifier.engine.evaluation.folds import FoldConfig, assign_folds, numbered
from classifier.engine.examples import Example
from classifier.engine.frozen import Frozen
from classifier.engine.text.normalise import Kind, character_tables, code_points
from classifier.engine.text.positions import TITLE_END
from classifier.engine.training.sampling import text_hash

Signal = Literal["punctuation", "spacing", "script", "length"]

SAMPLE_ROWS = 20_000
MIN_ROWS = 20
_GAP_CLOSED = 0.25
_BY_CHANCE = 0.01 / 4  # for each of the four signals
_READ_AT_EACH_END = 100
_COMMONEST_MARKS = 40
_MAX_BINS = 64
# Two guards against chance differences in a share, which long texts would magnify: a table holds at most
# this many characters' worth of one text, and the largest class is the answer unless another leads it by
# this many nats.
_MAX_EVIDENCE = 40
_LEAD = 0.25
_FIRST_IDEOGRAPH = 0x3400


class Shortcut(Frozen, frozen=True):
    kind: Signal
    accuracy: float
    majority_baseline: float  # the largest class's share
    rows: int = SAMPLE_ROWS  # how many different texts it was measured on

    @property
    def is_warning(self) -> bool:
        """Say whether the signal beats the majority baseline by much, and by more than chance would."""
        from scipy.special import bdtrc

        if self.accuracy - self.majority_baseline < _GAP_CLOSED * (1 - self.majority_baseline):
            return False
        right_rows = round(self.accuracy * self.rows)
        p_value = bdtrc(right_rows - 1, self.rows, self.majority_baseline)  # the binomial's upper tail
        return bool(p_value < _BY_CHANCE)


def find_shortcuts(examples: Sequence[Example]) -> list[Shortcut]:
    """Measure each signal. The list is empty where there is one class or too few different texts."""
    sample = _sample(examples)
    labels, texts = [label for label, _ in sample], [text for _, text in sample]
    hashes = np.fromiter(map(text_hash, texts), np.int64, len(texts))
    distinct = len(np.unique(hashes))
    if distinct < MIN_ROWS or len(set(labels)) < 2:
        return []
    truth = numbered(labels)
    folds = assign_folds(labels, hashes, [], FoldConfig())
    majority_baseline = float(np.bincount(truth).max() / len(truth))
    return [
        Shortcut(kind, float(np.mean(_guesses(tables, truth, folds) == truth)), majority_baseline, distinct)
        for kind, tables in _signals(texts).items()
    ]


def _sample(examples: Sequence[Example]) -> Sequence[Example]:
    """Return a stratified sample of at most SAMPLE_ROWS examples."""
    if len(examples) <= SAMPLE_ROWS:
        return examples
    shuffled = np.random.default_rng(0).permutation(len(examples))
    by_class = shuffled[np.argsort(numbered([label for label, _ in examples])[shuffled], kind="stable")]
    return [examples[row] for row in by_class[np.arange(SAMPLE_ROWS) * len(examples) // SAMPLE_ROWS]]


def _signals(texts: Sequence[str]) -> dict[Signal, list[Floats]]:
    """Return each signal's tables of counts, which have the shape (texts, symbols)."""
    size = len(texts)
    excerpts = [_both_ends(text).replace(TITLE_END, "") for text in texts]
    points = code_points("".join(excerpts))
    owners = np.repeat(np.arange(size), [len(excerpt) for excerpt in excerpts])
    lengths = [len(text) - 1 if TITLE_END in text else len(text) for text in texts]
    kinds = character_tables()[1].take(points)
    visible = kinds != Kind.SPACE
    return {
        "punctuation": _marks(points[visible], owners[visible], kinds[visible] == Kind.PUNCTUATION, size),
        "spacing": _marks(points, owners, ~visible, size),
        "script": [_scripts(points, owners, size)],
        "length": [_lengths(np.array(lengths))],
    }


def _both_ends(text: str) -> str:
    if len(text) <= 2 * _READ_AT_EACH_END:
        return text
    return text[:_READ_AT_EACH_END] + text[-_READ_AT_EACH_END:]


def _table(owners: Integers, columns: Integers, size: int) -> Floats:
    """Count the symbols in a table of shape (texts, symbols), each row scaled down to _MAX_EVIDENCE."""
    width = columns.max(initial=0) + 1
    counts = np.bincount(owners * width + columns, minlength=size * width).reshape(size, width)
    return counts / np.maximum(counts.sum(axis=1, keepdims=True) / _MAX_EVIDENCE, 1)


def _marks(points: np.ndarray, owners: Integers, is_mark: Flags, size: int) -> list[Floats]:
    """Count the marks in four tables: for a text's first character, its last, its last but one, and the
    rest.

    In one table, the final stop's share of the characters would reveal the text's length.
    """
    _, marks, counts = np.unique(points[is_mark], return_inverse=True, return_counts=True)
    columns = np.zeros(len(points), np.int64)  # Column 0 is for every other character.
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    columns[is_mark] = 1 + np.minimum(ranks, _COMMONEST_MARKS)[marks]
    bounds = np.searchsorted(owners, np.arange(size + 1))
    places = np.arange(len(points))
    from_end = bounds[owners + 1] - places
    parts = np.where(from_end <= 2, from_end, np.where(places == bounds[owners], 0, 3))
    return [_table(owners[parts == part], columns[parts == part], size) for part in range(4)]


def _scripts(points: np.ndarray, owners: Integers, size: int) -> Floats:
    """Count traditional and simplified characters. Those with only one form would reveal words."""
    folds, kinds = character_tables()
    is_traditional = (folds != np.arange(len(folds))) & (kinds == Kind.HAN) & (folds >= _FIRST_IDEOGRAPH)
    has_two_forms = is_traditional.copy()
    has_two_forms[folds[is_traditional]] = True
    telling = has_two_forms.take(points)
    return _table(owners[telling], is_traditional.take(points[telling]).astype(np.int64), size)


def _lengths(lengths: Integers) -> Floats:
    """Return a table of shape (texts, bins), with a 1 in the bin of each text's length."""
    bins = min(int(len(lengths) ** 0.5), _MAX_BINS)
    edges = np.unique(np.quantile(lengths, np.arange(1, bins) / bins, method="lower"))
    return _table(np.arange(len(lengths)), np.searchsorted(edges, lengths), len(lengths))


def _guesses(tables: list[Floats], truth: Integers, folds: Integers) -> Integers:
    """Return the class that naive Bayes, trained on the other folds, gives each text."""
    guesses = np.empty_like(truth)
    values = np.hstack(tables)
    for fold in np.unique(folds):
        train = np.flatnonzero(folds != fold)
        classes, members, sizes = np.unique(truth[train], return_inverse=True, return_counts=True)
        adding = sparse.csr_array((np.ones(len(train)), (members, train)), (len(classes), len(truth)))
        scores = values[folds == fold] @ np.hstack([_log_shares(adding @ table) for table in tables]).T
        log_priors = np.log(sizes)
        log_priors[sizes.argmax()] += _LEAD
        scores += log_priors
        guesses[folds == fold] = classes[scores.argmax(axis=1)]
    return guesses


def _log_shares(counts: Floats) -> Floats:
    """Return ln P(symbol | class), from counts of shape (classes, symbols).

    Smoothing leans to all the classes' shares, so having less text is no evidence.
    """
    from sklearn.naive_bayes import MultinomialNB

    pooled = counts.sum(axis=0) + 1
    bayes = MultinomialNB(alpha=len(pooled) * pooled / pooled.sum())
    return bayes.fit(counts, np.arange(len(counts))).feature_log_prob_
