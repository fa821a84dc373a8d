"""The model that a page works with. The choice follows the user from page to page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_vary_headers

from classifier import access
from classifier.access import ChosenModel
from classifier.services import built_in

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
    """The folder's whole page, or for htmx only its result."""
    is_fragment = "HX-Request" in request.headers and "HX-History-Restore-Request" not in request.headers
    context = {**context, "chosen": chosen, "model_choices": access.model_choices(request, whole=whole)}
    response = render(request, f"{folder}/{'result' if is_fragment else 'page'}.html", context)
    response.set_cookie(_COOKIE, chosen.key, samesite="Lax", httponly=True)
    patch_vary_headers(response, ["HX-Request"])
    return response
