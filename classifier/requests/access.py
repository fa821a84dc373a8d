"""The one place that loads an object for a request.

What a user may not see does not exist: 404. A member whose role is too low gets 403.
"""

from dataclasses import dataclass
from typing import Generic, TypeVar

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import F, Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from classifier.common.limits import Limits
from classifier.engine.multi_label.model import AnyModel, as_single_label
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
from classifier.services.labelling import second_opinions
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

ModelKind_co = TypeVar("ModelKind_co", bound=AnyModel, covariant=True)

TICKET = "wenbai.ticket"  # in request.META


class NoSuchModelError(Http404):
    """Says the same whether the model never existed, has gone, or is someone else's."""


class SignedInRequest(HttpRequest):
    """The type of a request that has passed `login_required`."""

    user: User


def projects(request: HttpRequest, role: Role = Role.VIEWER) -> QuerySet[Project]:
    """Return the user's projects, each with the user's `role` in it. Being the administrator opens none."""
    if not request.user.is_authenticated:
        return Project.objects.none()
    mine = Project.objects.filter(memberships__user=request.user, memberships__role__gte=role)
    return mine.annotate(role=F("memberships__role"))  # type: ignore[no-redef]


def project(request: HttpRequest, pk: int, role: Role = Role.VIEWER) -> Project:
    loaded = get_object_or_404(projects(request), pk=pk)
    if loaded.role < role:
        raise PermissionDenied
    return loaded


def load(request: HttpRequest, kind: type[InProject], pk: int, role: Role = Role.VIEWER) -> InProject:
    """Load an object that belongs to a project, if the user has at least this role there."""
    loaded = get_object_or_404(kind, pk=pk)
    loaded.project = project(request, loaded.project_id, role)
    return loaded


def every(request: HttpRequest, kind: type[InProject], role: Role = Role.VIEWER) -> QuerySet[InProject]:
    """Return all objects of a kind in the projects where the user has at least this role."""
    if not request.user.is_authenticated:
        return kind.objects.none()
    mine = {"project__memberships__user": request.user, "project__memberships__role__gte": role}
    return kind.objects.filter(**mine).select_related("project")


def row(corpus: Corpus, pk: int) -> Row:
    loaded = get_object_or_404(corpus.rows, pk=pk)
    loaded.corpus = corpus
    return loaded


def shown_row(request: SignedInRequest, corpus: Corpus, pk: int) -> Row:
    """Load a row whose label is to be shown. It says whether that label is hidden from this user."""
    loaded = row(corpus, pk)
    loaded.is_label_hidden = loaded.pk in second_opinions.hidden_rows(corpus, request.user)
    return loaded


def labelling(request: HttpRequest, corpus_pk: int, role: Role = Role.VIEWER) -> Labelling:
    loaded = labelling_of(load(request, Corpus, corpus_pk, role))
    if loaded:
        return loaded
    raise Http404


def corpus_in(project: Project, pk: int) -> Corpus:
    return get_object_or_404(project.corpora, pk=pk)


def project_row(project: Project, pk: int) -> Row:
    corpus_id = get_object_or_404(Row.objects.only("corpus"), pk=pk).corpus_id
    return row(corpus_in(project, corpus_id), pk)


def composition(assignment: Assignment, pk: int) -> Composition:
    loaded = get_object_or_404(assignment.compositions, pk=pk)
    loaded.assignment = assignment
    return loaded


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
    """Load an invitation to revoke: a project's for its owners, and the site's for the administrator."""
    loaded = get_object_or_404(Invitation, pk=pk)
    if loaded.project_id:
        project(request, loaded.project_id, Role.OWNER)
    else:
        require_administrator(request)
    return loaded


@dataclass(frozen=True)
class ChosenModel(Generic[ModelKind_co]):
    key: str
    name: str
    model: ModelKind_co
    project: Project | None = None  # if the user belongs to it

    @property
    def is_built_in(self) -> bool:
        return self.key in built_in.PATHS


def built_in_names() -> dict[str, str]:
    return {key: _(title) for key, title in built_in.TITLES.items()}


def model_choices(request: HttpRequest, *, whole: bool = False, any_kind: bool = False) -> dict[str, str]:
    """Return the key and name of every model that this user may classify with, or with `whole`, look into.

    Multi-label models are among them only with `any_kind`.
    """
    of_kind = Q() if any_kind else Q(is_multi_label=False)
    choices = built_in_names()
    for stored in every(request, TrainedModel).filter(of_kind).order_by("project__name", "-pk"):
        choices[str(stored.pk)] = f"{stored} · {stored.project}"
    if not whole:
        for stored in TrainedModel.objects.filter(of_kind, published=True):
            choices.setdefault(str(stored.pk), _("%(name)s (published)") % {"name": stored})
    return choices


def usable_model(request: HttpRequest, key: str) -> ChosenModel[Model]:
    """Load a model as `any_usable_model` does, but refuse a multi-label one."""
    chosen = any_usable_model(request, key)
    return ChosenModel(chosen.key, chosen.name, as_single_label(chosen.model, chosen.name), chosen.project)


def any_usable_model(request: HttpRequest, key: str, *, whole: bool = False) -> ChosenModel[AnyModel]:
    """Load the built-in or stored model that has this key, if the user may use it.

    `whole` is for pages that reveal a model's keywords, and so its corpus. Only members may see those.
    """
    if key in built_in.PATHS:
        return ChosenModel(key, built_in_names()[key], built_in.load(key))
    stored = TrainedModel.objects.filter(pk=key).first() if trained_models.is_id(key) else None
    if not stored:
        raise NoSuchModelError
    users_project = projects(request).filter(pk=stored.project_id).first()
    if not users_project and (whole or not stored.published):
        raise NoSuchModelError
    return ChosenModel(str(stored.pk), str(stored), trained_models.load_any(stored), users_project)


def limits(request: HttpRequest) -> Limits:
    return settings.LIMITS.for_user(is_signed_in=request.user.is_authenticated)


def expect_cost(request: HttpRequest, seconds: float) -> None:
    """Announce heavy work. This waits for the request's turn, or has it refused as busy."""
    request.META[TICKET].expect(seconds)
