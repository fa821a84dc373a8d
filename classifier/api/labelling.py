from typing import Annotated, Any

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from classifier.api.common import Body, ById, Id, Label, Name, Search
from classifier.api.corpora import RowOut
from classifier.api.jobs import JobOut
from classifier.common.errors import InputError
from classifier.common.label_sets import LabelSet, label_set
from classifier.common.messages import LabellingMessage
from classifier.engine.text.positions import titled
from classifier.engine.training.semi_supervised import MAX_CLASSES
from classifier.models import Answer, Card, Corpus, Decision, Labelling, Role, Row, WordList
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.services.cards import dealing, keys
from classifier.services.cards.deck import CorpusDeck
from classifier.services.corpora import label_sets, labels
from classifier.services.corpora.near_labels import near_label
from classifier.services.labelling import classes, learning, model_labels, second_opinions, seed_words
from classifier.services.labelling.disagreements import DisagreementDeck, opinions
from classifier.services.labelling.queue import QueueDeck, shows_suggestion

router = Router()
_AT = "corpora/{corpus_id}/labelling"


class ClassIn(Body):
    label: Name
    guidance: Annotated[Search, Field(max_length=classes.MAX_GUIDANCE)] = ""
    key: str = Field("", max_length=1)


class LabellingIn(Body):
    classes: list[ClassIn] = Field(max_length=MAX_CLASSES)
    overlap: int | None = Field(None, ge=0, le=100, description="The percentage that two people label.")
    seed_words_id: Id | None = Field(
        None,
        description="The project's list of seed words to use, or null for none. Leave it out to keep it.",
    )
    version: Id = Field(0, description="The version that you read, or 0 at first.")


class LabellingOut(Schema):
    classes: list[ClassIn]
    overlap: int
    seed_words_id: int | None = Field(description="The list of seed words that the queue learns from.")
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


class LabelSetSuggestion(Schema):
    labels: list[str]
    probability: float = Field(description="That exactly these labels are right.")
    closest_call: Suggestion = Field(description="The label that is nearest to 50%.")


class CardOut(Schema):
    row_id: int
    version: int
    title: str
    text: str
    way: Card.Way
    suggestion: Suggestion | LabelSetSuggestion | None


class NextOut(Schema):
    item: CardOut | None


class LabelIn(Body):
    row_id: Id
    version: Id
    label: Label = Field("", description="For a single-label corpus. Empty to skip the row.")
    labels: list[Name] | None = Field(
        None,
        max_length=MAX_CLASSES,
        description="For a multi-label corpus. Empty for none of them, and null to skip the row.",
    )
    is_new: bool = Field(False, description="It is meant as a new class, though it is nearly another.")


class AnswerOut(Schema):
    id: int
    label: str
    labels: list[str] | None = Field(description="Null for a skip.")
    labeller: str | None

    @staticmethod
    def resolve_label(answer: Answer) -> str:
        return str(answer)

    @staticmethod
    def resolve_labels(answer: Answer) -> LabelSet | None:
        return answer.label.names if answer.label else None

    @staticmethod
    def resolve_labeller(answer: Answer) -> str | None:
        return answer.user.username if answer.user else None


class DisagreementOut(Schema):
    row: RowOut
    answers: list[AnswerOut]

    @staticmethod
    def resolve_row(card: Card) -> Row:
        return Row.objects.get(pk=card.row_id)

    @staticmethod
    def resolve_answers(card: Card) -> QuerySet[Answer]:
        assert card.labelling
        return opinions(card.labelling, card.row_id)


class AcceptIn(Body):
    probability: float = Field(0.95, ge=0.5, le=1)


def _described(labelling: Labelling) -> dict[str, Any]:
    is_learning = learning.LEARNING_JOB.active(labelling.jobs.all()).exists()
    labelling.refresh_from_db(fields=["figures", "model", "seed_words"])
    return {
        "classes": [named._asdict() for named in classes.described(keys.classes_of(labelling.corpus))],
        "overlap": labelling.overlap,
        "seed_words_id": labelling.seed_words_id,
        "version": labelling.version,
        "model_id": labelling.model_id,
        "is_learning": is_learning,
        "figures": msgspec.to_builtins(learning.figures_of(labelling)),
        "agreement": msgspec.to_builtins(second_opinions.agreement(labelling)),
    }


