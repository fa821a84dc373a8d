"""The "Are you sure?" page. An answer holds only for what the page showed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import render

from classifier.models import Project


@dataclass(frozen=True)
class Question:
    title: str
    button: str
    back: str
    lost: Sequence[tuple[str, int]] = ()  # what goes, and how many of each
    notes: Sequence[str] = ()
    # Whatever else the user relies on, such as a version. If it or `lost` changes, they are asked again.
    state: object = None
    option: str = ""  # the label of a box that the user may tick, which `is_ticked` reads

    @property
    def token(self) -> str:
        """Return a digest of what the page shows, which the answer must bring back."""
        if self.state is None and not self.lost:
            return ""
        counts = [count for _name, count in self.lost]
        return sha256(repr((self.state, counts)).encode()).hexdigest()[:16]


def ask(request: HttpRequest, project: Project, question: Question) -> HttpResponse:
    return render(request, "projects/confirm.html", {"project": project, "question": question})


def is_confirmed(request: HttpRequest, question: Question) -> bool:
    return request.POST.get("confirmed") == question.token


def is_ticked(request: HttpRequest) -> bool:
    return "with_option" in request.POST


def confirm(
    request: HttpRequest,
    project: Project,
    question: Callable[[], Question | None],
    act: Callable[[], HttpResponse],
) -> HttpResponse:
    """Act if the user has agreed to things as they are now, or if there is no question to ask.

    `question` must read the database afresh. Nobody can change the project between it and the act.
    """
    try:
        if request.method == "POST":
            with transaction.atomic():
                project.lock()
                asked = question()
                if not asked or is_confirmed(request, asked):
                    return act()
        else:
            asked = question()
    except ObjectDoesNotExist as error:
        raise Http404 from error
    return ask(request, project, asked) if asked else HttpResponseNotAllowed(["POST"])
