from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from classifier.common.label_sets import LabelSet
from classifier.formats.registry import EXPORTS
from classifier.forms.corpora.corpora import NewCorpusForm, RenameLabelForm, RowFilterForm
from classifier.forms.corpora.multi_label import MakeMultiLabelForm, bulk_form
from classifier.forms.fields import NameForm
from classifier.forms.reports.reports import SetAsideForm
from classifier.models import Corpus, Role
from classifier.presenters.corpus_page import corpus_page
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.confirmations import Question, confirm
from classifier.responses.downloads import attachment, file_name
from classifier.responses.forms import errors_in, errors_on_next_page, form_page, posted
from classifier.services.corpora import conversion, corpora, exports, labels, splitting
from classifier.services.corpora.row_counts import RowTotals
from classifier.services.db.snapshots import snapshot
from classifier.services.labelling import second_opinions

_SHOWN_COMBINATIONS, _SHOWN_LABELS = 5, 200
_ABOUT_MULTI_LABEL = gettext_lazy(
    "A row of a multi-label corpus has any number of labels, and a model judges each by itself."
)


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    corpus = access.load(request, Corpus, pk)
    context = corpus_page(corpus, request.user, request.GET, bulk_form(None, corpus))
    return render(request, "corpora/page.html", context)


@login_required
def create(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk, Role.EDITOR)
    form = NewCorpusForm(posted(request))
    if form.is_valid():
        return redirect(corpora.create_corpus(project, user=request.user, **form.cleaned_data))
    return form_page(
        request, project, form, title=_("Empty corpus"), button=_("Create"), back=project.get_absolute_url()
    )


@login_required
def settings(request: SignedInRequest, pk: int) -> HttpResponse:
    corpus = access.load(request, Corpus, pk, Role.EDITOR)
    form = NameForm(posted(request), initial={"name": corpus.name})
    if form.is_valid():
        corpora.rename_corpus(corpus, user=request.user, **form.cleaned_data)
        return redirect(corpus)
    back, delete_url = corpus.get_absolute_url(), reverse("delete_corpus", args=[pk])
    return form_page(
        request, corpus.project, form, title=corpus.name, button=_("Save"), back=back, delete_url=delete_url
    )


@login_required
def rename_label(request: SignedInRequest, pk: int) -> HttpResponse:
    corpus = access.load(request, Corpus, pk, Role.EDITOR)
    totals = RowTotals(corpus)
    form = RenameLabelForm(posted(request), totals=totals)
    if form.is_valid():
        with errors_in(form):
            return _rename_or_merge(request, corpus, **form.cleaned_data)
    title, back = _("Rename or merge labels"), corpus.get_absolute_url()
    return form_page(
        request, corpus.project, form, title=title, button=_("Save"), back=back, label_names=totals.names
    )


def _rename_or_merge(request: SignedInRequest, corpus: Corpus, old: str, new: str) -> HttpResponse:
    def question() -> Question | None:
        sizes = {count.label: count.rows for count in RowTotals(corpus).labels}
        if old == new or new not in sizes:
            return None
        return Question(
            _("Merge “%(old)s” into “%(new)s”?") % {"old": old, "new": new},
            _("Merge"),
            request.path,
            [(old, sizes.get(old, 0)), (new, sizes[new])],
            [_("The label “%(new)s” is already in use, so the two would become one class.") % {"new": new}],
        )

    def act() -> HttpResponse:
        count = labels.rename(corpus, user=request.user, old=old, new=new)
        messages.success(request, _("Rows changed: %(count)s.") % {"count": f"{count:,}"})
        return redirect(corpus)

    return confirm(request, corpus.project, question, act)


