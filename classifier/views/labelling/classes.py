import msgspec
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render

from classifier.forms.labelling import ClassFormSet, OverlapForm, classes_in
from classifier.models import Corpus, Role
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.forms import errors_in, posted, question_label
from classifier.services.corpora.row_counts import Summary
from classifier.services.labelling import classes


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    corpus = access.load(request, Corpus, pk, Role.EDITOR)
    labelling, in_use = classes.labelling_of(corpus), Summary(corpus).names
    stored = classes.classes_of(corpus, labelling)
    formset = ClassFormSet(posted(request), initial=msgspec.to_builtins(stored))
    initial = {name: getattr(labelling, name, 0) for name in ("version", "overlap")}
    form = OverlapForm(posted(request), initial=initial)
    form.fields["overlap"].disabled = not corpus.project.can_manage
    if form.is_valid() and formset.is_valid():
        with errors_in(form):
            named, known = classes_in(formset), [each.label for each in stored]
            for each in named:
                question_label(request, each.label, known)
                known.append(each.label)
            classes.set_classes(corpus, user=request.user, classes=named, **form.cleaned_data)
            return redirect("label_classes" if "more" in request.POST else "label_queue", pk)
        form.data = {**request.POST.dict(), "version": initial["version"]}  # Sent again, it replaces theirs.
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
