"""The administrator's page: who has an account, and links for new and locked-out users."""

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classifier.forms.accounts import SiteInvitationForm
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.forms import posted
from classifier.services.accounts import invitations


@login_required
def page(request: SignedInRequest) -> HttpResponse:
    access.require_administrator(request)
    form = SiteInvitationForm(posted(request))
    if form.is_valid():
        token = invitations.invite(user=request.user, **form.cleaned_data)
        return invitation_link(request, token, reverse("people"))
    waiting = invitations.usable().filter(project=None, makes_administrator=False)
    context = {"form": form, "accounts": User.objects.order_by("username"), "invitations": waiting}
    return render(request, "accounts/people.html", context)


@login_required
@require_POST
def reset_link(request: SignedInRequest, pk: int) -> HttpResponse:
    account = access.account(request, pk)
    encoded_id = urlsafe_base64_encode(str(account.pk).encode())
    path = reverse("reset_password", args=[encoded_id, default_token_generator.make_token(account)])
    note = _("Give this link to %(name)s. It sets a new password once, within a day.") % {"name": account}
    return _show_link(request, path, note, reverse("people"))


@login_required
@require_POST
def revoke_invitation(request: SignedInRequest, pk: int) -> HttpResponse:
    invitation = access.invitation(request, pk)
    invitation.delete()
    return redirect("members", invitation.project_id) if invitation.project_id else redirect("people")


def invitation_link(request: SignedInRequest, token: str, back: str) -> HttpResponse:
    note = _("Send this link to the people whom you invite. It works for seven days.")
    return _show_link(request, reverse("join", args=[token]), note, back)


def _show_link(request: SignedInRequest, path: str, note: str, back: str) -> HttpResponse:
    is_local = request.get_host().startswith(("127.", "localhost", "[::1]"))
    context = {"link": request.build_absolute_uri(path), "note": note, "back": back, "is_local": is_local}
    return render(request, "accounts/link.html", context)
