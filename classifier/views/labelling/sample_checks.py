"""Checking random rows of a classified file."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from classifier.forms.labelling import AnswerForm
from classifier.models import BatchFile, Role
from classifier.presenters.highlights import highlighted
from classifier.presenters.labelling import check_exhibit
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.exhibits import exhibit_download
from classifier.responses.forms import errors_on_next_page, is_usable
from classifier.services.batch import sample_checks
from classifier.services.labelling.classes import LabelClass, keyed


@login_required
@never_cache
def page(request: SignedInRequest, pk: int) -> HttpResponseBase:
    file = access.load(request, BatchFile, pk, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    if not (labels := sample_checks.labels_of(file)):
        messages.error(request, _("Classify the file again, so that a sample is drawn."))
        return redirect(file)
    if request.method == "POST":
        if is_usable(request, form := AnswerForm(request.POST)):
            with errors_on_next_page(request):
                label = None if "undo" in request.POST else form.cleaned_data["label"]
                sample_checks.check(file, user=request.user, row_id=form.cleaned_data["row_id"], label=label)
        return redirect(request.get_full_path())
    exhibit = check_exhibit(sample_checks.checked(file))
    if wanted := request.GET.get("download"):
        return exhibit_download(request, exhibit, wanted, title=file.name)
    of_kept = bool(file.outcome and file.outcome["keep"]) and "all" not in request.GET
    rows = file.sampled_rows.filter(of_kept=of_kept)
    row = rows.filter(answer=None).first()
    context = {
        "project": file.project,
        "file": file,
        "of_kept": of_kept,
        "row": row,
        "segments": highlighted(row.text, (), 0, 1) if row else [],
        "classes": keyed(list(map(LabelClass, labels)), taken="N"),
        "no_class": sample_checks.NO_CLASS,
        "checked": rows.exclude(answer=None).count(),
        "last": rows.filter(labeller=request.user.username).last(),
        "exhibit": exhibit,
    }
    return render(request, "labelling/sample_check.html", context)
