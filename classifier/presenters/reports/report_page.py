"""A report, arranged for its page and for its HTML file."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy

from classifier.engine.evaluation.significance import McNemarResult
from classifier.models import Report, ReportRow
from classifier.presenters.charts.chart import Chart
from classifier.presenters.highlights import Segment, highlighted
from classifier.presenters.recipes import described
from classifier.presenters.reports.base_page import BaseReportPage
from classifier.presenters.reports.confusion import Confusion
from classifier.presenters.reports.multi_label_page import MultiLabelReportPage
from classifier.presenters.reports.report_charts import learning_chart, report_charts
from classifier.presenters.reports.thresholds import threshold_choices
from classifier.presenters.tones import distinct_tones
from classifier.services.reports import learning_curves, reports
from classifier.services.trained_models import trained_models

_SIGNALS = {
    "punctuation": gettext_lazy("Punctuation"),
    "spacing": gettext_lazy("Spacing"),
    "script": gettext_lazy("Script (traditional or simplified)"),
    "length": gettext_lazy("Length"),
}


class ClassName(NamedTuple):
    label: str
    tone: int


class ShownCase(NamedTuple):
    row: ReportRow
    segments: list[Segment]
    truth: ClassName | None
    favoured: ClassName | None
    runner_up: ClassName | None
    rival_favoured: ClassName | None


class ReportPage(BaseReportPage):
    body_template = "reports/body.html"
    cases_template = "reports/cases.html"

    def __init__(self, report: Report) -> None:
        self.findings = reports.findings(report)
        super().__init__(report, self.findings.by_column, self.findings.evaluation.rows)
        self.learning_curve = learning_curves.curve_of(report)

    def context(self, listed: int = 5) -> dict[str, Any]:
        report = self.report
        findings = self.findings
        rows = report.rows.order_by("pk")
        recipes = self.recipes
        return self._shared_context() | {
            "findings": findings,
            "evaluation": findings.evaluation,
            "labels": findings.labels,
            "confusion": Confusion(findings.evaluation, findings.labels),
            "shortcuts": [(_SIGNALS[shortcut.kind], shortcut) for shortcut in findings.shortcuts],
            "thresholds": threshold_choices(
                findings.curves, coverage=findings.evaluation.coverage, confidence=recipes[0].rule.confidence
            ),
            "recipe": described(recipes[0]) if len(recipes) == 1 else [],
            "later_version": report.model and trained_models.later_version(report.model),
            "can_draw_curve": learning_curves.is_possible(report),
            "wrong": self.cases(rows.filter(result="wrong")[:listed]),
            "undecided": self.cases(rows.filter(result="undecided")[:listed]),
            "disputed": self.cases(rows.filter(rival_favoured__isnull=False)[:listed]),
        }

    @cached_property
    def charts(self) -> dict[str, Chart]:
        findings = self.findings
        evaluation = findings.evaluation
        charts = report_charts(
            findings.curves,
            findings.labels,
            coverage=evaluation.coverage,
            accuracy_decided=evaluation.accuracy_decided,
        )
        if self.learning_curve:
            chart = learning_chart([(point.rows, point.accuracy) for point in self.learning_curve.points])
            charts[chart.name] = chart
        return charts

    @property
    def last_doubling(self) -> McNemarResult | None:
        """Compare the model of all the training rows with the model of half of them."""
        curve = self.learning_curve
        if not curve:
            return None
        both_right = round(curve.points[-1].accuracy * curve.tested) - curve.only_whole
        return McNemarResult(curve.tested, both_right, curve.only_whole, curve.only_half)

    @property
    def leaks_flatter(self) -> bool:
        """Return whether accuracy is lower without the leaked rows, as the page rounds the two figures."""
        unseen = self.findings.unseen
        return not unseen or round(unseen.accuracy, 4) < round(self.findings.evaluation.accuracy, 4)

    def cases(self, rows: Iterable[ReportRow], *, longest_gap: int = 120) -> list[ShownCase]:
        return [self._case(row, longest_gap) for row in rows]

    def _case(self, row: ReportRow, longest_gap: int) -> ShownCase:
        classes = self._classes([row.favoured, row.runner_up, row.truth, row.rival_favoured])
        favoured, runner_up = classes.get(row.favoured), classes.get(row.runner_up)
        ahead_tone = favoured.tone if favoured else 0
        behind_tone = runner_up.tone if runner_up else 0
        segments = highlighted(row.text, row.phrases or (), ahead_tone, behind_tone, longest_gap=longest_gap)
        return ShownCase(
            row=row,
            segments=segments,
            truth=classes.get(row.truth),
            favoured=favoured,
            runner_up=runner_up,
            rival_favoured=classes.get(row.rival_favoured),
        )

    def _classes(self, columns: list[int | None]) -> dict[int | None, ClassName]:
        """Return each class of one case, in a tone of its own. None and −1 stand for no class."""
        tones = distinct_tones(column for column in columns if column is not None and column >= 0)
        return {column: ClassName(self.findings.labels[column], tone) for column, tone in tones.items()}


def page_of(report: Report) -> BaseReportPage:
    return MultiLabelReportPage(report) if report.is_multi_label else ReportPage(report)
