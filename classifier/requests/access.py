"""The one place that loads an object for a request.

What a user may not see does not exist: 404. A member whose role is too low gets 403.
"""

from dataclasses import dataclass
from typing import TypeVar

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from classifier.common.limits import Limits
from classifier.engine.scoring.model import Model
from classifier.models import (
    ApiToken,
    Assignment,
    BatchFile,
    Composition,
    Corpus,
    Import,
    Invitation,
    Job,
    Labelling,
    LabModel,
    Membership,
    Project,
    Report,
    ReportRow,
    Review,
    Role,
    Row,
    Study,
    TrainedModel,
    WordList,
)
from classifier.services.labelling import blinding
from classifier.services.labelling.classes import labelling_of
from classifier.services.trained_models import trained_models
from classifier.workflows import built_in

InProject = TypeVar(
    "InProject",
    Assignment,
    BatchFile,
    Corpus,
    Import,
    Job,
    LabModel,
    Membership,
    Report,
    Review,
    Study,
    TrainedModel,
    WordList,
)

TICKET = "wenbai.ticket"  # in request.META


class NoSuchModelError(Http404):
    """The same whether it never existed, has gone, or is someone else's."""


class SignedInRequest(HttpRequest):
    """The type of a request that has passed `login_required`."""

    user: User


def projects(request: HttpRequest, role: Role = Role.VIEWER) -> QuerySet[Project]:
    """The user's projects, each with the user's `role` in it. Being the administrator opens none."""
    if not request.user.is_authenticated:
        return Project.objects.none()
    mine = Project.objects.filter(memberships__user=request.user, memberships__role__gte=role)
    return mine.annotate(role=F("memberships__role"))  # type: ignore[no-redef]


def project(request: HttpRequest, pk: int, role: Role = Role.VIEWER) -> Project:
    found = get_object_or_404(projects(request), pk=pk)
    if found.role < role:
        raise PermissionDenied
    return found


def load(request: HttpRequest, kind: type[InProject], pk: int, role: Role = Role.VIEWER) -> InProject:
    """Anything that belongs to a project."""
    found = get_object_or_404(kind, pk=pk)
    found.project = project(request, found.project_id, role)
    return found


def every(request: HttpRequest, kind: type[InProject], role: Role = Role.VIEWER) -> QuerySet[InProject]:
    if not request.user.is_authenticated:
        return kind.objects.none()
    mine = {"project__memberships__user": request.user, "project__memberships__role__gte": role}
    return kind.objects.filter(**mine).select_related("project")


def row(corpus: Corpus, pk: int) -> Row:
    found = get_object_or_404(corpus.rows, pk=pk)
    found.corpus = corpus
    return found


def shown_row(request: SignedInRequest, corpus: Corpus, pk: int) -> Row:
    """Load a row whose label is to be shown. It says whether that label is hidden from this user."""
    found = row(corpus, pk)
    found.is_label_hidden = found.pk in blinding.hidden_rows(corpus, request.user)
    return found


def labelling(request: HttpRequest, corpus_pk: int, role: Role = Role.VIEWER) -> Labelling:
    if found := labelling_of(load(request, Corpus, corpus_pk, role)):
        return found
    raise Http404


def corpus_in(project: Project, pk: int) -> Corpus:
    return get_object_or_404(project.corpora, pk=pk)


def project_row(project: Project, pk: int) -> Row:
    return row(corpus_in(project, get_object_or_404(Row.objects.only("corpus"), pk=pk).corpus_id), pk)


def composition(assignment: Assignment, pk: int) -> Composition:
    found = get_object_or_404(assignment.compositions, pk=pk)
    found.assignment = assignment
    return found


def report_row(report: Report, pk: int) -> ReportRow:
    return get_object_or_404(report.rows, pk=pk)


def require_administrator(request: HttpRequest) -> None:
    if not request.user.is_superuser:
        raise Http404


def account(request: HttpRequest, pk: int) -> User:
    require_administrator(request)
    return get_object_or_404(User, pk=pk)


def api_token(request: SignedInRequest, pk: int) -> ApiToken:
    return get_object_or_404(request.user.api_tokens, pk=pk)


def invitation(request: HttpRequest, pk: int) -> Invitation:
    """One to revoke: a project's for its owners, and the site's for the administrator."""
    found = get_object_or_404(Invitation, pk=pk)
    if found.project_id:
        project(request, found.project_id, Role.OWNER)
    else:
        require_administrator(request)
    return found


@dataclass(frozen=True)
class ChosenModel:
    key: str
    name: str
    model: Model
    project: Project | None = None  # if the user belongs to it

    @property
    def is_built_in(self) -> bool:
        return self.key in built_in.PATHS


def built_in_names() -> dict[str, str]:
    return {key: _(title) for key, title in built_in.TITLES.items()}


def model_choices(request: HttpRequest, *, whole: bool = False) -> dict[str, str]:
    """The key and name of every model that this user may classify with, or with `whole`, look into."""
    own = every(request, TrainedModel).order_by("project__name", "-pk")
    choices = built_in_names() | {str(each.pk): f"{each} · {each.project}" for each in own}
    for each in () if whole else TrainedModel.objects.filter(published=True):
        choices.setdefault(str(each.pk), _("%(name)s (published)") % {"name": each})
    return choices


def usable_model(request: HttpRequest, key: str, *, whole: bool = False) -> ChosenModel:
    """`whole` is for pages that reveal a model's keywords, and so its corpus. Only members may see those."""
    if key in built_in.PATHS:
        return ChosenModel(key, built_in_names()[key], built_in.load(key))
    stored = TrainedModel.objects.filter(pk=key).first() if trained_models.is_id(key) else None
    if not stored:
        raise NoSuchModelError
    own = projects(request).filter(pk=stored.project_id).first()
    if not own and (whole or not stored.published):
        raise NoSuchModelError
    return ChosenModel(str(stored.pk), str(stored), trained_models.load(stored), own)


def limits(request: HttpRequest) -> Limits:
    return settings.LIMITS.for_user(is_signed_in=request.user.is_authenticated)


def expect_cost(request: HttpRequest, seconds: float) -> None:
    """Before heavy work. It waits for the request's turn, or has it refused as busy."""
    request.META[TICKET].expect(seconds)
