"""A class's marks as a download, or as pages to print."""

from functools import partial

from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _

from classifier.common.errors import InputError
from classifier.models import Assignment
from classifier.presenters.proofreading.marked_text import MarkedText
from classifier.requests import access
from classifier.responses.downloads import attachment, file_name
from classifier.responses.refusals import refusal
from classifier.services.proofreading import assignments
from classifier.workflows.marking.hand_back import HandBack


def handed_back(request: HttpRequest, files: HandBack, kind: str, *, name: str) -> HttpResponseBase:
    """Send the marked compositions as a zip, xlsx or docx file, or as a page to print."""
    if kind not in ("zip", "xlsx", "docx", "print"):
        raise Http404
    access.expect_cost(request, files.seconds_for(kind))
    if kind == "print":
        pages = [MarkedText(marked, is_printed=True) for marked in files.compositions]
        return render(request, "proofreading/print.html", {"name": name, "pages": pages})
    if kind == "docx" and files.compositions:
        name = files.compositions[0].composition.name
    try:
        return attachment(file_name(name, kind), partial(files.write, kind))
    except InputError as error:
        return refusal(request, 400, error.message.render(_))


def assignment_download(
    request: HttpRequest, assignment: Assignment, kind: str, *, only: int | None = None
) -> HttpResponseBase:
    marked = assignments.marked(assignment, only=only)
    notices = assignments.notices_of(assignment)
    if only is not None and not marked:
        raise Http404
    with assignments.originals(assignment) as originals:
        files = HandBack(marked, notices, originals, _, access.limits(request), are_stored=True)
        return handed_back(request, files, kind, name=assignment.name)
