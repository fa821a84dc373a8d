"""Pages with a form, and how a service's refusal gets on to them."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext

from classifier.common.errors import InputError
from classifier.common.messages import LabellingMessage
from classifier.models import Project
from classifier.services.corpora.near_labels import near_label

_QUESTIONS_KEPT = 100


def posted(request: HttpRequest) -> Any:
    """A form's data. Unlike `request.POST or None`, an empty POST still counts as sent."""
    return request.POST if request.method == "POST" else None


@contextmanager
def errors_in(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        form.add_error(None, error.message.render(gettext))


@contextmanager
def errors_on_next_page(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        messages.error(request, error.message.render(gettext))


def is_usable(request: HttpRequest, form: BaseForm) -> bool:
    """For a form that has no page of its own."""
    for errors in form.errors.values():
        messages.error(request, " ".join(map(str, errors)))
    return form.is_valid()


def question_label(request: HttpRequest, typed: str, labels: Collection[str]) -> None:
    """Refuses a label that is nearly one of these, unless the user has just been asked about it."""
    asked = request.session.get("questioned_labels", [])
    if (near := near_label(typed, labels)) and typed not in asked:
        request.session["questioned_labels"] = [*asked[-_QUESTIONS_KEPT:], typed]
        raise InputError(LabellingMessage.NEARLY_A_CLASS, typed=typed, near=near)


def form_page(
    request: HttpRequest,
    project: Project,
    form: BaseForm,
    *,
    title: str,
    button: str,
    back: str,
    **context: Any,
) -> HttpResponse:
    context |= {"project": project, "form": form, "title": title, "button": button, "back": back}
    return render(request, "projects/form.html", context)
