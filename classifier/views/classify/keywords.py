import math

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.views.decorators.http import require_safe

from classifier.engine.multi_label.model import AnyModel, MultiLabelModel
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
from classifier.responses.model_choice import any_chosen_model, render_with_model
from classifier.responses.refusals import refusal
from classifier.services.trained_models.trained_models import is_id

_LISTS_PER_PAGE = 12


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    chosen = any_chosen_model(request, whole=True)
    form = KeywordsForm(request.GET, model=chosen.model)
    is_multi_label = isinstance(chosen.model, MultiLabelModel)
    per_page = _LISTS_PER_PAGE // 2 if is_multi_label else _LISTS_PER_PAGE
    labels = Paginator(form.labels() if form.is_valid() else (), per_page).get_page(request.GET.get("page"))
    classes = list(class_keywords(chosen.model, form, list(labels))) if labels else []
    # One scale for every chart, so that bars can be compared across classes.
    weights = (keyword.weight for listed in classes for keyword in listed.charted)
    longest = max(filter(math.isfinite, weights), default=1)
    targets = _targets(request, chosen)
    context = {
        "form": form,
        "classes": classes,
        "longest": longest,
        "page": labels,
        "is_multi_label": is_multi_label,
        "targets": targets,
        "target": _remembered(request, targets),
    }
    return render_with_model(request, "keywords", chosen, context, whole=True, any_kind=True)


@require_safe
def download(request: HttpRequest) -> HttpResponseBase:
    chosen = any_chosen_model(request, whole=True)
    form = KeywordsForm(request.GET, model=chosen.model)
    if not form.is_valid():
        return refusal(request, 400, form.errors.as_text())
    return StreamingHttpResponse(
        csv_chunks(csv_lines(chosen.model, form)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="keywords-{chosen.key}.csv"'},
    )


def _targets(request: HttpRequest, chosen: ChosenModel[AnyModel]) -> dict[str, str]:
    """Return the key and name of each list that a word can be added to.

    The model's own project comes first. A kind of list that it lacks is offered too, as "kind:project".
    """
    editable = access.every(request, WordList, Role.EDITOR)
    word_lists = editable.filter(kind__in=WordList.FEATURE_KINDS).defer("words")
    project = chosen.project
    targets: dict[str, str] = {}
    if project and project.can_edit:
        for kind in WordList.FEATURE_KINDS:
            existing = {
                str(word_list.pk): word_list.name
                for word_list in word_lists
                if word_list.project == project and word_list.kind == kind
            }
            targets |= existing or {f"{kind}:{project.pk}": str(kind.label)}
    for word_list in word_lists:
        if word_list.project != project:
            targets[str(word_list.pk)] = f"{word_list} · {word_list.project}"
    return targets


def _remembered(request: HttpRequest, targets: dict[str, str]) -> str:
    """Return the key of the list that was chosen last. One that had yet to be made may have an id by now."""
    key = request.COOKIES.get(TARGET_COOKIE, "")
    kind, _colon, project = key.rpartition(":")
    if key not in targets and kind in WordList.Kind.values and is_id(project):
        created = access.every(request, WordList, Role.EDITOR).filter(project=int(project), kind=kind)
        return str(created.order_by("pk").values_list("pk", flat=True).first())
    return key
