from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.utils.translation import gettext_lazy as _

from classifier.models import Role
from classifier.services.accounts import logins


class ThrottledLoginForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        assert self.request
        if self.errors:
            return self.cleaned_data
        username = self.cleaned_data["username"]
        if not logins.begin_attempt(username=username, address=self.request.META.get("REMOTE_ADDR", "")):
            raise forms.ValidationError(_("Too many wrong passwords. Wait ten minutes, then try again."))
        cleaned = super().clean()
        logins.forget_failures(username=username)
        return cleaned


class SiteInvitationForm(forms.Form):
    places = forms.IntegerField(label=_("How many people"), initial=1, min_value=1, max_value=500)


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(
        label=_("Role"), choices=Role, initial=Role.EDITOR, coerce=lambda number: Role(int(number))
    )


class ProjectInvitationForm(SiteInvitationForm, RoleForm):
    pass
