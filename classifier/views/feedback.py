"""The pieces that most project pages are made of: a form, a question, and a service's refusal."""

import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, BinaryIO

from django.contrib import messages
from django.forms import BaseForm
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_vary_headers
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


def show_newer_version(form: BaseForm, version: int) -> None:
    """After an edit conflict. With both versions on the page, saving again is a choice."""
    form.data = {**dict(form.data.items()), "version": version}


def file_name(name: str, extension: str) -> str:
    return re.sub(r"[/\\\0-\x1f]", "-", f"{name}.{extension}")


def attachment(
    name: str, write: Callable[[BinaryIO], object], content_type: str | None = None
) -> FileResponse:
    """Written whole before it is sent, so that a refusal never leaves the user with half a file."""
    with ExitStack() as unless_sent:
        file = unless_sent.enter_context(tempfile.TemporaryFile())
        write(file)
        file.seek(0)
        unless_sent.pop_all()
    return FileResponse(file, as_attachment=True, filename=name, content_type=content_type)


def page_or_result(request: HttpRequest, folder: str, context: dict[str, Any]) -> HttpResponse:
    """The folder's whole page, or for htmx only its result."""
    is_fragment = "HX-Request" in request.headers and "HX-History-Restore-Request" not in request.headers
    response = render(request, f"{folder}/{'result' if is_fragment else 'page'}.html", context)
    patch_vary_headers(response, ["HX-Request"])
    return response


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


def ask(
    request: HttpRequest,
    project: Project,
    *,
    question: str,
    lost: Sequence[tuple[str, int]],
    note: str = "",
    button: str,
    back: str,
    state: object = "",
) -> HttpResponse:
    """Before something that cannot be taken back. `lost` names what goes, and how many of each."""
    context = {
        "project": project,
        "title": question,
        "lost": lost,
        "note": note,
        "button": button,
        "back": back,
    }
    return render(request, "projects/confirm.html", context | {"state": state})


def is_confirmed(request: HttpRequest, state: object = "") -> bool:
    """An answer holds only for the `state` in which the question was asked."""
    return request.POST.get("confirmed") == str(state)
