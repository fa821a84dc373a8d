from typing import Annotated, Any

import msgspec
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from classifier.api.common import Body, ById, Id, Label, Name, Search
from classifier.api.corpora import RowOut
from classifier.api.jobs import JobOut
from classifier.common.errors import InputError
from classifier.common.messages import LabellingMessage
from classifier.engine.evaluation.label_issues import LabelIssue
from classifier.engine.text.positions import titled
from classifier.engine.training.semi_supervised import MAX_CLASSES
from classifier.models import Corpus, Labelling, QueueItem, Role, Row
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.services.corpora.near_labels import near_label
from classifier.services.labelling import answers, classes, learning, model_labels, queue

router = Router()
_AT = "corpora/{corpus_id}/labelling"


class ClassIn(Body):
    label: Name
    guidance: Annotated[Search, Field(max_length=classes.MAX_GUIDANCE)] = ""
    key: str = Field("", max_length=1)


class LabellingIn(Body):
    classes: list[ClassIn] = Field(max_length=MAX_CLASSES)
    overlap: int | None = Field(None, ge=0, le=100, description="The percentage that two people label.")
    version: Id = Field(0, description="The version that you read, or 0 at first.")


class LabellingOut(Schema):
    classes: list[ClassIn]
    overlap: int
    version: int
    model_id: int | None = Field(description="The model that was saved last.")
    is_learning: bool = Field(description="Newer figures are on their way.")
    figures: dict[str, Any]
    agreement: list[dict[str, Any]]


class NextIn(Body):
    q: Search = ""


class Suggestion(Schema):
    label: str
    probability: float
    evidence: list[str] = Field(description="The phrases that speak for it.")


class TurnOut(Schema):
    row_id: int
    version: int
    title: str
    text: str
    way: QueueItem.Way
    suggestion: Suggestion | None


class NextOut(Schema):
    item: TurnOut | None


class LabelIn(Body):
    row_id: Id
    version: Id
    label: Label = Field(description="Empty to skip the row.")
    is_new: bool = Field(False, description="It is meant as a new class, though it is nearly another.")


class AnswerOut(Schema):
    id: int
    label: str
    labeller: str | None = Field(None, alias="user.username")


class DisputeOut(Schema):
    row: RowOut
    answers: list[AnswerOut]

    @staticmethod
    def resolve_row(item: QueueItem) -> Row:
        return Row.objects.get(pk=item.row_id)

    @staticmethod
    def resolve_answers(item: QueueItem) -> Any:
        return item.answers.exclude(label="")


class AcceptIn(Body):
    probability: float = Field(0.95, ge=0.5, le=1)


def _described(labelling: Labelling) -> dict[str, Any]:
    is_learning = learning.LEARNING_JOB.active(labelling.jobs.all()).exists()
    labelling.refresh_from_db(fields=["figures", "model"])
    return msgspec.to_builtins(
        {name: getattr(labelling, name) for name in ("overlap", "version", "model_id")}
        | {
            "classes": classes.classes_of(labelling.corpus, labelling),
            "is_learning": is_learning,
            "figures": learning.figures_of(labelling),
            "agreement": answers.agreement(labelling),
        }
    )


def _given(labelling: Labelling, body: LabelIn) -> dict[str, Any]:
    known = [each.label for each in classes.classes_of(labelling.corpus, labelling)]
    if not body.is_new and (near := near_label(body.label, known)):
        raise InputError(LabellingMessage.NEARLY_A_CLASS_SEND_IS_NEW, typed=body.label, near=near)
    return body.model_dump(exclude={"is_new"})


@router.put(_AT, response=LabellingOut)
def set_classes(request: SignedInRequest, corpus_id: Id, body: LabellingIn) -> dict[str, Any]:
    corpus = access.load(request, Corpus, corpus_id, Role.EDITOR)
    named = [classes.LabelClass(each.label, each.guidance, each.key.upper()) for each in body.classes]
    options = body.model_dump(exclude={"classes"})
    return _described(classes.set_classes(corpus, user=request.user, classes=named, **options))


@router.get(_AT, response=LabellingOut)
def get_labelling(request: SignedInRequest, corpus_id: Id) -> dict[str, Any]:
    labelling = access.labelling(request, corpus_id)
    if labelling.project.can_edit:
        learning.learn_if_due(labelling, user=request.user, changes=1)
    return _described(labelling)


@router.post(f"{_AT}/next", response=NextOut)
def take_next(request: SignedInRequest, corpus_id: Id, body: NextIn) -> dict[str, Any]:
    """Colleagues are given other rows for five minutes."""
    labelling = access.labelling(request, corpus_id, Role.EDITOR)
    if not (turn := queue.take_next(labelling, user=request.user, query=body.q)):
        return {"item": None}
    row, suggestion = turn.row, None
    if turn.suggestion:
        issue, text = LabelIssue(*turn.suggestion), titled(row.title, row.text)
        evidence = [text[start:end] for start, end, bits in issue.phrases if bits > 0]
        suggestion = {"label": issue.suggestion, "probability": issue.confidence, "evidence": evidence}
    own = {"row_id": row.pk, "version": row.version, "title": row.title, "text": row.text}
    return {"item": own | {"way": turn.item.way, "suggestion": suggestion}}


@router.post(f"{_AT}/answers", response={201: AnswerOut})
def answer(request: SignedInRequest, corpus_id: Id, body: LabelIn) -> Status:
    labelling = access.labelling(request, corpus_id, Role.EDITOR)
    return Status(201, answers.answer(labelling, user=request.user, **_given(labelling, body)))


@router.delete(_AT + "/answers/{answer_id}", response={204: None})
def undo(request: SignedInRequest, corpus_id: Id, answer_id: Id) -> None:
    answers.undo(access.labelling(request, corpus_id, Role.EDITOR), user=request.user, answer_id=answer_id)


@router.get(f"{_AT}/disagreements", response=list[DisputeOut])
@paginate(ById)
def list_disagreements(request: SignedInRequest, corpus_id: Id) -> Any:
    return queue.disputes(access.labelling(request, corpus_id))


@router.post(f"{_AT}/disagreements", response={204: None})
def settle(request: SignedInRequest, corpus_id: Id, body: LabelIn) -> None:
    labelling = access.labelling(request, corpus_id, Role.EDITOR)
    answers.settle(labelling, user=request.user, **_given(labelling, body))


@router.post(f"{_AT}/model", response={202: JobOut})
def save_model(request: SignedInRequest, corpus_id: Id) -> Status:
    return Status(
        202, learning.save_model(access.labelling(request, corpus_id, Role.EDITOR), user=request.user)
    )


@router.post(f"{_AT}/model-labels", response={202: JobOut})
def accept_suggestions(request: SignedInRequest, corpus_id: Id, body: AcceptIn) -> Status:
    labelling = access.labelling(request, corpus_id, Role.EDITOR)
    return Status(202, model_labels.accept(labelling, user=request.user, probability=body.probability))


@router.delete(f"{_AT}/model-labels", response={204: None})
def remove_model_labels(request: SignedInRequest, corpus_id: Id) -> None:
    model_labels.remove_all(access.labelling(request, corpus_id, Role.EDITOR), user=request.user)
