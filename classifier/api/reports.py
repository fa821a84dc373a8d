from datetime import datetime
from typing import Any, Literal

from django.db.models import QuerySet
from ninja import Field, Router, Schema, Status
from ninja.errors import HttpError
from ninja.pagination import paginate

from classifier.api.common import Body, ById, Id, Label
from classifier.api.jobs import JobOut
from classifier.common.messages import Message
from classifier.engine.evaluation.folds import MAX_FOLDS, MAX_SEED, FoldConfig
from classifier.engine.evaluation.testing import LEAVE_OUT
from classifier.models import Report, ReportRow, Role
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.services.reports import report_figures, reports
from classifier.services.reports.multi_label.stored_rows import is_wrong_for

router = Router()


class FoldingIn(Body):
    folds: int = Field(5, ge=2, le=MAX_FOLDS)
    seed: int = Field(0, ge=0, le=MAX_SEED)
    by_source: bool = False


class ReportIn(Body):
    model: Id | Label = Field(description="An id or a built-in model; to cross-validate, a preset too.")
    corpus: Id
    split: Literal["train", "test", "all"] | None = Field(
        None, description="By default test, or train to cross-validate."
    )
    rival: Id | Label | None = Field(None, description="Another model to compare with.")
    mapping: dict[Label, Label | None] = Field(
        {}, description="A label's class, or null to leave its rows out."
    )
    cross_validation: FoldingIn | None = None

    def params(self) -> reports.ReportParams:
        split = self.split or ("train" if self.cross_validation else "test")
        return reports.ReportParams(
            subject=str(self.model),
            corpus_ids=[self.corpus],
            split="" if split == "all" else split,
            rival="" if self.rival is None else str(self.rival),
            mapping={label: target or LEAVE_OUT for label, target in self.mapping.items()},
            cross_validation=FoldConfig(**self.cross_validation.model_dump())
            if self.cross_validation
            else None,
        )


class ReportEntry(Schema):
    id: int
    project_id: int
    model_id: int | None
    subject: str
    corpus_names: list[str]
    accuracy: float | None = Field(
        validation_alias="listed_accuracy",
        description="Null if under 30 rows, or picked ones, gave it, and in a multi-label report.",
    )
    is_multi_label: bool
    micro_f1: float | None = Field(
        validation_alias="listed_micro_f1", description="Of a multi-label report on at least 30 rows."
    )
    created: datetime

    @staticmethod
    def resolve_subject(report: Report) -> str:
        return str(Message.from_json(report.subject))


class ReportOut(ReportEntry):
    accuracy: float | None = Field(
        description="`figures` has its number of rows, and its interval. Null in a multi-label report."
    )
    micro_f1: float | None = Field(description="Of a multi-label report.")
    figures: dict[str, Any] = Field(description="As in the report's JSON download.")

    @staticmethod
    def resolve_accuracy(report: Report) -> float | None:
        return None if report.is_multi_label else report.accuracy

    @staticmethod
    def resolve_micro_f1(report: Report) -> float | None:
        return report.findings["evaluation"]["micro_f1"] if report.is_multi_label else None

    @staticmethod
    def resolve_figures(report: Report) -> dict[str, Any]:
        return report_figures.figures(report)


class ReportRowOut(Schema):
    id: int
    row: dict[str, Any] = Field(description="As in the report's JSON download.")

    @staticmethod
    def resolve_row(row: ReportRow) -> dict[str, Any]:
        return report_figures.row_values(row.report, row)


@router.get("projects/{project_id}/reports", response=list[ReportEntry])
@paginate(ById)
def list_reports(request: SignedInRequest, project_id: Id) -> QuerySet[Report]:
    return access.project(request, project_id).reports.defer("findings", "recipes")


@router.post("projects/{project_id}/reports", response={202: JobOut})
def create_report(request: SignedInRequest, project_id: Id, body: ReportIn) -> Status:
    project = access.project(request, project_id, Role.EDITOR)
    params = body.params()
    if not params.cross_validation:
        classes, foreign = reports.foreign_labels(project, params)
        unmapped = foreign.keys() - params.mapping.keys()
        unknown_targets = set(params.mapping.values()) - {*classes, LEAVE_OUT}
        if unmapped or unknown_targets:
            label = min(unmapped or unknown_targets)
            raise HttpError(
                400, f"mapping: “{label}” is not one of {', '.join(classes)}. Map it to one, or to null."
            )
    return Status(202, reports.start_report(project, user=request.user, params=params))


@router.get("reports/{report_id}", response=ReportOut)
def get_report(request: SignedInRequest, report_id: Id) -> Report:
    return access.load(request, Report, report_id)


@router.get("reports/{report_id}/rows", response=list[ReportRowOut])
@paginate(ById)
def list_report_rows(
    request: SignedInRequest,
    report_id: Id,
    result: ReportRow.Result | None = None,
    wrong_for: Label | None = None,
) -> QuerySet[ReportRow]:
    """List the tested rows, with those that the model is surest of first.

    In a multi-label report, `wrong_for` keeps the rows where this label was missed or wrongly given.
    """
    report = access.load(request, Report, report_id)
    rows = report.rows.filter(result=result) if result else report.rows.all()
    if wrong_for is None:
        return rows
    labels = report.findings["labels"]
    if not report.is_multi_label or wrong_for not in labels:
        raise HttpError(400, f"wrong_for: “{wrong_for}” is not a label of a multi-label report.")
    return rows.filter(is_wrong_for(labels.index(wrong_for)))


@router.delete("reports/{report_id}", response={204: None})
def delete_report(request: SignedInRequest, report_id: Id) -> None:
    reports.delete_report(access.load(request, Report, report_id, Role.EDITOR), user=request.user)
