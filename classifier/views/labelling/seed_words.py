"""The page on which a user gives each class of a queue a few words to start from."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from classifier.formats.seed_words.lines import words_by_label
from classifier.forms.seed_words import SeedListForm, SeedWordsForm
from classifier.models import Labelling, Role
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.forms import errors_in, errors_on_next_page, is_usable, posted
from classifier.responses.htmx import wants_fragment
from classifier.services.cards import keys
from classifier.services.corpora import labels
from classifier.services.corpora.near_labels import near_label
from classifier.services.corpora.seed_words import Matched
from classifier.services.labelling import learning, seed_words


@login_required
@never_cache
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    labelling = access.labelling(request, pk, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    word_list = seed_words.list_of(labelling)
    list_id = word_list.pk if word_list else None
    found = seed_words.matched_in(labelling, word_list)
    classes = keys.classes_of(labelling.corpus)
    words = words_by_label(found.pairs)
    merged_ids = labels.merged_ids(labelling.corpus)
    form = SeedWordsForm(
        posted(request), classes=classes, merged_ids=merged_ids, words=words, list_id=list_id
    )
    if form.is_valid():
        with errors_in(form):
            seed_words.edit(labelling, form.edits(), user=request.user, list_id=form.cleaned_data["list_id"])
            if "make_classes" in request.POST:
                seed_words.make_classes_of_strays(labelling, user=request.user)
            return _after_saving(request, pk, pressed=form.cleaned_data["add"])
        if form.cleaned_data["list_id"] not in (None, list_id):
            form.carry_over_to(list_id)

    context = _learning(request, labelling)
    proposed = seed_words.proposed_for(labelling, found.pairs)
    rows: list[dict[str, Any]] = [
        {"label": label, "box": form.box_of(label), "proposed": proposed.get(label.name)} for label in classes
    ]
    if wants_fragment(request):
        return render(request, "labelling/seed_words/news.html", context | {"rows": rows})
    counts = seed_words.row_counts_of(labelling, [word for _label, word in found.pairs])
    for row in rows:
        row["counts"] = [(word, counts.by_word[word]) for word in words.get(row["label"].name, [])]
    context |= {
        "form": form,
        "rows": rows,
        "counts": counts,
        "word_list": word_list,
        "list_form": SeedListForm(None, project=labelling.project, chosen=word_list),
        "renamed": found.renamed,
        "strays": _strays(found, [label.name for label in classes]),
    }
    return render(request, "labelling/seed_words/page.html", context)


def _after_saving(request: SignedInRequest, pk: int, *, pressed: str) -> HttpResponse:
    address = reverse("labelling_seed_words", args=[pk])
    if pressed:
        label_id, _colon, _word = pressed.partition(":")
        return redirect(f"{address}#class-{label_id}")
    if "then_label" in request.POST:
        return redirect("label_queue", pk)
    messages.success(request, _("The seed words have been saved."))
    return redirect(address)


def _learning(request: SignedInRequest, labelling: Labelling) -> dict[str, Any]:
    """Start a round if one is due, and return what the page says of the latest."""
    if labelling.project.can_edit:
        learning.learn_if_due(labelling, user=request.user)
    job = learning.LEARNING_JOB.latest(labelling.jobs.all())
    return {"project": labelling.project, "corpus": labelling.corpus, "job": job}


def _strays(found: Matched, classes: list[str]) -> list[dict[str, Any]]:
    """Return each label that is no class, with its words and the class that it may be a slip for."""
    return [
        {"label": label, "words": words, "near": near_label(label, classes)}
        for label, words in words_by_label(found.strays).items()
    ]


@login_required
@require_POST
def choose_list(request: SignedInRequest, pk: int) -> HttpResponse:
    labelling = access.labelling(request, pk, Role.EDITOR)
    form = SeedListForm(request.POST, project=labelling.project, chosen=None)
    if is_usable(request, form):
        with errors_on_next_page(request):
            seed_words.choose_list(labelling, form.cleaned_data["word_list"], user=request.user)
    return redirect("labelling_seed_words", pk)
