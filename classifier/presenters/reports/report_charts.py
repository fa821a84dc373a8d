"""The charts of a report."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from classifier.engine.evaluation.curves import Curves, RowGroup
from classifier.presenters.charts.axes import log_axis, share_axis
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.dots import Dot, Dots
from classifier.presenters.charts.lines import Lines, Marker, Series
from classifier.presenters.reports.class_charts import precision_recall_chart, roc_chart
from classifier.presenters.reports.thresholds import share, threshold_choices

_TABLED_THRESHOLDS = (0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999, 0.9999)


def report_charts(
    curves: Curves, labels: Sequence[str], *, coverage: float, accuracy_decided: float | None
) -> dict[str, Chart]:
    """Return the charts that have something to show, by name.

    `coverage` and `accuracy_decided` are what the model's own rule gives.
    """
    charts = []
    if curves.thresholds[0].decided_rows:
        charts.append(_coverage_chart(curves, coverage, accuracy_decided))
    if curves.calibration:
        charts.append(_calibration_chart(curves))
    classes = [of_class for of_class in curves.classes if of_class.roc_auc is not None]
    if classes:
        charts += [precision_recall_chart(classes, labels), roc_chart(classes, labels)]
    if len(curves.by_length) > 1:
        bands = [(_length_range(band.shortest, band.longest), band) for band in curves.by_length]
        charts.append(_group_chart("length", _("Accuracy by length in characters"), _("Length"), bands))
    if len(curves.by_source) > 1:
        weakest_first = sorted(curves.by_source, key=lambda group: group.right_rows / group.rows)
        sources: list[tuple[str, RowGroup]] = [
            (group.source or _("No source"), group) for group in weakest_first
        ]
        if curves.other_sources:
            sources.append((_("All other sources"), curves.other_sources))
        charts.append(_group_chart("source", _("Accuracy by source"), _("Source"), sources))
    return {chart.name: chart for chart in charts}


def learning_chart(points: Sequence[tuple[int, float]]) -> Chart:
    """Return the learning curve, from at least one pair of training rows and accuracy."""
    points = sorted(points)
    sizes, accuracies = zip(*points, strict=True)
    return Chart(
        "learning",
        _("Would more data help?"),
        _("If the line is still rising at its right end, more training rows are likely to help."),
        Lines(
            log_axis(_("Training rows (logarithmic scale)"), sizes),
            share_axis(_("Accuracy"), accuracies, margin=0.002),
            [Series(_("Accuracy on all rows"), points, dots=[3.5] * len(points))],
        ),
        (_("Training rows"), _("Accuracy")),
        [(f"{rows:,}", share(accuracy)) for rows, accuracy in points],
    )


def _coverage_chart(curves: Curves, coverage: float, accuracy: float | None) -> Chart:
    choices = threshold_choices(curves)
    points = list(
        dict.fromkeys((choice.coverage, choice.accuracy) for choice in choices if choice.accuracy is not None)
    )
    marker = None if accuracy is None else Marker(_("The model's own rule"), (coverage, accuracy))
    coverages, accuracies = zip(*points, *([marker.point] if marker else []), strict=True)
    x_title, y_title = _("Share decided"), _("Accuracy on decided rows")
    dots = [2.5] * len(points) if len(points) < 10 else []
    return Chart(
        "coverage",
        _("Accuracy against share decided"),
        _("Further left the threshold is higher: fewer rows are decided, usually with fewer errors."),
        Lines(
            share_axis(x_title, (*coverages, 1)),
            share_axis(y_title, (*accuracies, 1)),
            [Series(_("Each threshold"), points, dots=dots)],
            marker=marker,
        ),
        (_("Probability threshold"), x_title, y_title),
        [list(choice.figures.values()) for choice in choices if choice.threshold in _TABLED_THRESHOLDS],
    )


def _calibration_chart(curves: Curves) -> Chart:
    bands = curves.calibration
    points = [(band.mean_probability, band.right_rows / band.rows) for band in bands]
    ends = (min(0.9, *map(min, points)), 1)
    most_rows = max(band.rows for band in bands)
    radii = [2 + 5 * (band.rows / most_rows) ** 0.5 for band in bands]
    x_title, y_title = _("Stated probability"), _("Accuracy")
    error = f"{curves.expected_calibration_error:.2%}"
    series = Series(_("This model"), points, figure=f"ECE {error}", dots=radii)
    return Chart(
        "calibration",
        _("Calibration"),
        _("Below the diagonal the model is surer than it should be, and above it more modest."),
        Lines(
            share_axis(x_title, ends), share_axis(y_title, ends), [series], diagonal=_("Perfect calibration")
        ),
        (x_title, _("Rows"), _("Average"), y_title),
        [
            (f"{100 * band.lowest:.0f}–{band.highest:.0%}", f"{band.rows:,}", *map(share, point))
            for band, point in zip(bands, points, strict=True)
        ],
        _("Larger dots hold more rows. ECE (expected calibration error) is the average gap per row."),
    )


def _length_range(shortest: int, longest: int) -> str:
    return f"{shortest:,}–{longest:,}" if longest > shortest else str(shortest)


def _group_chart(name: str, title: str, heading: str, groups: Sequence[tuple[str, RowGroup]]) -> Chart:
    dots = [
        Dot(label, group.right_rows / group.rows, group.accuracy_interval_95, f"{group.rows:,}")
        for label, group in groups
    ]
    # The wide interval of a few rows must not squeeze the dots together, so the median one sets the end.
    lows = sorted(min(group.accuracy_interval_95) for _label, group in groups)
    axis = share_axis(
        _("Accuracy on all rows"), (*(dot.value for dot in dots), lows[len(lows) // 2], 1), margin=0.002
    )
    return Chart(
        name,
        title,
        _("A dot further left is a weaker spot, and its line shows the margin of error (95%)."),
        Dots(axis, dots, heading, _("Rows")),
        (heading, _("Rows"), _("Accuracy"), _("Interval (95%)")),
        [(dot.label, dot.figure, share(dot.value), "–".join(map(share, dot.interval or ()))) for dot in dots],
    )
