"""Checking random rows of a classified file."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from classifier.common.errors import InputError
from classifier.models import BatchFile, Role
from classifier.presenters.cards import CardFace, class_buttons, standing
from classifier.presenters.labelling import check_exhibit
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.cards import act_on_card
from classifier.responses.exhibits import exhibit_download
from classifier.services.batch import sample_checks
from classifier.services.cards import dealing


@login_required
@never_cache
def page(request: SignedInRequest, pk: int) -> HttpResponseBase:
    file = access.load(request, BatchFile, pk, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    try:
        sample_checks.require_single_label(file)
    except InputError as error:
        messages.error(request, error.message.render(_))
        return redirect(file)
    classes = sample_checks.classes_of(file)
    if not classes:
        messages.error(request, _("Classify the file again, so that a sample is drawn."))
        return redirect(file)
    of_kept = bool(file.outcome and file.outcome["keep"]) and "all" not in request.GET
    deck = sample_checks.SampleDeck(file, of_kept=of_kept)
    if request.method == "POST":
        return act_on_card(request, deck)
    exhibit = check_exhibit(sample_checks.checked(file))
    if wanted := request.GET.get("download"):
        return exhibit_download(request, exhibit, wanted, title=file.name)
    card = dealing.take_next(deck, user=request.user) if file.project.can_edit else None
    row = file.sampled_rows.filter(pk=card.row_id).first() if card else None
    context = {
        "project": file.project,
        "file": file,
        "of_kept": of_kept,
        "face": row and CardFace(row.pk, row.text, class_buttons(classes, reserved_keys="N")),
        "standing": standing(deck, request.user, card),
        "no_class": sample_checks.NO_CLASS,
        "checked": deck.cards.filter(answer_count__gt=0).count(),
        "exhibit": exhibit,
    }
    return render(request, "labelling/sample_check.html", context)
