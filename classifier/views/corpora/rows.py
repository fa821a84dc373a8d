from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classifier import access
from classifier.access import SignedInRequest
from classifier.forms.corpora.corpora import ACTIONS, BulkForm, RowFilterForm, RowForm
from classifier.models import Corpus, Role, Row, Split
from classifier.responses.confirmations import ask, is_confirmed
from classifier.responses.forms import errors_in, errors_on_next_page, posted, show_newer_version
from classifier.services.corpora import rows
from classifier.services.corpora.row_counts import Summary


def _same_view(request: SignedInRequest, corpus: Corpus) -> str:
    """The corpus's page with the filter and the place that the user came from."""
    return f"{corpus.get_absolute_url()}?{request.GET.urlencode()}#rows"


@login_required
def page(request: SignedInRequest, pk: int, row_pk: int | None = None) -> HttpResponse:
    is_change = request.method == "POST" or row_pk is None
    corpus = access.load(request, Corpus, pk, Role.EDITOR if is_change else Role.VIEWER)
    was_deleted = (
        row_pk is not None and request.method == "POST" and not corpus.rows.filter(pk=row_pk).exists()
    )
    row_pk = None if was_deleted else row_pk
    form = RowForm(
        posted(request), instance=Row(corpus=corpus) if row_pk is None else access.row(corpus, row_pk)
    )
    if was_deleted:
        form.add_error(None, _("Someone else has deleted this row. Save again to add it as a new one."))
    if form.is_valid():
        with errors_in(form):
            rows.save_row(form.instance, user=request.user)
            messages.success(request, _("The row has been saved."))
            return redirect(_same_view(request, corpus))
    stored = None if row_pk is None else access.row(corpus, row_pk)
    is_conflict = bool(stored and form.is_bound and form.cleaned_data.get("version") != stored.version)
    if stored and is_conflict:
        show_newer_version(form, stored.version)
    context = {
        "project": corpus.project,
        "form": form,
        "stored": stored,
        "is_conflict": is_conflict,
        "labels": Summary(corpus).labels,
        "corpus": corpus,
        "back": _same_view(request, corpus),
    }
    return render(request, "corpora/row.html", context)


@login_required
@require_POST
def bulk(request: SignedInRequest, pk: int) -> HttpResponse:
    corpus = access.load(request, Corpus, pk, Role.EDITOR)
    form, row_filter, back = (
        BulkForm(request.POST),
        RowFilterForm(request.GET, corpus=corpus),
        _same_view(request, corpus),
    )
    if not form.is_valid():
        messages.error(request, " ".join(str(error) for errors in form.errors.values() for error in errors))
        return redirect(back)
    ticked = form.cleaned_data["ticked"] if form.cleaned_data["scope"] == "ticked" else None
    action = form.cleaned_data["action"]
    state = "" if ticked else corpus.revision  # Ticked rows carry their own versions.
    if (action == "delete" or not ticked) and not is_confirmed(request, state):
        name = str(ACTIONS[action])
        question = f"{name}: {form.cleaned_data['new_label']}" if action == "relabel" else name
        lost = [(_("Rows"), len(ticked) if ticked else row_filter.count())]
        return ask(
            request, corpus.project, question=question, lost=lost, button=_("Confirm"), back=back, state=state
        )
    with errors_on_next_page(request), transaction.atomic():
        count = _apply(request, corpus, rows.unchanged(corpus, ticked) if ticked else row_filter.rows(), form)
        messages.success(request, _("Rows changed: %(count)s.") % {"count": f"{count:,}"})
    return redirect(back)


def _apply(request: SignedInRequest, corpus: Corpus, chosen: QuerySet[Row], form: BulkForm) -> int:
    action = form.cleaned_data["action"]
    if action == "delete":
        return rows.delete(corpus, chosen, user=request.user)
    if action in Split.values:
        return rows.move(corpus, chosen, user=request.user, split=Split(action))
    label = form.cleaned_data["new_label"] if action == "relabel" else ""
    return rows.relabel(corpus, chosen, user=request.user, label=label)
