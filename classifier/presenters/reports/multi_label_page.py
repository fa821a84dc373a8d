"""A multi-label report, arranged for its page and for its HTML file."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from classifier.engine.evaluation.multi_label.metrics import LabelResult, MultiLabelEvaluation
from classifier.models import Report, ReportRow
from classifier.presenters.charts.axes import share_axis
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.dots import Dot, Dots
from classifier.presenters.highlights import Segment, highlighted
from classifier.presenters.recipes import described_multi_label
from classifier.presenters.reports.base_page import BaseReportPage
from classifier.presenters.reports.thresholds import share
from classifier.presenters.tones import tone
from classifier.services.reports.multi_label.findings import stored_findings
from classifier.services.reports.multi_label.quick_reports import MultiLabelQuickReport
from classifier.services.reports.multi_label.stored_rows import labels_in, mistakes_in

_CHARTED_LABELS = 15
_LONGEST_GAP = 120


class ShownMistake(NamedTuple):
    label: str
    is_missed: bool
    probability: float | None  # None if the model lacks the label
    segments: list[Segment]  # the text, with this label's evidence


class ShownCase(NamedTuple):
    segments: list[Segment]  # those of the first mistake, if there is one
    truth: Sequence[str]
    given: Sequence[str]
    mistakes: list[ShownMistake]
    row: ReportRow | None = None
    rival_given: Sequence[str] | None = None  # only where the two disagree


class LabelCases(NamedTuple):
    result: LabelResult
    total: int
    cases: list[ShownCase]


def _segments(text: str, phrases: Iterable[Sequence], longest_gap: int = _LONGEST_GAP) -> list[Segment]:
    return highlighted(text, phrases, tone(0), tone(1), longest_gap=longest_gap)


class MultiLabelReportPage(BaseReportPage):
    body_template = "reports/multi_label/body.html"
    cases_template = "reports/multi_label/cases.html"

    def __init__(self, report: Report) -> None:
        self.findings = stored_findings(report)
        super().__init__(report, self.findings.by_column, self.findings.evaluation.rows)

    def context(self, listed: int = 5) -> dict[str, Any]:
        findings = self.findings
        rows = self.report.rows.order_by("pk")
        places = {label: place for place, label in enumerate(findings.labels)}
        disputed = rows.filter(rival_labels__isnull=False)[:listed] if findings.comparison else ()
        return self._shared_context() | {
            "findings": findings,
            "evaluation": findings.evaluation,
            "label_results": [(result, places[result.label]) for result in findings.evaluation.classes],
            "recipe": described_multi_label(self.recipes[0]),
            "wrong": self.cases(rows.filter(result="wrong")[:listed]),
            "disputed": self.cases(disputed),
        }

    @cached_property
    def charts(self) -> dict[str, Chart]:
        evaluation = self.findings.evaluation
        if not evaluation.has_enough_rows or len(evaluation.classes) < 2:
            return {}
        chart = _weakest_labels_chart(evaluation)
        return {chart.name: chart}

    def cases(
        self, rows: Iterable[ReportRow], *, label: int | None = None, longest_gap: int = _LONGEST_GAP
    ) -> list[ShownCase]:
        """Return the rows as they are listed. A mistake about the label at this place comes first."""
        return [self._case(row, label, longest_gap) for row in rows]

    def _case(self, row: ReportRow, label: int | None, longest_gap: int) -> ShownCase:
        mistakes = [
            ShownMistake(
                self.findings.labels[mistake.place],
                mistake.is_missed,
                mistake.probability,
                _segments(row.text, mistake.phrases, longest_gap),
            )
            for mistake in sorted(mistakes_in(row), key=lambda mistake: mistake.place != label)
        ]
        truth, given, rival_given = labels_in(row, self.findings.labels)
        return ShownCase(
            segments=mistakes[0].segments if mistakes else _segments(row.text, (), longest_gap),
            truth=truth,
            given=given,
            mistakes=mistakes,
            row=row,
            rival_given=rival_given,
        )


def cases_by_label(report: MultiLabelQuickReport) -> list[LabelCases]:
    """Return the listed mistakes of the Test report page, for each label that has any."""
    listed = report.listing.by_label()
    groups = []
    for result in report.evaluation.classes:
        cases = []
        for text, (answer, (mistake,)) in listed.get(result.label, ()):
            segments = _segments(text, mistake.phrases)
            shown = ShownMistake(mistake.label, mistake.is_missed, mistake.probability, segments)
            cases.append(ShownCase(segments, answer.truth, answer.given, [shown]))
        if result.missed or result.wrongly_given:
            groups.append(LabelCases(result, result.missed + result.wrongly_given, cases))
    return sorted(groups, key=lambda group: -group.total)


def _weakest_labels_chart(evaluation: MultiLabelEvaluation) -> Chart:
    weakest = sorted(evaluation.classes, key=lambda result: result.f1)[:_CHARTED_LABELS]
    dots = [Dot(result.label, result.f1, result.f1_interval, f"{result.total:,}") for result in weakest]
    axis = share_axis("F1", (*(result.f1_interval[0] for result in weakest), 1), margin=0.002)
    counts = {"drawn": len(weakest), "count": f"{len(evaluation.classes):,}"}
    is_partial = len(weakest) < len(evaluation.classes)
    return Chart(
        "labels",
        _("The weakest labels"),
        _("A dot further left is a weaker spot, and its line shows the margin of error (95%)."),
        Dots(axis, dots, _("Label"), _("Rows")),
        (_("Label"), _("Rows"), "F1", _("Interval (95%)")),
        [(dot.label, dot.figure, share(dot.value), "–".join(map(share, dot.interval or ()))) for dot in dots],
        _("Labels drawn: the %(drawn)s with the lowest F1, of %(count)s.") % counts if is_partial else "",
    )
