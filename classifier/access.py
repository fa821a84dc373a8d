"""The one place that loads an object for a request. What a user may not see does not exist: 404."""

from dataclasses import dataclass

from django.http import Http404, HttpRequest
from django.utils.translation import gettext as _

from classifier.engine.model import Model
from classifier.services import built_in


@dataclass(frozen=True)
class ChosenModel:
    key: str
    name: str
    model: Model


def model_choices(request: HttpRequest) -> dict[str, str]:
    """The key and name of every model that this user may use."""
    return {
        built_in.DEFAULT: _("Default (most accurate)"),
        built_in.CLASSIC: _("Classic (check by hand)"),
    }


def usable_model(request: HttpRequest, key: str) -> ChosenModel:
    choices = model_choices(request)
    if key not in choices:
        raise Http404
    return ChosenModel(key, choices[key], built_in.load(key))
