"""The model that a page works with. The choice follows the user from page to page."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext

from classifier.common.errors import UnreadableModelError
from classifier.requests import access
from classifier.requests.access import ChosenModel, NoSuchModelError
from classifier.responses.htmx import page_or_result
from classifier.workflows import built_in

_COOKIE = "model"


def chosen_model(request: HttpRequest, *, whole: bool = False) -> ChosenModel:
    """Return the model that the request names, or else the remembered one, or else the default."""
    key = request.POST.get("model") or request.GET.get("model")
    if key:
        return access.usable_model(request, key, whole=whole)
    # What became of the remembered model must not lock the user out of the home page.
    remembered = model_if_usable(request, request.COOKIES.get(_COOKIE, ""), whole=whole)
    return remembered or access.usable_model(request, built_in.DEFAULT)


def model_if_usable(request: HttpRequest, key: str, *, whole: bool = False) -> ChosenModel | None:
    """Return the model for a page that can do without it. The page says if it cannot be opened."""
    try:
        return access.usable_model(request, key, whole=whole)
    except NoSuchModelError:
        return None
    except UnreadableModelError as error:
        messages.error(request, error.message.render(gettext))
        return None


def render_with_model(
    request: HttpRequest, folder: str, chosen: ChosenModel, context: dict[str, Any], *, whole: bool = False
) -> HttpResponse:
    context = {**context, "chosen": chosen, "model_choices": access.model_choices(request, whole=whole)}
    response = page_or_result(request, folder, context)
    response.set_cookie(_COOKIE, chosen.key, samesite="Lax", httponly=True)
    return response
