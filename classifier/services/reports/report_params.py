"""What a report was asked to test."""

from collections.abc import Callable
from typing import Any

import msgspec
from django.db.models import QuerySet

from classifier.common.messages import Message
from classifier.engine.evaluation.folds import FoldConfig
from classifier.models import Label, Report


class ReportParams(msgspec.Struct, frozen=True):
    subject: str  # a key: see trained_models/candidates.py
    corpus_ids: list[int]
    split: str  # empty for both
    rival: str = ""
    mapping: dict[str, str] = {}  # from a label to the class that it counts as
    cross_validation: FoldConfig | None = None
    list_id: int | None = None  # to cross-validate the subject with this word list against without

    @property
    def labels(self) -> QuerySet[Label]:
        return Label.objects.filter(corpus__in=self.corpus_ids)


def params_of(report: Report) -> ReportParams:
    return msgspec.convert(report.params, ReportParams)


def what_was_tested(report: Report, translate: Callable[[str], str]) -> dict[str, Any]:
    """Return the values with which the JSON of a report of either kind begins."""
    params = params_of(report)
    return {
        "subject": Message.from_json(report.subject).render(translate),
        "rival": Message.from_json(report.rival).render(translate) if report.rival else None,
        "corpora": report.corpus_names,
        "split": params.split or "all",
        "cross_validation": params.cross_validation,
        "created": report.created,
    }
