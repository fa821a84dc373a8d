"""A project's concordance. The lines come first, and the figures, which read every row, after them."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from classifier.common.errors import InputError
from classifier.forms.study.concordance import HITS_PER_PAGE, ConcordanceForm
from classifier.presenters.study.column_rates_exhibit import add_column_rates
from classifier.presenters.study.concordance_exhibit import (
    Line,
    distribution_exhibit,
    front_matter_notice,
    lines_exhibit,
    scope_sentence,
)
from classifier.presenters.study.exhibit import Exhibit
from classifier.presenters.study.stored_exhibit import chapter_address, cut_notice
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.exhibits import exhibit_download
from classifier.responses.forms import errors_in
from classifier.responses.htmx import page_or_result
from classifier.responses.refusals import refusal
from classifier.services.study import studies
from classifier.services.study.concordances import MAX_PAGED_HITS

_OPENED_CONTEXT = 200


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk)
    form = ConcordanceForm(
        request.GET if "q" in request.GET else None, project=project, initial=request.GET.dict()
    )
    context: dict[str, Any] = {"project": project, "form": form}
    if form.is_valid():
        with errors_in(form):
            context |= _page_of_hits(form)
    return render(request, "concordance/page.html", context)


def _page_of_hits(form: ConcordanceForm) -> dict[str, Any]:
    concordance = form.concordance()
    form.rates_by()  # A bad setting is refused in the form, and not under the hits.
    study = form.compared_study()
    number = form.cleaned_data["page"] or 1
    start = (number - 1) * HITS_PER_PAGE
    # One hit more than a page holds tells whether another page follows.
    hits = concordance.page(form.cleaned_data["order"] or "text", start, HITS_PER_PAGE + 1, _OPENED_CONTEXT)
    is_last = start + HITS_PER_PAGE >= MAX_PAGED_HITS
    return {
        "lines": [Line(hit, concordance.contents.places[hit.place]) for hit in hits[:HITS_PER_PAGE]],
        "is_searched": True,
        "scope": scope_sentence(concordance.scope),
        "study": study,
        "is_outdated": study and studies.is_outdated(study),
        "front_matter": front_matter_notice(concordance.front_matter_hits()),
        "start": start + 1,
        "previous": number - 1,
        "has_more": len(hits) > HITS_PER_PAGE,
        "next": None if is_last else number + 1,
    }


@login_required
def figures(request: SignedInRequest, pk: int) -> HttpResponseBase:
    project = access.project(request, pk)
    form = ConcordanceForm(request.GET, project=project)
    wanted = request.GET.get("download", "")
    if not form.is_valid():
        return refusal(request, 400, _("The request could not be read."))
    try:
        exhibit = _exhibit(request, form, pk, wanted)
    except InputError as error:
        if wanted:
            return refusal(request, 400, error.message.render(_))
        exhibit = Exhibit("", notices=[error.message.render(_)])
    if wanted:
        return exhibit_download(request, exhibit, wanted, title=form.cleaned_data["q"])
    return page_or_result(request, "concordance/figures", {"project": project, "exhibit": exhibit})


def _exhibit(request: SignedInRequest, form: ConcordanceForm, project_id: int, wanted: str) -> Exhibit:
    concordance = form.concordance()
    if wanted.startswith("hits."):
        return lines_exhibit(concordance)

    def search(**changes: str) -> str:
        """Return the address of this search, with these fields changed."""
        kept = {name: value for name, value in request.GET.dict().items() if value and name != "download"}
        return reverse("concordance", args=[project_id], query=kept | changes)

    by = form.rates_by()
    distribution, rates = concordance.distribution_by(by) if by else (concordance.distribution(), None)
    exhibit = distribution_exhibit(
        concordance, distribution, chapter_address(project_id), lambda word: search(q=word, mode="either")
    )
    if rates and distribution.hits:
        add_column_rates(exhibit, concordance, rates, search)
    if concordance.contents.is_cut:
        exhibit.notices.append(cut_notice())
    return exhibit
