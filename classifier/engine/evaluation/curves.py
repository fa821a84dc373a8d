"""The figures behind a report's charts. Their size does not grow with the number of rows."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from classifier.engine.arrays import Flags, Floats
from classifier.engine.evaluation.row_results import RowResults
from classifier.engine.evaluation.significance import interval
from classifier.engine.frozen import Frozen
from classifier.engine.scoring.rules import ROUNDING

# Finer near 1, where a good model has most of its rows.
THRESHOLDS = tuple(
    step / 10_000
    for step in (
        *range(0, 5000, 500),
        *range(5000, 9000, 200),
        *range(9000, 9800, 100),
        *range(9800, 9990, 10),
        *range(9990, 10_000),
    )
)
CURVE_POINTS = 120
NAMED_SOURCES = 20
_BINS = 10
_DECIMALS = 6


class AtThreshold(Frozen, frozen=True):
    threshold: float
    decided_rows: int
    right_rows: int


class CalibrationBin(Frozen, frozen=True):
    """Rows whose favoured class has a probability from `lowest` to just below `highest`, or to 1."""

    lowest: float
    highest: float
    rows: int
    right_rows: int
    mean_probability: float


class ClassCurves(Frozen, frozen=True):
    """One class against the rest. Precision needs rows of the class, and ROC rows of another too."""

    label: str
    rows: int
    average_precision: float | None = None
    recall: tuple[float, ...] = ()
    precision: tuple[float, ...] = ()
    roc_auc: float | None = None
    false_positive_rate: tuple[float, ...] = ()
    true_positive_rate: tuple[float, ...] = ()


class RowGroup(Frozen, frozen=True):
    """Right by the favoured class, decided or not, with Wilson's interval for that share."""

    rows: int
    right_rows: int
    accuracy_interval_95: tuple[float, float]


class LengthBand(RowGroup, frozen=True):
    shortest: int
    longest: int


class SourceGroup(RowGroup, frozen=True):
    source: str


class Curves(Frozen, frozen=True):
    rows: int
    thresholds: tuple[AtThreshold, ...]
    # Rows with no evidence have no favoured class, so these two leave them out.
    calibration: tuple[CalibrationBin, ...]
    expected_calibration_error: float | None
    classes: tuple[ClassCurves, ...]
    by_length: tuple[LengthBand, ...]
    by_source: tuple[SourceGroup, ...]
    other_sources: RowGroup | None


def curves_of(results: RowResults, lengths: Sequence[int], sources: Sequence[str]) -> Curves:
    right, has_evidence = results.right, results.favoured >= 0
    bins = _calibration(results.confidence[has_evidence], right[has_evidence])
    gaps = sum(abs(each.mean_probability * each.rows - each.right_rows) for each in bins)
    classes = tuple(
        _class_curves(results.labels[column], results.truth == column, probabilities)
        for column, probabilities in zip(results.charted.tolist(), results.probabilities.T, strict=True)
    )
    return Curves(
        len(right),
        _thresholds(results),
        bins,
        gaps / int(has_evidence.sum()) if bins else None,
        classes,
        _by_length(lengths, right),
        *_by_source(sources, right),
    )


def _thresholds(results: RowResults) -> tuple[AtThreshold, ...]:
    decidable = results.p_max[results.likeliest >= 0]
    right = results.p_max[results.likeliest == results.truth]
    return tuple(
        AtThreshold(threshold, *(int((each >= threshold - ROUNDING).sum()) for each in (decidable, right)))
        for threshold in THRESHOLDS
    )


def _calibration(confidence: Floats, right: Flags) -> tuple[CalibrationBin, ...]:
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    rows, hits, sums = (np.bincount(bins, weights).tolist() for weights in (None, right, confidence))
    return tuple(
        CalibrationBin(place / _BINS, (place + 1) / _BINS, count, int(hits[place]), sums[place] / count)
        for place, count in enumerate(rows)
        if count
    )


def _class_curves(label: str, is_member: Flags, probabilities: Floats) -> ClassCurves:
    from sklearn import metrics

    rows = int(is_member.sum())
    if not rows:
        return ClassCurves(label, 0)
    precision, recall, _ = metrics.precision_recall_curve(is_member, probabilities)
    average = float(metrics.average_precision_score(is_member, probabilities))
    found = (label, rows, average, *_thinned(recall[::-1], precision[::-1]))
    if is_member.all():
        return ClassCurves(*found)
    false_rate, true_rate, _ = metrics.roc_curve(is_member, probabilities)
    return ClassCurves(*found, float(metrics.auc(false_rate, true_rate)), *_thinned(false_rate, true_rate))


def _thinned(xs: Floats, ys: Floats) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Points evenly spaced along the curve, on a scale that stretches the corners, where charts zoom in."""
    if len(xs) > CURVE_POINTS:
        steps = np.hypot(*np.diff(np.arcsin(np.sqrt([xs, ys]))))
        along = np.append(0, np.cumsum(steps))
        kept = np.unique(np.searchsorted(along, np.linspace(0, along[-1], CURVE_POINTS)))
        xs, ys = xs[kept], ys[kept]
    return tuple(xs.round(_DECIMALS).tolist()), tuple(ys.round(_DECIMALS).tolist())


def _group(right: Flags) -> tuple[int, int, tuple[float, float]]:
    rows, hits = len(right), int(right.sum())
    return rows, hits, interval(hits, rows) or (0, 1)


def _by_length(lengths: Sequence[int], right: Flags) -> tuple[LengthBand, ...]:
    """The bands double, as they do on a corpus's page."""
    _, bands = np.frexp(np.asarray(lengths, float))
    return tuple(
        LengthBand(*_group(right[bands == band]), 2**band // 2, 2**band - 1)
        for band in np.unique(bands).tolist()
    )


def _by_source(sources: Sequence[str], right: Flags) -> tuple[tuple[SourceGroup, ...], RowGroup | None]:
    places = {name: place for place, (name, _) in enumerate(Counter(sources).most_common(NAMED_SOURCES))}
    placed = np.array([places.get(name, -1) for name in sources])
    others = right[placed < 0]
    named = tuple(SourceGroup(*_group(right[placed == place]), name) for name, place in places.items())
    return named, RowGroup(*_group(others)) if len(others) else None
