"""What a point of a profile by columns opens: its documents, and then one of them."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from classifier.models import Study
from classifier.presenters.study.stored_exhibit import group_exhibit_of
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.documents import document_page
from classifier.responses.exhibits import exhibit_download


@login_required
def group(request: SignedInRequest, pk: int, number: int) -> HttpResponseBase:
    study = access.load(request, Study, pk)
    exhibit = group_exhibit_of(study, number)
    if not exhibit:
        raise Http404
    wanted = request.GET.get("download")
    if wanted:
        return exhibit_download(request, exhibit, wanted, title=study.name)
    return render(
        request, "studies/group.html", {"project": study.project, "study": study, "exhibit": exhibit}
    )


@login_required
def document(request: SignedInRequest, pk: int, row_pk: int) -> HttpResponse:
    row = access.project_row(access.project(request, pk), row_pk)
    return document_page(request, row.text, name=row.title or row.source or row.corpus.name)
