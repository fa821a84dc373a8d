from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from classifier.common.messages import LabellingMessage
from classifier.forms.corpora.corpora import BaseRowForm, BulkForm, RowFilterForm
from classifier.forms.corpora.multi_label import bulk_form, row_form
from classifier.models import Corpus, Role, Row, Split
from classifier.presenters.corpus_page import corpus_page
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.confirmations import Question, confirm
from classifier.responses.forms import errors_in, posted, question_label, typed_label
from classifier.services.corpora import multi_label_rows, rows
from classifier.services.corpora.row_counts import RowTotals


def _same_view(request: SignedInRequest, corpus: Corpus) -> str:
    """Return the address of the corpus's page, with the filter and the place that the user came from."""
    return f"{corpus.get_absolute_url()}?{request.GET.urlencode()}#rows"


@login_required
def page(request: SignedInRequest, pk: int, row_pk: int | None = None) -> HttpResponse:
    is_change = request.method == "POST" or row_pk is None
    corpus = access.load(request, Corpus, pk, Role.EDITOR if is_change else Role.VIEWER)
    was_deleted = (
        row_pk is not None and request.method == "POST" and not corpus.rows.filter(pk=row_pk).exists()
    )
    row_pk = None if was_deleted else row_pk
    row = Row(corpus=corpus) if row_pk is None else access.shown_row(request, corpus, row_pk)
    if row.is_label_hidden:
        held = {
            "project": corpus.project,
            "corpus": corpus,
            "row": row,
            "reason": _(LabellingMessage.HELD_FOR_SECOND_OPINION),
        }
        return render(request, "corpora/held_row.html", held, status=409 if is_change else 200)
    form = row_form(posted(request), row)
    if was_deleted:
        form.add_error(None, _("Someone else has deleted this row. Save again to add it as a new one."))
    if form.is_valid():
        with errors_in(form):
            _save(request, form)
            messages.success(request, _("The row has been saved."))
            return redirect(_same_view(request, corpus))
    stored = None if row_pk is None else access.row(corpus, row_pk)
    is_conflict = bool(stored and form.is_bound and form.cleaned_data.get("version") != stored.version)
    if stored and is_conflict:
        form.merge_with(form.values_of(stored), stored.version)
    context = {
        "project": corpus.project,
        "form": form,
        "stored": stored,
        "is_conflict": is_conflict,
        "label_names": RowTotals(corpus).names,
        "corpus": corpus,
        "back": _same_view(request, corpus),
    }
    return render(request, "corpora/row.html", context)


@transaction.atomic
def _save(request: SignedInRequest, form: BaseRowForm) -> None:
    row = form.edited_row()
    row.label = form.chosen_label(partial(typed_label, request, row.corpus))
    rows.save_row(row, user=request.user)


@login_required
def bulk(request: SignedInRequest, pk: int) -> HttpResponse:
    corpus = access.load(request, Corpus, pk, Role.EDITOR)
    if request.method != "POST":  # The links on a refused change's page lead here.
        return redirect(_same_view(request, corpus))
    form = bulk_form(request.POST, corpus)
    if form.is_valid():
        with errors_in(form):
            if form.cleaned_data["action"] in ("relabel", "add_label"):
                question_label(request, corpus, form.cleaned_data["new_label"], RowTotals(corpus).names)
            return _confirm_and_apply(request, corpus, form)
    return render(request, "corpora/page.html", corpus_page(corpus, request.user, request.GET, form))


def _confirm_and_apply(request: SignedInRequest, corpus: Corpus, form: BulkForm) -> HttpResponse:
    ticked = form.cleaned_data["ticked"] if form.cleaned_data["scope"] == "ticked" else None
    action = form.cleaned_data["action"]
    back = _same_view(request, corpus)
    title = form.title()
    notes = [_("A row that is not labelled yet will have this label alone.")] if action == "add_label" else []

    def question() -> Question | None:
        if ticked:  # They carry their own versions.
            count = rows.unchanged(corpus, ticked).count()
            return Question(title, _("Confirm"), back, [(_("Rows"), count)]) if action == "delete" else None
        corpus.refresh_from_db(fields=["revision"])
        count = RowFilterForm(request.GET, corpus=corpus, user=request.user).count()
        return Question(title, _("Confirm"), back, [(_("Rows"), count)], notes, state=corpus.revision)

    def act() -> HttpResponse:
        chosen = (
            corpus.rows.filter(pk__in=ticked)
            if ticked
            else RowFilterForm(request.GET, corpus=corpus, user=request.user).rows()
        )
        count = _apply(request, corpus, chosen, form)
        messages.success(request, _("Rows changed: %(count)s.") % {"count": f"{count:,}"})
        return redirect(back)

    return confirm(request, corpus.project, question, act)


def _apply(request: SignedInRequest, corpus: Corpus, chosen: QuerySet[Row], form: BulkForm) -> int:
    action = form.cleaned_data["action"]
    if action == "delete":
        return rows.delete(corpus, chosen, user=request.user)
    if action in Split.values:
        if chosen.filter(split=Split.MODEL).exists():
            messages.error(request, _("Model-labelled rows were not moved. Set their label yourself first."))
        return rows.move(corpus, chosen, user=request.user, split=Split(action))
    name, picked = form.cleaned_data["new_label"], bool(request.GET.get("q"))
    if action == "none_of_these":
        return multi_label_rows.set_none_of_these(corpus, chosen, user=request.user, picked=picked)
    label = typed_label(request, corpus, name) if action in form.ACTIONS_WITH_LABEL else None
    if action in ("relabel", "unlabel"):
        return rows.relabel(corpus, chosen, user=request.user, label=label, picked=picked)
    assert label
    if chosen.filter(split=Split.MODEL).exists():
        messages.error(
            request, _("Model-labelled rows were not changed. Open a row to set its labels yourself.")
        )
    if action == "add_label":
        return multi_label_rows.add_label(corpus, chosen, user=request.user, label=label, picked=picked)
    return multi_label_rows.remove_label(corpus, chosen, user=request.user, label=label)
