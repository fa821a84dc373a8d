from datetime import datetime
from typing import Any, Literal

import msgspec
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status
from ninja.pagination import paginate
from pydantic import StrictInt, StrictStr

from classifier.api.common import Body, ById, Id, Label, Search
from classifier.api.jobs import JobOut
from classifier.engine.study import concordance
from classifier.engine.study.group_by import GroupBy
from classifier.engine.study.style import MAX_FEATURES
from classifier.engine.study.tokens import Unit
from classifier.models import Role, Study
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.services.study import groups, studies
from classifier.services.study.comparisons import Rest
from classifier.services.study.concordances import MAX_PAGED_HITS, Concordance, Side, scope_of
from classifier.services.study.styles import Delta

router = Router()
Kind = Literal["profile", "keyness", "style"]


class Group(Body):
    label: Label = ""
    work: Search = ""
    first: Id | None = Field(None, description="The first chapter.")
    last: Id | None = None
    column: Search = ""
    value: Search = Field("", description="A value, a range such as 1900–1917, or a list of them.")


class StudyIn(Body):
    kind: Kind
    corpora: list[Id] = Field(min_length=1, max_length=1000)
    model: StrictStr | StrictInt = Field("default", description="For a profile.")
    by: list[Search] = Field([], max_length=2, description="For a profile: the columns to group by.")
    bin: Search | StrictInt = Field("", description='The width of the bins, such as 10 or "6m".')
    interval_unit: Search = Field("", description="A column whose values are the units of the intervals.")
    unit: Unit = "characters"
    groups: tuple[Group, Group] | None = Field(None, description="To compare. An empty second is the rest.")
    rest: Rest = Field("work", description="If the first group is part of a work: its rest, or all rows.")
    work: Search = Field("", description="For style: only this work.")
    features: int = Field(100, ge=2, le=MAX_FEATURES)
    word_list: StrictStr | StrictInt = Field(
        "", description="An id, or classical, early, modern or cantonese."
    )
    delta: Delta = "burrows"


class StudyEntry(Schema):
    id: int
    project_id: int
    kind: Kind
    name: str
    created: datetime


class StudyOut(StudyEntry):
    result: dict[str, Any] = Field(description="See docs/studies.md.")


@router.get("projects/{project_id}/studies", response=list[StudyEntry])
@paginate(ById)
def list_studies(request: SignedInRequest, project_id: Id) -> QuerySet[Study]:
    return access.project(request, project_id).studies.defer("result")


@router.post("projects/{project_id}/studies", response={202: JobOut})
def start_study(request: SignedInRequest, project_id: Id, body: StudyIn) -> Status:
    """Start a study. When the job is done, it has the study's id."""
    project = access.project(request, project_id, Role.EDITOR)
    keys = {
        "corpus_ids": body.corpora,
        "model": str(body.model),
        "word_list": str(body.word_list),
        "bin": str(body.bin),
    }
    params = studies.params_from(body.model_dump(exclude_none=True) | keys)
    return Status(202, studies.start(project, user=request.user, params=params))


@router.get("studies/{study_id}", response=StudyOut)
def get_study(request: SignedInRequest, study_id: Id) -> Study:
    return access.load(request, Study, study_id)


@router.delete("studies/{study_id}", response={204: None})
def delete_study(request: SignedInRequest, study_id: Id) -> None:
    studies.delete_study(access.load(request, Study, study_id, Role.EDITOR), user=request.user)


class Sought(Schema):
    q: Search
    mode: concordance.Mode = "either"
    corpus: Id | None = None
    label: Label = ""
    work: Search = ""
    first: Id | None = None
    last: Id | None = None
    column: Search = ""
    value: Search = ""
    front_matter: bool = False
    study: Id | None = Field(None, description="A comparison. Only its group `side` is searched.")
    side: Side = "a"


class Counted(Sought):
    by: list[Search] = Field([], max_length=2, description="Columns to give rates by.")
    bin: Search = ""
    interval_unit: Search = ""


class Paged(Sought):
    order: concordance.Order = "text"
    offset: int = Field(0, ge=0, le=MAX_PAGED_HITS)
    limit: int = Field(100, ge=1, le=1000)


class Hit(Schema):
    row_id: int
    work: str
    heading: str
    left: str
    text: str
    right: str


class Hits(Schema):
    hits: list[Hit]


class Rate(Schema):
    work: str
    heading: str | None
    number: int | None
    characters: int
    hits: int
    rate: float


class Collocate(Schema):
    character: str
    left: int
    right: int
    expected: float
    log_likelihood: float


class GroupRate(Schema):
    values: list[str]
    documents: int
    units: int
    characters: int
    hits: int
    rate: float
    interval: tuple[float, float] | None


class Distribution(Schema):
    hits: int
    characters: int
    works: list[Rate]
    chapters: list[Rate]
    dispersion: dict[str, list[float]]
    collocates: list[Collocate]
    front_matter_hits: int = Field(description="Those that were left out.")
    groups: list[GroupRate]


def _concordance(request: SignedInRequest, project_id: int, sought: Sought) -> Concordance:
    project = access.project(request, project_id)
    comparisons = project.studies.filter(kind=Study.Kind.KEYNESS)
    scope = scope_of(
        project,
        corpus=None if sought.corpus is None else access.corpus_in(project, sought.corpus),
        group=groups.Group(
            **sought.model_dump(include={"label", "work", "first", "last", "column", "value"})
        ),
        with_front_matter=sought.front_matter,
        study=None if sought.study is None else get_object_or_404(comparisons, pk=sought.study),
        side=sought.side,
    )
    return Concordance(scope, concordance.Query(sought.q, sought.mode))


@router.get("projects/{project_id}/concordance", response=Hits)
def list_hits(request: SignedInRequest, project_id: Id, sought: Query[Paged]) -> dict[str, Any]:
    search = _concordance(request, project_id, sought)
    hits = search.page(sought.order, sought.offset, sought.limit)
    places = (msgspec.structs.asdict(search.contents.places[hit.place]) for hit in hits)
    return {
        "hits": [place | hit._asdict() | {"row_id": hit.key} for place, hit in zip(places, hits, strict=True)]
    }


@router.get("projects/{project_id}/concordance/figures", response=Distribution)
def count_hits(request: SignedInRequest, project_id: Id, sought: Query[Counted]) -> Any:
    """Return the hits' rates per 10,000 characters, their dispersion and their collocates."""
    search = _concordance(request, project_id, sought)
    by_column = []
    if sought.by:
        found, rates = search.distribution_by(GroupBy(sought.by, sought.bin, sought.interval_unit))
        by_column = [
            msgspec.structs.asdict(rate) | {"values": [group.name for group in rate.values]}
            for rate in rates.rates
        ]
    else:
        found = search.distribution()
    return msgspec.to_builtins(found) | {"front_matter_hits": search.front_matter_hits(), "groups": by_column}
