"""What the tables page shows of a model: one row's working, and each numeric column's densities."""

import numpy as np
from django.utils.translation import gettext as _

from classifier.engine.lab.tables import Categorical, Column, Gaussian, TableModel
from classifier.engine.scoring.estimator import Estimator
from classifier.presenters.charts.axes import number_axis
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.lines import Lines, Marker, Series
from classifier.presenters.lab.calculation import Calculation, Factor, counted
from classifier.presenters.tones import tone

Row = list[tuple[str, Column]]  # each cell as it was typed, and as the model takes it

_MAX_CHARTS, _MAX_CURVES, _STEPS = 20, 10, np.linspace(-4, 4, 49)


def calculation_of(model: TableModel, row: Row) -> Calculation:
    everything = Estimator(model.documents.sum(), len(model.labels))
    factors = [counted(_("Prior"), model.documents, everything, model.smoothing * model.smooth_prior)]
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
    return Calculation(
        model.labels, factors, model.classify([column for _typed, column in row]).probabilities[0]
    )


def density_charts(model: TableModel, row: Row) -> list[Chart]:
    numeric = [
        (f, column)
        for f, (_typed, column) in zip(model.features, row, strict=True)
        if isinstance(f, Gaussian)
    ]
    return [_chart(f"density-{n}", model, *each) for n, each in enumerate(numeric[:_MAX_CHARTS])]


def _shapes(feature: Gaussian) -> list[tuple[float, float]]:
    return list(zip(feature.means.tolist(), feature.deviations.tolist(), strict=True))


def _chart(name: str, model: TableModel, feature: Gaussian, entered: Column) -> Chart:
    series, shapes = [], _shapes(feature)
    for place, (mean, deviation) in enumerate(shapes[:_MAX_CURVES]):
        xs = mean + deviation * _STEPS
        points = list(zip(xs.tolist(), (2 ** feature.bits(xs)[:, place]).tolist(), strict=True))
        series.append(Series(model.labels[place], points, tone(place)))
    x = number_axis(
        entered.name, [mean + sign * 3 * spread for mean, spread in shapes[:_MAX_CURVES] for sign in (-1, 1)]
    )
    y = number_axis(_("Density"), [0, *(point[1] for each in series for point in each.points)])
    value = float(entered.cells[0])
    return Chart(
        name,
        entered.name,
        _("Each class's normal curve. Its height at the row's number is that class's factor."),
        Lines(x, y, series, marker=Marker(_("This row"), (value, 0)) if x.low <= value <= x.high else None),
        [_("Class"), _("Mean μ"), _("Standard deviation σ")],
        [
            [label, f"{mean:.6g}", f"{spread:.6g}"]
            for label, (mean, spread) in zip(model.labels, shapes, strict=True)
        ],
    )