@login_required
def make_multi_label(request: SignedInRequest, pk: int) -> HttpResponse:
    corpus = access.load(request, Corpus, pk, Role.EDITOR)
    if corpus.is_multi_label:
        return redirect(corpus)
    has_classes = bool(conversion.class_names(corpus))
    form = MakeMultiLabelForm(posted(request) if has_classes else {})  # With no classes, none can be split.

    def question() -> Question:
        return _conversion_question(corpus, form.splits(corpus))

    def act() -> HttpResponse:
        conversion.make_multi_label(corpus, user=request.user, splits=form.splits(corpus))
        messages.success(request, _("A row of this corpus may now have any number of labels."))
        if not has_classes and corpus.rows.exists():
            return redirect("label_classes", pk)
        return redirect(corpus)

    if form.is_valid():
        with errors_in(form):
            return confirm(request, corpus.project, question, act)
    return form_page(
        request,
        corpus.project,
        form,
        title=_("Allow several labels a row"),
        hint=str(_ABOUT_MULTI_LABEL),
        button=_("Continue"),
        back=corpus.get_absolute_url(),
    )


def _conversion_question(corpus: Corpus, sets: dict[str, LabelSet]) -> Question:
    names = conversion.class_names(corpus)
    title = _("Make “%(name)s” a multi-label corpus?") % {"name": corpus}
    if not names and not corpus.reviews.exists():
        return Question(title, _("Confirm"), corpus.get_absolute_url(), notes=[str(_ABOUT_MULTI_LABEL)])
    after = {part for name in names for part in sets.get(name, (name,))}
    notes = [f"“{name}” → {' + '.join(parts)}" for name, parts in list(sets.items())[:_SHOWN_COMBINATIONS]]
    listed = ", ".join(sorted(after)[:_SHOWN_LABELS]) + (", …" if len(after) > _SHOWN_LABELS else "")
    notes.append(
        _("Labels afterwards (%(count)s): %(names)s") % {"count": f"{len(after):,}", "names": listed}
    )
    notes.append(_("Its models and reports stay as they are. The queue keeps its answers, and learns anew."))
    lost = [(_("Classes to split"), len(sets))]
    if review_count := corpus.reviews.count():
        lost.append((_("Label reviews"), review_count))
        notes.append(_("Its label reviews are deleted. The labels that they gave stay."))
    return Question(title, _("Confirm"), corpus.get_absolute_url(), lost, notes, state=sets)


@login_required
def set_aside(request: SignedInRequest, pk: int) -> HttpResponse:
    corpus = access.load(request, Corpus, pk, Role.EDITOR)
    form = SetAsideForm(posted(request))
    if form.is_valid():
        with errors_in(form):
            count = splitting.set_aside(corpus, user=request.user, config=form.fold_config())
            messages.success(request, _("Rows changed: %(count)s.") % {"count": f"{count:,}"})
            return redirect(corpus)
    title, back = _("Split off a test set"), corpus.get_absolute_url()
    return form_page(request, corpus.project, form, title=title, button=_("Apply"), back=back)


@login_required
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    corpus = access.load(request, Corpus, pk, Role.EDITOR)

    def question() -> Question:
        corpus.refresh_from_db(fields=["revision"])
        return Question(
            _("Delete the corpus “%(name)s”?") % {"name": corpus},
            _("Delete"),
            corpus.get_absolute_url(),
            [
                (_("Rows"), RowTotals(corpus).rows),
                (_("Imports"), corpus.imports.count()),
                (_("Label reviews"), corpus.reviews.count()),
            ],
            notes=[
                _("Models and reports that were made from it stay, but the models cannot be trained again.")
            ],
            state=corpus.revision,
        )

    def act() -> HttpResponse:
        corpora.delete_corpus(corpus, user=request.user)
        return redirect(corpus.project)

    return confirm(request, corpus.project, question, act)


@login_required
def export(request: SignedInRequest, pk: int, format_name: str) -> HttpResponseBase:
    """Send the rows that match the page's filter."""
    corpus = access.load(request, Corpus, pk)
    if not (kind := EXPORTS.get(format_name)):
        raise Http404
    second_opinions.pass_on(corpus, request.user)
    with errors_on_next_page(request), snapshot() as moment:
        corpora.corpora_in(moment, corpus.project, [corpus.pk])
        chosen = RowFilterForm(request.GET, corpus=corpus, user=request.user).rows()
        write = partial(
            exports.export_rows, moment, corpus, chosen, kind, labellers="labellers" in request.GET
        )
        return attachment(file_name(corpus.name, kind.extension), write, kind.content_type)
    return redirect(corpus)
