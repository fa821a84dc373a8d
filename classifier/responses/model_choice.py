"""The model that a page works with. The choice follows the user from page to page."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext

from classifier.common.errors import UnreadableModelError
from classifier.engine.multi_label.model import AnyModel
from classifier.engine.scoring.model import Model
from classifier.requests import access
from classifier.requests.access import ChosenModel, NoSuchModelError
from classifier.responses.htmx import page_or_result
from classifier.workflows import built_in

_COOKIE = "model"


def chosen_model(request: HttpRequest) -> ChosenModel[Model]:
    """Return a single-label model. A multi-label one is refused if named, and passed over if remembered."""
    chosen = any_chosen_model(request)
    can_stay = isinstance(chosen.model, Model) or bool(_named_key(request))
    return access.usable_model(request, chosen.key if can_stay else built_in.DEFAULT)


def any_chosen_model(request: HttpRequest, *, whole: bool = False) -> ChosenModel[AnyModel]:
    """Return the model that the request names, or else the remembered one, or else the default."""
    if key := _named_key(request):
        return access.any_usable_model(request, key, whole=whole)
    # What became of the remembered model must not lock the user out of the home page.
    remembered = model_if_usable(request, request.COOKIES.get(_COOKIE, ""), whole=whole)
    return remembered or access.usable_model(request, built_in.DEFAULT)


def _named_key(request: HttpRequest) -> str | None:
    return request.POST.get("model") or request.GET.get("model")


def model_if_usable(request: HttpRequest, key: str, *, whole: bool = False) -> ChosenModel[AnyModel] | None:
    """Return the model for a page that can do without it. The page says if it cannot be opened."""
    try:
        return access.any_usable_model(request, key, whole=whole)
    except NoSuchModelError:
        return None
    except UnreadableModelError as error:
        messages.error(request, error.message.render(gettext))
        return None


def render_with_model(
    request: HttpRequest,
    folder: str,
    chosen: ChosenModel[AnyModel],
    context: dict[str, Any],
    *,
    whole: bool = False,
    any_kind: bool = False,
) -> HttpResponse:
    choices = access.model_choices(request, whole=whole, any_kind=any_kind)
    context = {**context, "chosen": chosen, "model_choices": choices}
    response = page_or_result(request, folder, context)
    response.set_cookie(_COOKIE, chosen.key, samesite="Lax", httponly=True)
    return response
