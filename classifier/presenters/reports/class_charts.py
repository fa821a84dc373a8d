"""Precision-recall and ROC: a line for each class against the rest."""

from collections.abc import Sequence
from itertools import pairwise

from django.utils.translation import gettext as _

from classifier.engine.evaluation.curves import CURVE_POINTS, ClassCurves
from classifier.presenters.charts.axes import share_axis
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.lines import Lines, Point, Series
from classifier.presenters.tones import tone

_ZOOMS = (0.01, 0.05, 0.1, 0.2, 0.5)
_MIN_ROWS_TO_ZOOM = 100


def precision_recall_chart(classes: Sequence[ClassCurves], labels: Sequence[str]) -> Chart:
    series = [
        Series(
            curves.label,
            _steps(curves),
            tone(labels.index(curves.label)),
            f"AP {_area(curves.average_precision)}",
        )
        for curves in classes
    ]
    span = _zoom(classes, series, (1, 1))
    return Chart(
        "precision-recall",
        _("Precision and recall"),
        _("The nearer a line keeps to the top right, the more of its class is found, and nothing else."),
        Lines(share_axis(_("Recall"), (1 - span, 1)), share_axis(_("Precision"), (1 - span, 1)), series),
        (_("Class"), _("Rows"), _("Average precision (AP)")),
        [(curves.label, f"{curves.rows:,}", _area(curves.average_precision)) for curves in classes],
        _note(_("AP is the average precision: 1 is perfect."), span, len(classes), len(labels)),
    )


def roc_chart(classes: Sequence[ClassCurves], labels: Sequence[str]) -> Chart:
    series = [
        Series(
            curves.label,
            list(zip(curves.false_positive_rate, curves.true_positive_rate, strict=True)),
            tone(labels.index(curves.label)),
            f"AUC {_area(curves.roc_auc)}",
        )
        for curves in classes
    ]
    span = _zoom(classes, series, (0, 1))
    x = share_axis(_("False positive rate"), (0, span))
    y = share_axis(_("True positive rate"), (1 - span, 1))
    area = _("AUC is the area under the whole line: 1 is perfect, and 0.5 is guessing.")
    return Chart(
        "roc",
        _("ROC curve"),
        _("The nearer a line keeps to the top left, the better its class is told from the rest."),
        Lines(x, y, series, diagonal=_("Guessing") if span == 1 else ""),
        (_("Class"), _("Rows"), "AUC"),
        [(curves.label, f"{curves.rows:,}", _area(curves.roc_auc)) for curves in classes],
        _note(area, span, len(classes), len(labels)),
    )


def _area(value: float | None) -> str:
    """Format the area under a curve, so that only a perfect class shows as 1."""
    if value is None:
        return "–"
    is_perfect = value > 1 - 1e-12
    return f"{value if is_perfect else min(value, 0.9999):.4f}"


def _steps(curves: ClassCurves) -> list[Point]:
    """Return a precision-recall line as steps, since precision holds from one point to the next.

    Between the close points of a thinned curve a slope is truer, so those get no step.
    """
    points = list(zip(curves.recall, curves.precision, strict=True))
    drawn = []
    for (before, _precision), (recall, precision) in pairwise(points):
        if not before or curves.rows < CURVE_POINTS or recall - before > 0.1:
            drawn.append((before, precision))
        drawn.append((recall, precision))
    return drawn


def _zoom(classes: Sequence[ClassCurves], series: Sequence[Series], corner: Point) -> float:
    """Return the side of a square at the ideal corner that shows every line's bend, with room around it."""
    if sum(curves.rows for curves in classes) < _MIN_ROWS_TO_ZOOM:
        return 1
    corner_x, corner_y = corner
    # A line bends where it comes nearest to the corner.
    bends = [min(max(abs(x - corner_x), abs(y - corner_y)) for x, y in line.points) for line in series]
    farthest = max(bends)
    return next((span for span in _ZOOMS if 0 < 2 * farthest <= span), 1)


def _note(meaning: str, span: float, drawn: int, classes: int) -> str:
    notes = [meaning]
    if span < 1:
        notes.append(_("The axes are zoomed in on the corner."))
    if drawn < classes:
        counts = {"drawn": drawn, "count": f"{classes:,}"}
        notes.append(_("Classes drawn: the %(drawn)s with the most rows, of %(count)s.") % counts)
    return " ".join(notes)
