"""Pages with a form, and how a service's refusal gets on to them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext

from classifier.errors import InputError
from classifier.models import Project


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
