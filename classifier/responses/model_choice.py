"""The model that a page works with. The choice follows the user from page to page."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from classifier import access
from classifier.access import ChosenModel
from classifier.responses.htmx import page_or_result
from classifier.services.trained_models import built_in

_COOKIE = "model"


def chosen_model(request: HttpRequest, *, whole: bool = False) -> ChosenModel:
    key = request.POST.get("model") or request.GET.get("model")
    if not key:
        remembered = request.COOKIES.get(_COOKIE, "")
        key = remembered if remembered in access.model_choices(request, whole=whole) else built_in.DEFAULT
    return access.usable_model(request, key, whole=whole)


def render_with_model(
    request: HttpRequest, folder: str, chosen: ChosenModel, context: dict[str, Any], *, whole: bool = False
) -> HttpResponse:
    context = {**context, "chosen": chosen, "model_choices": access.model_choices(request, whole=whole)}
    response = page_or_result(request, folder, context)
    response.set_cookie(_COOKIE, chosen.key, samesite="Lax", httponly=True)
    return response
