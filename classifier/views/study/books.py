"""The profile of a book or a table, with no account. Nothing is stored: what is opened is sent again."""

import re
from pathlib import PurePath
from typing import Any

import msgspec
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

import classifier
from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.engine.study.grouped_profile import GroupedProfile, grouped_profile
from classifier.engine.study.passages import Contents
from classifier.engine.study.profile import Profile, profile
from classifier.forms.study.books import BookForm
from classifier.presenters.study.exhibit import Exhibit
from classifier.presenters.study.profile_by_column import GroupedExhibit
from classifier.presenters.study.profile_exhibit import ProfileExhibit
from classifier.presenters.study.stored_exhibit import cut_notice
from classifier.requests import access
from classifier.requests.access import ChosenModel
from classifier.responses.documents import document_page
from classifier.responses.exhibits import exhibit_download
from classifier.responses.forms import errors_in, posted
from classifier.responses.model_choice import chosen_model, render_with_model
from classifier.responses.refusals import refusal
from classifier.workflows.degree_scale import degree_scale
from classifier.workflows.studying.books import book_passages

_CHARACTERS_PER_SECOND = 200_000
_SALT = "profile"
_CHAPTER_ADDRESS = "#chapter-{}".format


class _Carried(msgspec.Struct):
    """A result that the page holds. It is signed, so a download can trust its figures."""

    title: str
    model: str
    of_books: Profile | None = None
    of_tables: GroupedProfile | None = None

    def signed(self) -> str:
        return signing.dumps(msgspec.to_builtins(self), salt=_SALT, compress=True)

    def exhibit(self) -> Exhibit:
        if self.of_tables:
            return _grouped(self.of_tables).exhibit(self.model, classifier.__version__)
        assert self.of_books
        return ProfileExhibit(self.of_books, _CHAPTER_ADDRESS).exhibit(self.model, classifier.__version__)

    def group_exhibit(self, number: str) -> Exhibit:
        if not self.of_tables or not re.fullmatch("[0-9]{1,6}", number):
            raise Http404
        exhibit = _grouped(self.of_tables).group_exhibit(int(number), self.model, classifier.__version__)
        if not exhibit:
            raise Http404
        return exhibit


def _grouped(measured: GroupedProfile) -> GroupedExhibit:
    return GroupedExhibit(measured, group_address="#group-{}".format, document_address=_CHAPTER_ADDRESS)


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    chosen = chosen_model(request)
    form = BookForm(posted(request), request.FILES or None)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        with errors_in(form):
            context["is_table"] = form.has_tables(access.limits(request))
            measure = _measure_tables if context["is_table"] else _measure_books
            context |= measure(request, form, chosen)
    return render_with_model(request, "books", chosen, context)


def _measure_books(request: HttpRequest, form: BookForm, chosen: ChosenModel) -> dict[str, Any]:
    books = form.books(access.limits(request))
    contents = Contents()
    access.expect_cost(request, sum(len(book.text) for book in books) / _CHARACTERS_PER_SECOND)
    measured = profile(chosen.model, degree_scale(), book_passages(books, contents), contents)
    carried = _Carried("、".join(work.work for work in measured.works), chosen.name, of_books=measured)
    exhibit = carried.exhibit()
    if contents.is_cut:
        exhibit.notices.append(cut_notice())
    return {"exhibit": exhibit, "books": books, "carried": carried.signed()}


def _measure_tables(request: HttpRequest, form: BookForm, chosen: ChosenModel) -> dict[str, Any]:
    documents = form.documents(access.limits(request))
    by = form.group_by()
    by.check(list(form.columns))
    access.expect_cost(request, sum(len(document.text) for document in documents) / _CHARACTERS_PER_SECOND)
    measured = grouped_profile(chosen.model, degree_scale(), documents, by)
    title = PurePath(form.cleaned_data["uploads"][0].name).stem
    carried = _Carried(title, chosen.name, of_tables=measured)
    exhibit = carried.exhibit()
    exhibit.notices += [notice.render(_) for notice in form.notices]
    return {"exhibit": exhibit, "carried": carried.signed()}


def _carried(request: HttpRequest) -> _Carried | None:
    try:
        return msgspec.convert(signing.loads(request.POST.get("carried", ""), salt=_SALT), _Carried)
    except (signing.BadSignature, msgspec.ValidationError):  # The page may be an older release's.
        return None


@require_POST
def download(request: HttpRequest) -> HttpResponseBase:
    carried = _carried(request)
    if not carried:
        return refusal(request, 400, _("The request could not be read."))
    wanted = request.POST.get("download", "")
    of_group = re.match(r"group-([0-9]+)\.", wanted)
    exhibit = carried.group_exhibit(of_group[1]) if of_group else carried.exhibit()
    return exhibit_download(request, exhibit, wanted, title=carried.title)


@require_POST
def group(request: HttpRequest) -> HttpResponse:
    """Return the table of one group's documents, for the page to show."""
    carried = _carried(request)
    if not carried:
        return refusal(request, 400, _("The request could not be read."))
    exhibit = carried.group_exhibit(request.POST.get("group", ""))
    return render(request, "books/group.html", {"exhibit": exhibit, "carried": True})


@require_POST
def chapter(request: HttpRequest) -> HttpResponse:
    form = BookForm(request.POST, request.FILES)
    if not form.is_valid():
        return refusal(request, 400, _("Nothing is stored, so go back and choose the book's file again."))
    try:
        texts = _named_texts(form, access.limits(request))
    except InputError as error:
        return refusal(request, 400, error.message.render(_))
    key = form.cleaned_data["chapter"] or 0
    if key >= len(texts):
        raise Http404
    name, text = texts[key]
    return document_page(request, text, name=name)


def _named_texts(form: BookForm, limits: Limits) -> list[tuple[str, str]]:
    if form.has_tables(limits):
        return [(document.title, document.text) for document in form.documents(limits)]
    return [
        (f"{book.work} {chapter.heading}", chapter.text)
        for book in form.books(limits)
        for chapter in book.chapters
    ]
