"""A project's studies."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from classifier.forms.study.concordance import ConcordanceForm
from classifier.forms.study.keyness import KeynessForm
from classifier.forms.study.profile import ProfileForm
from classifier.forms.study.style import StyleForm
from classifier.models import Role, Study
from classifier.presenters.classify.document_map import PART_CHARACTERS
from classifier.presenters.study.group_names import group_names
from classifier.presenters.study.stored_exhibit import exhibit_of
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.confirmations import Question, confirm
from classifier.responses.documents import document_page
from classifier.responses.exhibits import exhibit_download
from classifier.responses.forms import errors_in, posted
from classifier.services.study import studies
from classifier.services.study.comparisons import KeynessParams
from classifier.services.study.corpus_passages import chapter_text
from classifier.services.study.groups import Group

_FORMS = {form.kind: form for form in (ProfileForm, KeynessForm, StyleForm)}


@login_required
def index(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk)
    stored = project.studies.select_related("author").defer("result")
    context = {
        "project": project,
        "studies": [(study, _compared_groups(study)) for study in stored],
        "form": ConcordanceForm(None, project=project),
        "jobs": studies.STUDY_JOB.active(project.jobs.all()),
    }
    return render(request, "studies/index.html", context)


def _compared_groups(study: Study) -> str:
    if study.kind != Study.Kind.KEYNESS:
        return ""
    return " / ".join(group_names(studies.params_of(study)))


@login_required
def create(request: SignedInRequest, pk: int, kind: str) -> HttpResponse:
    project = access.project(request, pk, Role.EDITOR)
    if kind not in _FORMS:
        raise Http404
    form = _FORMS[kind](posted(request), project=project, query=request.GET)
    if form.is_valid():
        with errors_in(form):
            return redirect(studies.start(project, user=request.user, params=form.params()))
    return render(
        request, "studies/new.html", {"project": project, "form": form, "title": Study.Kind(kind).label}
    )


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponseBase:
    study = access.load(request, Study, pk)
    exhibit = exhibit_of(study)
    params = studies.params_of(study)
    wanted = request.GET.get("download")
    if wanted:
        return exhibit_download(request, exhibit, wanted, title=study.name)
    context = {
        "project": study.project,
        "study": study,
        "exhibit": exhibit,
        "again": studies.form_address(study.project_id, params),
    }
    split = study.result.get("best_split")
    if split:
        work = study.result["works"][0]["work"]
        sides = Group(work=work, last=split), Group(work=work, first=split + 1)
        context["compare_sides"] = studies.form_address(
            study.project_id, KeynessParams(params.corpus_ids, unit="words", groups=sides)
        )
    return render(request, "studies/page.html", context)


@login_required
def chapter(request: SignedInRequest, pk: int, row_pk: int) -> HttpResponse:
    row = access.project_row(access.project(request, pk), row_pk)
    text, is_whole = chapter_text(row, 5 * PART_CHARACTERS)
    if not is_whole:
        messages.info(request, _("This chapter has many rows. Only the first are shown."))
    return document_page(request, text, name=f"{row.source or row.corpus} {row.title}")


@login_required
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    study = access.load(request, Study, pk, Role.EDITOR)

    def question() -> Question:
        title = _("Delete this study of “%(name)s”?") % {"name": study}
        return Question(title, _("Delete"), study.get_absolute_url())

    def act() -> HttpResponse:
        studies.delete_study(study, user=request.user)
        return redirect("studies", study.project_id)

    return confirm(request, study.project, question, act)
