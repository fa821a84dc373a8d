from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classifier.forms.imports import ConfirmImportForm, ReadOptionsForm, UploadForm
from classifier.models import Import, Role
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.confirmations import Question, confirm, is_ticked
from classifier.responses.forms import errors_on_next_page, posted
from classifier.responses.job_pages import latest_job
from classifier.services.imports import corpus_kinds, imports, previews, undoing


@login_required
def upload(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk, Role.EDITOR)
    form = UploadForm(posted(request), request.FILES or None, project=project, initial=request.GET.dict())
    if form.is_valid():
        return redirect(
            imports.begin(
                project,
                user=request.user,
                sources=form.sources,
                options=form.options(),
                corpus=form.cleaned_data["corpus"],
            )
        )
    return render(request, "imports/upload.html", {"project": project, "form": form})


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    """Show an import's preview, which a POST confirms."""
    import_ = access.load(request, Import, pk, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    job = latest_job(import_)
    if import_.is_committed:
        messages.success(request, _("Rows imported: %(count)s.") % {"count": f"{import_.rows_added:,}"})
        return redirect("corpus", import_.corpus_id)
    same_works = previews.same_works_of(import_)
    form = ConfirmImportForm(posted(request), import_=import_, same_works=same_works)
    if form.is_valid():
        name = form.cleaned_data.get("name", "")
        shown = form.cleaned_data["shown"] or {}
        with errors_on_next_page(request):
            imports.confirm(import_, user=request.user, params=form.params(), corpus_name=name, shown=shown)
        return redirect(import_)
    context = {
        "project": import_.project,
        "import_": import_,
        "preview": import_.preview,
        "largest": _largest_count(import_.preview or {}),
        "is_kind_settled": corpus_kinds.is_kind_settled(import_.corpus),
        "job": job,
        "same_works": same_works,
        "form": form,
        "options_form": ReadOptionsForm(None, upload=import_),
    }
    return render(request, "imports/page.html", context)


def _largest_count(preview: dict[str, Any]) -> int:
    counts: list[int] = [rows for _label, rows in preview.get("labels", ())]
    return max([*counts, preview.get("none_of_these", 0)])


@login_required
@require_POST
def read_again(request: SignedInRequest, pk: int) -> HttpResponse:
    import_ = access.load(request, Import, pk, Role.EDITOR)
    form = ReadOptionsForm(request.POST, upload=import_)
    if form.is_valid():
        with errors_on_next_page(request):
            imports.read_again(import_, user=request.user, options=form.options())
    else:
        messages.error(request, form.refusal())
    return redirect(import_)


@login_required
def undo(request: SignedInRequest, pk: int) -> HttpResponse:
    import_ = access.load(request, Import, pk, Role.EDITOR)

    def question() -> Question | None:
        import_.refresh_from_db(fields=["is_committed", "corpus"])
        if request.method == "POST" and not import_.is_committed:  # Discarding a preview loses nobody's rows.
            return None
        return _undo_question(import_)

    def act() -> HttpResponse:
        remove_edited = is_ticked(request)
        tally = undoing.undo(import_, user=request.user, remove_edited=remove_edited)
        if import_.is_committed:
            messages.success(request, _outcome(tally, remove_edited=remove_edited))
            return redirect(import_.corpus or import_.project)
        return redirect(reverse("upload", args=[import_.project_id], query=UploadForm.initial_like(import_)))

    return confirm(request, import_.project, question, act)


def _undo_question(import_: Import) -> Question:
    tally = undoing.tally(import_)
    notes = []
    option = ""
    replaced = (import_.preview or {}).get("replaced")
    if replaced:
        note = _("It replaced these works, whose old chapters will not come back: %(works)s.")
        notes.append(note % {"works": ", ".join(replaced)})
    if tally.shared:
        note = _("Rows that stay, because a later import also had them: %(count)s.")
        notes.append(note % {"count": f"{tally.shared:,}"})
    if tally.edited:
        note = _("Rows that stay, because someone has edited or labelled them: %(count)s.")
        notes.append(note % {"count": f"{tally.edited:,}"})
        option = _("Remove the edited and labelled rows too")
    return Question(
        _("Undo the import of “%(title)s”?") % {"title": import_},
        _("Undo the import"),
        (import_.corpus or import_.project).get_absolute_url(),
        lost=[(_("Rows to remove"), tally.untouched)],
        notes=notes,
        state=tally,
        option=option,
    )


def _outcome(tally: undoing.Tally, *, remove_edited: bool) -> str:
    removed = tally.untouched + tally.edited if remove_edited else tally.untouched
    sentences = [_("The import was undone. Rows removed: %(count)s.") % {"count": f"{removed:,}"}]
    if tally.edited:
        if remove_edited:
            about_edited = _("Someone had edited or labelled %(count)s of them.")
        else:
            about_edited = _("Rows kept, because someone had edited or labelled them: %(count)s.")
        sentences.append(about_edited % {"count": f"{tally.edited:,}"})
    if tally.shared:
        about_shared = _("Rows kept, which now belong to a later import: %(count)s.")
        sentences.append(about_shared % {"count": f"{tally.shared:,}"})
    return " ".join(sentences)
