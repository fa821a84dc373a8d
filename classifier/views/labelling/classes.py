from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render

from classifier.forms.labelling import ClassFormSet, OverlapForm, classes_in
from classifier.models import Corpus, Role
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.forms import errors_in, posted, question_label
from classifier.services.cards import keys
from classifier.services.corpora.row_counts import RowTotals
from classifier.services.labelling import classes


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    corpus = access.load(request, Corpus, pk, Role.EDITOR)
    labelling = classes.labelling_of(corpus)
    stored = classes.described(keys.classes_of(corpus))
    formset = ClassFormSet(posted(request), initial=[named._asdict() for named in stored])
    version = labelling.version if labelling else 0
    form = OverlapForm(
        posted(request), initial={"version": version, "overlap": labelling.overlap if labelling else 0}
    )
    form.fields["overlap"].disabled = not corpus.project.can_manage
    if form.is_valid() and formset.is_valid():
        with errors_in(form):
            typed = classes_in(formset)
            known = [named.label for named in stored]
            for named in typed:
                question_label(request, corpus, named.label, known)
                known.append(named.label)
            classes.set_classes(corpus, user=request.user, classes=typed, **form.cleaned_data)
            return redirect(_next_page(request), pk)
        form.data = {**request.POST.dict(), "version": version}  # Sent again, it replaces theirs.
    in_use = RowTotals(corpus).names
    for line in formset:
        line.fields["label"].widget.attrs["readonly"] = line["label"].value() in in_use
        for name, field in line.fields.items():
            field.widget.attrs |= {"aria-label": field.label, "class": name, "autocomplete": "off"}
    context = {
        "project": corpus.project,
        "corpus": corpus,
        "form": form,
        "formset": formset,
        "in_use": in_use,
    }
    return render(request, "labelling/classes.html", context)


def _next_page(request: SignedInRequest) -> str:
    """Return the name of the page that the pressed button leads to."""
    if "more" in request.POST:
        return "label_classes"
    return "labelling_seed_words" if "seed_words" in request.POST else "label_queue"
