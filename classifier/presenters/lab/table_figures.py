"""What the tables page shows of a model: one row's working, and each numeric column's densities."""

import numpy as np
from django.utils.translation import gettext as _

from classifier.engine.lab.tables import Categorical, DataColumn, Gaussian, TableModel
from classifier.engine.scoring.estimator import Estimator
from classifier.forms.lab.tables import EnteredCell
from classifier.presenters.charts.axes import number_axis
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.lines import Lines, Marker, Series
from classifier.presenters.lab.calculation import Calculation, Factor, counted
from classifier.presenters.tones import tone

_MAX_CHARTS = 20
_MAX_CURVES = 10
_STEPS = np.linspace(-4, 4, 49)  # where a curve is drawn, in standard deviations from its mean


def calculation_of(model: TableModel, row: list[EnteredCell]) -> Calculation:
    everything = Estimator(model.documents.sum(), len(model.labels))
    prior_smoothing = model.smoothing if model.smooth_prior else 0
    factors = [counted(_("Prior"), model.documents, everything, prior_smoothing)]
    for feature, (typed, column) in zip(model.features, row, strict=True):
        name = f"{column.name} = {typed}" if typed else column.name
        if not feature.uses(column.cells)[0]:
            note = (
                _("The table never has this value, so it is left out.")
                if typed
                else _("Empty, so it is left out.")
            )
            factors.append(Factor(name, note=note))
        elif isinstance(feature, Categorical):
            factors.append(
                counted(name, feature.counts[int(column.cells[0])], feature.estimator, model.smoothing)
            )
        else:
            shapes = [f"μ {mean:.6g}, σ {deviation:.6g}" for mean, deviation in _shapes(feature)]
            factors.append(Factor(name, shapes, feature.bits(column.cells)[0].tolist()))
    posterior = model.classify([cell.column for cell in row]).probabilities[0]
    return Calculation(model.labels, factors, posterior)


def density_charts(model: TableModel, row: list[EnteredCell]) -> list[Chart]:
    charts: list[Chart] = []
    for feature, cell in zip(model.features, row, strict=True):
        if isinstance(feature, Gaussian) and len(charts) < _MAX_CHARTS:
            charts.append(_chart(f"density-{len(charts)}", model, feature, cell.column))
    return charts


def _shapes(feature: Gaussian) -> list[tuple[float, float]]:
    """Return each class's mean and standard deviation."""
    return list(zip(feature.means.tolist(), feature.deviations.tolist(), strict=True))


def _chart(name: str, model: TableModel, feature: Gaussian, entered: DataColumn) -> Chart:
    shapes = _shapes(feature)
    series = []
    for place, (mean, deviation) in enumerate(shapes[:_MAX_CURVES]):
        xs = mean + deviation * _STEPS
        points = list(zip(xs.tolist(), (2 ** feature.bits(xs)[:, place]).tolist(), strict=True))
        series.append(Series(model.labels[place], points, tone(place)))
    x = number_axis(
        entered.name,
        [mean + sign * 3 * deviation for mean, deviation in shapes[:_MAX_CURVES] for sign in (-1, 1)],
    )
    y = number_axis(_("Density"), [0, *(density for curve in series for _x, density in curve.points)])
    value = float(entered.cells[0])
    return Chart(
        name,
        entered.name,
        _("Each class's normal curve. Its height at the row's number is that class's factor."),
        Lines(x, y, series, marker=Marker(_("This row"), (value, 0)) if x.low <= value <= x.high else None),
        [_("Class"), _("Mean μ"), _("Standard deviation σ")],
        [
            [label, f"{mean:.6g}", f"{deviation:.6g}"]
            for label, (mean, deviation) in zip(model.labels, shapes, strict=True)
        ],
    )