def _names_in(body: LabelIn, corpus: Corpus) -> LabelSet | None:
    """Return the labels that were sent in the field for this kind of corpus, or None for a skip."""
    sent = body.model_fields_set & {"label", "labels"}
    if corpus.is_multi_label:
        if sent != {"labels"}:
            raise InputError(LabellingMessage.SEND_LABELS)
        return None if body.labels is None else label_set(body.labels)
    if sent != {"label"}:
        raise InputError(LabellingMessage.SEND_LABEL)
    return (body.label,) if body.label else None


def _suggestion(corpus: Corpus, card: Card, row: Row) -> Suggestion | LabelSetSuggestion:
    assert card.suggestion
    text = titled(row.title, row.text)
    evidence = [text[start:end] for start, end, bits in card.phrases if bits > 0]
    if not corpus.is_multi_label:
        return Suggestion(label=card.suggestion.name, probability=card.confidence, evidence=evidence)
    closest = Suggestion(label=str(card.runner_up), probability=card.label_probability, evidence=evidence)
    return LabelSetSuggestion(
        labels=list(card.suggestion.names), probability=card.confidence, closest_call=closest
    )


@transaction.atomic
def _give(request: SignedInRequest, deck: CorpusDeck, body: LabelIn) -> Answer:
    """Store the answer. A former name stands for the label that had it, unless `is_new` is set."""
    corpus = deck.corpus
    names = _names_in(body, corpus)
    known = [*(label.name for label in deck.classes()), *labels.former_names(corpus)]
    for name in names or ():
        if body.is_new:
            labels.named(corpus, name, is_new=True)
        elif near := near_label(name, known):
            raise InputError(LabellingMessage.NEARLY_A_CLASS_SEND_IS_NEW, typed=name, near=near)
    label = label_sets.named(corpus, names)
    answer = Answer(user=request.user, decision=Decision.LABELLED if label else Decision.SKIPPED, label=label)
    return dealing.give(deck, answer, row_id=body.row_id, version=body.version)


@router.put(_AT, response=LabellingOut)
@transaction.atomic
def set_classes(request: SignedInRequest, corpus_id: Id, body: LabellingIn) -> dict[str, Any]:
    corpus = access.load(request, Corpus, corpus_id, Role.EDITOR)
    named = [classes.NamedClass(sent.label, sent.guidance, sent.key.upper()) for sent in body.classes]
    labelling = classes.set_classes(
        corpus, user=request.user, classes=named, overlap=body.overlap, version=body.version
    )
    if "seed_words_id" in body.model_fields_set:
        seed_lists = corpus.project.word_lists.filter(kind=WordList.Kind.SEED_WORDS)
        chosen = None if body.seed_words_id is None else get_object_or_404(seed_lists, pk=body.seed_words_id)
        seed_words.choose_list(labelling, chosen, user=request.user)
    return _described(labelling)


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
    card = dealing.take_next(QueueDeck(labelling, query=body.q), user=request.user)
    row = labelling.corpus.rows.filter(pk=card.row_id).first() if card else None
    if not card or not row:
        return {"item": None}
    suggestion = _suggestion(labelling.corpus, card, row) if shows_suggestion(card, row) else None
    shown = {"row_id": row.pk, "version": row.version, "title": row.title, "text": row.text}
    return {"item": {**shown, "way": card.way, "suggestion": suggestion}}


@router.post(f"{_AT}/answers", response={201: AnswerOut})
def answer(request: SignedInRequest, corpus_id: Id, body: LabelIn) -> Status:
    return Status(201, _give(request, QueueDeck(access.labelling(request, corpus_id, Role.EDITOR)), body))


@router.delete(_AT + "/answers/{answer_id}", response={204: None})
def undo(request: SignedInRequest, corpus_id: Id, answer_id: Id) -> None:
    deck = QueueDeck(access.labelling(request, corpus_id, Role.EDITOR))
    dealing.undo(deck, user=request.user, answer_id=answer_id)


@router.get(f"{_AT}/disagreements", response=list[DisagreementOut], exclude_unset=True)
@paginate(ById)
def list_disagreements(request: SignedInRequest, corpus_id: Id) -> QuerySet[Card]:
    return DisagreementDeck(access.labelling(request, corpus_id)).open_cards()


@router.post(f"{_AT}/disagreements", response={204: None})
def settle(request: SignedInRequest, corpus_id: Id, body: LabelIn) -> None:
    _give(request, DisagreementDeck(access.labelling(request, corpus_id, Role.EDITOR)), body)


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
