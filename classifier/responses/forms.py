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
from classifier.models import Corpus, Label, Project
from classifier.services.cards import keys
from classifier.services.corpora import labels
from classifier.services.corpora.near_labels import near_label

_QUESTIONS_KEPT = 100


def posted(request: HttpRequest) -> Any:
    """Return a form's data. Unlike `request.POST or None`, an empty POST still counts as sent."""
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
    """Return whether a form that has no page of its own is valid. Its errors go to the next page."""
    for errors in form.errors.values():
        messages.error(request, " ".join(map(str, errors)))
    return form.is_valid()


def question_label(request: HttpRequest, corpus: Corpus, typed: str, known: Collection[str]) -> None:
    """Refuse a former name, or a near miss of a known label, unless the user was just asked about it."""
    asked = request.session.get("questioned_labels", [])
    if typed in asked:
        return
    if present := labels.former_names(corpus).get(typed):
        doubt = InputError(LabellingMessage.FORMER_NAME, typed=typed, near=present)
    elif near := near_label(typed, known):
        doubt = InputError(LabellingMessage.NEARLY_A_CLASS, typed=typed, near=near)
    else:
        return
    request.session["questioned_labels"] = [*asked[-_QUESTIONS_KEPT:], typed]
    raise doubt


def typed_label(request: HttpRequest, corpus: Corpus, typed: str) -> Label | None:
    """Return the label that the user typed, which may be a new one, after questioning a doubtful name."""
    question_label(request, corpus, typed, [label.name for label in keys.classes_of(corpus)])
    label = labels.named(corpus, typed, is_new=True)
    # The name may be renamed away again, and must then be questioned afresh.
    if typed in request.session.get("questioned_labels", []):
        request.session["questioned_labels"] = [
            name for name in request.session["questioned_labels"] if name != typed
        ]
    return label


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
