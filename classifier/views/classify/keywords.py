import math

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.views.decorators.http import require_safe

from classifier.formats.types.csv_writer import csv_chunks
from classifier.forms.classify.keywords import KeywordsForm
from classifier.forms.corpora.word_lists import TARGET_COOKIE
from classifier.models import Role, WordList
from classifier.presenters.classify.keywords import (
    class_keywords,
    csv_lines,
)
from classifier.requests import access
from classifier.requests.access import ChosenModel
from classifier.responses.model_choice import chosen_model, render_with_model
from classifier.responses.refusals import refusal
from classifier.services.trained_models.trained_models import is_id

_CLASSES_PER_PAGE = 12


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    chosen = chosen_model(request, whole=True)
    form = KeywordsForm(request.GET, model=chosen.model)
    columns = Paginator(range(len(chosen.model.labels)), _CLASSES_PER_PAGE).get_page(request.GET.get("page"))
    classes = list(class_keywords(chosen.model, form, columns)) if form.is_valid() else []
    # One scale for every chart, so that bars can be compared across classes.
    weights = (keyword.weight for each in classes for keyword in each.charted)
    longest = max(filter(math.isfinite, weights), default=1)
    context = {
        "form": form,
        "classes": classes,
        "longest": longest,
        "page": columns,
        "targets": (targets := _targets(request, chosen)),
        "target": _remembered(request, targets),
    }
    return render_with_model(request, "keywords", chosen, context, whole=True)


@require_safe
def download(request: HttpRequest) -> HttpResponseBase:
    chosen = chosen_model(request, whole=True)
    form = KeywordsForm(request.GET, model=chosen.model)
    if not form.is_valid():
        return refusal(request, 400, form.errors.as_text())
    return StreamingHttpResponse(
        csv_chunks(csv_lines(chosen.model, form)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="keywords-{chosen.key}.csv"'},
    )


def _targets(request: HttpRequest, chosen: ChosenModel) -> dict[str, str]:
    """The lists that a word can be added to, the model's own project first, with any that it still lacks."""
    lists = (
        access.every(request, WordList, Role.EDITOR).filter(kind__in=WordList.FEATURE_KINDS).defer("words")
    )
    project = chosen.project
    targets: dict[str, str] = {}
    if project and project.can_edit:
        for kind in WordList.FEATURE_KINDS:
            own = {str(each.pk): each.name for each in lists if each.project == project and each.kind == kind}
            targets |= own or {f"{kind}:{project.pk}": str(kind.label)}
    return targets | {str(each.pk): f"{each} · {each.project}" for each in lists if each.project != project}


def _remembered(request: HttpRequest, targets: dict[str, str]) -> str:
    """The list that was chosen last. One that had yet to be made may have an id by now."""
    key = request.COOKIES.get(TARGET_COOKIE, "")
    kind, _colon, project = key.rpartition(":")
    if key not in targets and kind in WordList.Kind.values and is_id(project):
        made = (
            access.every(request, WordList, Role.EDITOR)
            .filter(project=int(project), kind=kind)
            .order_by("pk")
        )
        return str(made.values_list("pk", flat=True).first())
    return key
