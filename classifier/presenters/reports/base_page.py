"""What the pages of a single-label report and of a multi-label one share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import msgspec
from django.utils.translation import gettext as _

from classifier.engine.evaluation.breakdowns import Breakdown
from classifier.engine.scoring.recipe import Recipe
from classifier.models import Report, Split
from classifier.presenters.charts.chart import Chart
from classifier.services.reports.report_params import params_of


class BaseReportPage(ABC):
    body_template: str
    cases_template: str

    def __init__(self, report: Report, by_column: Sequence[Breakdown], rows: int) -> None:
        self.report = report
        self.params = params_of(report)
        self._by_column = by_column
        self._rows = rows

    @abstractmethod
    def context(self, listed: int = 5) -> dict[str, Any]:
        """Return what the body's template needs, with up to `listed` rows in each list."""

    @property
    @abstractmethod
    def charts(self) -> dict[str, Chart]: ...

    def _shared_context(self) -> dict[str, Any]:
        return {
            "project": self.report.project,
            "report": self.report,
            "page": self,
            "params": self.params,
            "corpora": self.report.project.corpora.filter(pk__in=self.params.corpus_ids),
            "breakdowns": self.breakdowns(),
        }

    @property
    def recipes(self) -> list[Recipe]:
        return list(msgspec.convert(self.report.recipes, dict[str, Recipe]).values())

    def breakdowns(self, column: str | None = None) -> list[Breakdown]:
        """Return this column's breakdown, or else those whose values repeat, with the fewest values first."""
        asked_for = [breakdown for breakdown in self._by_column if breakdown.column == column]
        if asked_for:
            return asked_for
        repeating = [breakdown for breakdown in self._by_column if 2 * breakdown.values <= self._rows]
        # A column with only one value tells nothing, so it comes last.
        return sorted(repeating, key=lambda breakdown: (breakdown.values < 2, breakdown.values))

    @property
    def which_rows(self) -> str:
        names = {Split.TEST.value: _("Test set"), Split.TRAIN.value: _("Training set")}
        return names.get(self.params.split) or _("All rows")

    @property
    def mapping(self) -> list[tuple[str, str]]:
        return sorted(self.params.mapping.items())
