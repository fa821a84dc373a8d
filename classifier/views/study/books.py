"""A book's register profile, with no account. Nothing is stored: a chapter that is opened is sent again."""

from typing import Any

import msgspec
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

import classifier
from classifier.common.errors import InputError
from classifier.engine.study.passages import Contents
from classifier.engine.study.profile import Profile, profile
from classifier.forms.study.books import BookForm
from classifier.presenters.study.exhibit import Exhibit
from classifier.presenters.study.profile_exhibit import ProfileExhibit
from classifier.presenters.study.stored_exhibit import cut_notice
from classifier.requests import access
from classifier.responses.documents import document_page
from classifier.responses.exhibits import exhibit_download
from classifier.responses.forms import errors_in, posted
from classifier.responses.model_choice import chosen_model, render_with_model
from classifier.responses.refusals import refusal
from classifier.workflows.studying.books import book_passages

_CHARACTERS_PER_SECOND = 200_000
_SALT = "profile"


def _exhibit(measured: Profile, model: str) -> Exhibit:
    return ProfileExhibit(measured, "#chapter-{}".format).exhibit(model, classifier.__version__)


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    chosen = chosen_model(request)
    form = BookForm(posted(request), request.FILES or None)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        with errors_in(form):
            books = form.books(access.limits(request))
            contents = Contents()
            access.expect_cost(request, sum(len(book.text) for book in books) / _CHARACTERS_PER_SECOND)
            measured = profile(chosen.model, book_passages(books, contents), contents)
            exhibit = _exhibit(measured, chosen.name)
            exhibit.notices += [notice.render(_) for notice in form.notices]
            if contents.is_cut:
                exhibit.notices.append(cut_notice())
            # Signed, so that a download can trust the figures and need not work them out again.
            carried = signing.dumps([msgspec.to_builtins(measured), chosen.name], salt=_SALT, compress=True)
            context |= {"exhibit": exhibit, "books": books, "carried": carried}
    return render_with_model(request, "books", chosen, context)


@require_POST
def download(request: HttpRequest) -> HttpResponseBase:
    try:
        stored, model = signing.loads(request.POST.get("carried", ""), salt=_SALT)
    except signing.BadSignature:
        return refusal(request, 400, _("The request could not be read."))
    measured = msgspec.convert(stored, Profile)
    title = "、".join(work.work for work in measured.works)
    return exhibit_download(request, _exhibit(measured, model), request.POST.get("download", ""), title=title)


@require_POST
def chapter(request: HttpRequest) -> HttpResponse:
    form = BookForm(request.POST, request.FILES)
    if not form.is_valid():
        return refusal(request, 400, _("Nothing is stored, so go back and choose the book's file again."))
    try:
        chapters = [
            (book, chapter) for book in form.books(access.limits(request)) for chapter in book.chapters
        ]
    except InputError as error:
        return refusal(request, 400, error.message.render(_))
    key = form.cleaned_data["chapter"] or 0
    if key >= len(chapters):
        raise Http404
    book, opened = chapters[key]
    return document_page(request, opened.text, name=f"{book.work} {opened.heading}")
