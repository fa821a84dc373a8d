"""The "Are you sure?" page."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from classifier.models import Project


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
