"""What labelling has found, and saving and using its model."""

import msgspec
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from classifier.common.messages import Message
from classifier.engine.labelling.figures import SureRows
from classifier.forms.labelling import AcceptForm
from classifier.models import Job, Role, Split
from classifier.presenters.labelling import labelling_exhibit, thresholds
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.confirmations import Question, confirm
from classifier.responses.exhibits import exhibit_download
from classifier.responses.forms import errors_on_next_page, is_usable
from classifier.services.corpora.row_counts import RowTotals
from classifier.services.labelling import learning, model_labels, second_opinions
from classifier.services.labelling.disagreements import DisagreementDeck
from classifier.services.labelling.methods import method_for


@login_required
@never_cache
def page(request: SignedInRequest, pk: int) -> HttpResponseBase:
    labelling = access.labelling(request, pk)
    if labelling.project.can_edit and "download" not in request.GET:
        learning.learn_if_due(labelling, user=request.user, changes=1)
    job = labelling.jobs.filter(status__in=Job.ACTIVE).last() or labelling.jobs.first()
    labelling = access.labelling(request, pk)  # Read before the job, it could lack what that had stored.
    figures = learning.figures_of(labelling)
    exhibit = labelling_exhibit(figures, second_opinions.agreement(labelling))
    if wanted := request.GET.get("download"):
        return exhibit_download(request, exhibit, wanted, title=labelling.corpus.name)
    totals = RowTotals(labelling.corpus)
    context = {
        "project": labelling.project,
        "corpus": labelling.corpus,
        "labelling": labelling,
        "job": job,
        "exhibit": exhibit,
        "thresholds": thresholds(msgspec.convert(labelling.sure, list[SureRows]), figures),
        "too_few_to_accept": Message(method_for(labelling.corpus).too_few_to_accept),
        "unlabelled": totals.matching(label="", split=Split.TRAIN),
        "model_labelled": totals.matching(split=Split.MODEL),
        "disagreements": DisagreementDeck(labelling).open_cards().count(),
        "waiting": second_opinions.awaited(labelling).count(),
    }
    return render(request, "labelling/results.html", context)


@login_required
@require_POST
def save_model(request: SignedInRequest, pk: int) -> HttpResponse:
    labelling = access.labelling(request, pk, Role.EDITOR)
    with errors_on_next_page(request):
        learning.save_model(labelling, user=request.user)
    return redirect(labelling)


@login_required
@require_POST
def accept(request: SignedInRequest, pk: int) -> HttpResponse:
    labelling = access.labelling(request, pk, Role.EDITOR)
    form = AcceptForm(request.POST)
    if is_usable(request, form):
        with errors_on_next_page(request):
            model_labels.accept(labelling, user=request.user, **form.cleaned_data)
    return redirect(labelling)


@login_required
def remove_model_labels(request: SignedInRequest, pk: int) -> HttpResponse:
    labelling = access.labelling(request, pk, Role.EDITOR)

    def question() -> Question:
        count = RowTotals(labelling.corpus).matching(split=Split.MODEL)
        return Question(
            _("Remove the model's labels"),
            _("Confirm"),
            labelling.get_absolute_url(),
            [(_("Rows"), count)],
            [_("The rows stay, and so do all labels that people gave.")],
        )

    def act() -> HttpResponse:
        count = model_labels.remove_all(labelling, user=request.user)
        messages.success(request, _("Rows changed: %(count)s.") % {"count": f"{count:,}"})
        return redirect(labelling)

    return confirm(request, labelling.project, question, act)
