"""The figures behind a report's charts. Their size does not grow with the number of rows."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import structs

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
    """Some rows, how many of them favour their true class, and Wilson's interval for that share."""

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
    right = results.right
    has_evidence = results.favoured >= 0
    bins = _calibration(results.confidence[has_evidence], right[has_evidence])
    gaps = sum(abs(band.mean_probability * band.rows - band.right_rows) for band in bins)
    classes = tuple(
        _class_curves(results.labels[column], results.truth == column, probabilities)
        for column, probabilities in zip(results.charted.tolist(), results.probabilities.T, strict=True)
    )
    by_source, other_sources = _by_source(sources, right)
    return Curves(
        rows=len(right),
        thresholds=_thresholds(results),
        calibration=bins,
        expected_calibration_error=gaps / int(has_evidence.sum()) if bins else None,
        classes=classes,
        by_length=_by_length(lengths, right),
        by_source=by_source,
        other_sources=other_sources,
    )


def _thresholds(results: RowResults) -> tuple[AtThreshold, ...]:
    decidable = results.p_max[results.likeliest >= 0]
    right = results.p_max[results.likeliest == results.truth]
    return tuple(
        AtThreshold(
            threshold=threshold,
            decided_rows=int((decidable >= threshold - ROUNDING).sum()),
            right_rows=int((right >= threshold - ROUNDING).sum()),
        )
        for threshold in THRESHOLDS
    )


def _calibration(confidence: Floats, right: Flags) -> tuple[CalibrationBin, ...]:
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    rows = np.bincount(bins).tolist()
    hits = np.bincount(bins, right).tolist()
    sums = np.bincount(bins, confidence).tolist()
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
    recall, precision = _thinned(recall[::-1], precision[::-1])
    curves = ClassCurves(label, rows, average_precision=average, recall=recall, precision=precision)
    if is_member.all():
        return curves
    false_rate, true_rate, _ = metrics.roc_curve(is_member, probabilities)
    area = float(metrics.auc(false_rate, true_rate))
    false_rate, true_rate = _thinned(false_rate, true_rate)
    return structs.replace(curves, roc_auc=area, false_positive_rate=false_rate, true_positive_rate=true_rate)


def _thinned(xs: Floats, ys: Floats) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Return at most CURVE_POINTS points, evenly spaced along the curve.

    Distance is measured on a scale that stretches the corners, where charts zoom in.
    """
    if len(xs) > CURVE_POINTS:
        steps = np.hypot(*np.diff(np.arcsin(np.sqrt([xs, ys]))))
        along = np.append(0, np.cumsum(steps))
        kept = np.unique(np.searchsorted(along, np.linspace(0, along[-1], CURVE_POINTS)))
        xs, ys = xs[kept], ys[kept]
    return tuple(xs.round(_DECIMALS).tolist()), tuple(ys.round(_DECIMALS).tolist())


def _group(right: Flags) -> RowGroup:
    hits = int(right.sum())
    return RowGroup(len(right), hits, interval(hits, len(right)) or (0, 1))


def _by_length(lengths: Sequence[int], right: Flags) -> tuple[LengthBand, ...]:
    """Group the rows into bands of length that double, as they do on a corpus's page."""
    _, bands = np.frexp(np.asarray(lengths, float))  # A length's band is its number of binary digits.
    return tuple(
        LengthBand(**structs.asdict(_group(right[bands == band])), shortest=2**band // 2, longest=2**band - 1)
        for band in np.unique(bands).tolist()
    )


def _by_source(sources: Sequence[str], right: Flags) -> tuple[tuple[SourceGroup, ...], RowGroup | None]:
    """Return a group for each of the largest sources, and one for all the others if there are any."""
    places = {name: place for place, (name, _) in enumerate(Counter(sources).most_common(NAMED_SOURCES))}
    placed = np.array([places.get(name, -1) for name in sources])
    others = right[placed < 0]
    named = tuple(
        SourceGroup(**structs.asdict(_group(right[placed == place])), source=name)
        for name, place in places.items()
    )
    return named, _group(others) if len(others) else None
