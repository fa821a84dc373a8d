"""Signing in and signing up."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.messages.views import SuccessMessageMixin
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from classifier.forms.accounts import ThrottledLoginForm
from classifier.models import Invitation
from classifier.responses.forms import errors_in, errors_on_next_page, posted
from classifier.responses.refusals import refusal
from classifier.services.accounts import invitations, logins


class Login(auth_views.LoginView):
    template_name = "accounts/login.html"
    authentication_form = ThrottledLoginForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        is_set_up = invitations.has_administrator()
        return super().get_context_data(is_set_up=is_set_up, open_sign_up=settings.OPEN_SIGN_UP, **context)


class ChangePassword(SuccessMessageMixin, auth_views.PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("projects")
    success_message = gettext_lazy("Your password has been changed.")


class ResetPassword(SuccessMessageMixin, auth_views.PasswordResetConfirmView):
    template_name = "accounts/password.html"
    post_reset_login = True
    success_url = reverse_lazy("projects")
    success_message = ChangePassword.success_message

    def form_valid(self, form: Any) -> HttpResponse:
        logins.forget_failures(username=self.user.username)
        return super().form_valid(form)


def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.OPEN_SIGN_UP:
        raise Http404
    form: UserCreationForm = UserCreationForm(posted(request))
    if form.is_valid():
        login(request, form.save())
        return redirect("projects")
    return render(request, "accounts/join.html", {"form": form})


def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.find(token)
    if not invitation:
        return refusal(request, 404, _("This link has expired or been used up. Ask for a new one."))
    if request.user.is_authenticated:
        return _join_with_account(request, invitation, request.user)
    form: UserCreationForm = UserCreationForm(posted(request))
    if form.is_valid():
        with errors_in(form):
            user = form.save(commit=False)
            invitations.accept(invitation, user=user)
            login(request, user)
            return redirect(invitation.project or "projects")
    return render(request, "accounts/join.html", {"invitation": invitation, "form": form})


def _join_with_account(request: HttpRequest, invitation: Invitation, user: User) -> HttpResponse:
    destination = invitation.project or "projects"
    if not (invitation.project or invitation.makes_administrator):
        messages.info(request, _("You already have an account, so this link is for someone else."))
        return redirect(destination)
    reason = invitations.why_useless(invitation, user) if invitation.project else None
    if reason:
        role = invitations.present_role(invitation, user)
        if not role:
            return refusal(request, 403, reason.render(_))
        present = _("Your role is: %(role)s.") % {"role": role.label}
        messages.info(request, f"{reason.render(_)} {present}")
        return redirect(destination)
    if request.method == "POST":
        with errors_on_next_page(request):
            invitations.accept(invitation, user=user)
            return redirect(destination)
        return redirect("projects")
    return render(request, "accounts/join.html", {"invitation": invitation})
