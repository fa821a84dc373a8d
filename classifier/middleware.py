"""Refuses requests that are too many, too large or of the wrong method, in words."""

from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from classifier.responses.refusals import is_api, refusal
from classifier.services.accounts import rate_limit, tokens

Handler = Callable[[HttpRequest], HttpResponse]

_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)


def content_security_policy(get_response: Handler) -> Handler:
    """No inline script or style, and nothing from another site."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = _POLICY
        return response

    return middleware


def limit_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = _too_many(request) or _too_large(request) or _has_nul(request) or get_response(request)
        if response.status_code == 405:  # Django's own answer is a blank page.
            allowed = response["Allow"]
            response = refusal(
                request, 405, _("This address cannot be opened this way. Go back and try again.")
            )
            response["Allow"] = allowed
        return response

    return middleware


def by_api_token(get_response: Handler) -> Handler:
    """The API knows its user only by a token. With cookies ignored, no other site can call it as them."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if is_api(request):
            scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
            request.user = (scheme.lower() == "bearer" and tokens.user_of(token.strip())) or AnonymousUser()
        return get_response(request)

    return middleware


def _too_many(request: HttpRequest) -> HttpResponse | None:
    if request.path == "/healthz" or request.user.is_authenticated:
        return None
    count = rate_limit.count_request(request.META.get("REMOTE_ADDR", ""))
    if count <= settings.LIMITS.visitor_requests_per_minute:
        return None
    response = refusal(request, 429, _("Too many requests from this address. Try again in a minute."))
    response["Retry-After"] = str(rate_limit.WINDOW_SECONDS)
    return response


def _has_nul(request: HttpRequest) -> HttpResponse | None:
    """PostgreSQL cannot even search for one."""
    if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
        return refusal(request, 400, _("The request could not be read."))
    return None


def _too_large(request: HttpRequest) -> HttpResponse | None:
    is_call = is_api(request) and request.content_type != "multipart/form-data"
    limit = settings.LIMITS.api_bytes if is_call else settings.LIMITS.upload_bytes
    length = str(request.META.get("CONTENT_LENGTH", ""))
    if not length.isdecimal() or int(length) <= limit:
        return None
    return refusal(
        request, 413, _("The request is larger than %(limit)s.") % {"limit": filesizeformat(limit)}
    )
