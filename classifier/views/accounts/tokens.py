from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from classifier.forms.fields import NameForm
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.forms import posted
from classifier.services.accounts import tokens


@login_required
@never_cache
def page(request: SignedInRequest) -> HttpResponse:
    form = NameForm(posted(request))
    token = None
    if form.is_valid():
        token = tokens.issue(request.user, **form.cleaned_data)
        form = NameForm()
    context = {"form": form, "token": token, "tokens": request.user.api_tokens.all()}
    return render(request, "accounts/tokens.html", context)


@login_required
@require_POST
def revoke(request: SignedInRequest, pk: int) -> HttpResponse:
    access.api_token(request, pk).delete()
    return redirect("tokens")
