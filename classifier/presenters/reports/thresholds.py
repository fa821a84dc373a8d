"""What each threshold on the probability would give, for charts/threshold.html."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from classifier.engine.evaluation.curves import Curves
from classifier.presenters.numbers import percent


def share(value: float | None) -> str:
    return percent(value, 0 if value in (0, 1) else 1)


@dataclass(frozen=True)
class ThresholdChoice:
    threshold: float
    coverage: float
    accuracy: float | None
    selected: bool

    @property
    def figures(self) -> dict[str, str]:
        threshold = f"{100 * self.threshold:g}%"
        return {"threshold": threshold, "coverage": share(self.coverage), "accuracy": share(self.accuracy)}

    @property
    def label(self) -> str:
        if self.accuracy is None:
            return _("%(threshold)s: decides no rows") % self.figures
        return _("%(threshold)s: decides %(coverage)s, right on %(accuracy)s") % self.figures

    @property
    def sentence(self) -> str:
        if self.accuracy is None:
            return _("At %(threshold)s or more, it decides no rows.") % self.figures
        sentence = _(
            "At %(threshold)s or more, it decides %(coverage)s of rows and is right on %(accuracy)s of those."
        )
        return sentence % self.figures


def threshold_choices(
    curves: Curves, *, coverage: float = 1, confidence: float = 0.9
) -> list[ThresholdChoice]:
    """Return a choice for each threshold, with the one most like the model's own rule selected.

    There are none if no threshold decides a row.
    """
    if not curves.thresholds[0].decided_rows:
        return []
    nearest = min(
        curves.thresholds,
        key=lambda point: (
            abs(point.decided_rows / curves.rows - coverage),
            abs(point.threshold - confidence),
        ),
    )
    return [
        ThresholdChoice(
            point.threshold,
            point.decided_rows / curves.rows,
            point.right_rows / point.decided_rows if point.decided_rows else None,
            point is nearest,
        )
        for point in curves.thresholds
    ]
