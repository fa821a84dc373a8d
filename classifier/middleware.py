"""Refuses requests that are too many, too large, too heavy for now or of the wrong method, in words."""

from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import DisallowedHost
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import filesizeformat
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from classifier.common.checkpoints import checked_by
from classifier.common.errors import NeedsSingleLabelModelError, UnreadableModelError
from classifier.requests import access
from classifier.responses.refusals import is_api, refusal
from classifier.services.accounts import host_names, rate_limit, tokens
from classifier.services.accounts.admission import BusyError, Ticket, WaitingRoom

Handler = Callable[[HttpRequest], HttpResponse]

_BYTES_PER_SECOND = 2_000_000
_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)


def content_security_policy(get_response: Handler) -> Handler:
    """Forbid inline script and style, and anything from another site."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = _POLICY
        return response

    return middleware


def refuse_foreign_hosts(get_response: Handler) -> Handler:
    """Stand in for Django's check of ALLOWED_HOSTS while the site listens on every address."""

    def middleware(request: HttpRequest) -> HttpResponse:
        configured = settings.HOSTS_BESIDES_OWN
        if configured is not None and not host_names.is_own(request.get_host(), configured):
            raise DisallowedHost(f"Add {request.get_host()!r} to NBSITE_ALLOWED_HOSTS if it names this site.")
        return get_response(request)

    return middleware


def limit_requests(get_response: Handler) -> Handler:
    """Refuse requests that are too many, too large, unreadable or of the wrong method."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = (
            _refuse_too_many(request)
            or _refuse_too_large(request)
            or _refuse_nul(request)
            or get_response(request)
        )
        if response.status_code == 405:  # Django's own answer is a blank page.
            allowed = response["Allow"]
            response = refusal(
                request, 405, _("This address cannot be opened this way. Go back and try again.")
            )
            response["Allow"] = allowed
        return response

    return middleware


class AdmitByCost:
    """Gives each request a ticket. A view that knows its cost better calls `access.expect_cost`."""

    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response
        self._room = WaitingRoom()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path == "/healthz":  # It must answer without the database.
            return self._get_response(request)
        has_left = request.META.get("waitress.client_disconnected", lambda: False)
        ticket = Ticket(self._room, request.user.pk, has_left)
        request.META[access.TICKET] = ticket

        def check() -> None:
            if not connection.in_atomic_block:  # Nobody may wait while they hold a lock.
                ticket.check()

        try:
            ticket.expect(_length(request) / _BYTES_PER_SECOND)
            with checked_by(check):
                return self._get_response(request)
        except BusyError:
            return _busy(request)
        finally:
            ticket.leave()

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _busy(request) if isinstance(error, BusyError) else None


def _busy(request: HttpRequest) -> HttpResponse:
    message = _(
        "The site is busy with other large requests, so this one was not done. Try again in a moment."
    )
    response = refusal(request, 503, message)
    response["Retry-After"] = "10"
    response._has_been_logged = True  # type: ignore[attr-defined]  # It is no fault.
    return response


class RefuseUnusableModels(MiddlewareMixin):
    """Any page may open a stored model, so one that it cannot open or use is refused here for them all."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, UnreadableModelError):
            return refusal(request, 422, error.message.render(_))
        if isinstance(error, NeedsSingleLabelModelError):
            return refusal(request, 400, error.message.render(_))
        return None


def by_api_token(get_response: Handler) -> Handler:
    """Know the API's user only by a token. With cookies ignored, no other site can call it as them."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if is_api(request):
            scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
            user = tokens.user_of(token.strip()) if scheme.lower() == "bearer" else None
            request.user = user or AnonymousUser()
        return get_response(request)

    return middleware


def _refuse_too_many(request: HttpRequest) -> HttpResponse | None:
    if request.path == "/healthz" or request.user.is_authenticated:
        return None
    count = rate_limit.count_request(request.META.get("REMOTE_ADDR", ""))
    if count <= settings.LIMITS.visitor_requests_per_minute:
        return None
    response = refusal(request, 429, _("Too many requests from this address. Try again in a minute."))
    response["Retry-After"] = str(rate_limit.WINDOW_SECONDS)
    return response


def _refuse_nul(request: HttpRequest) -> HttpResponse | None:
    """Refuse an address that has a NUL, which PostgreSQL cannot even search for."""
    if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
        return refusal(request, 400, _("The request could not be read."))
    return None


def _refuse_too_large(request: HttpRequest) -> HttpResponse | None:
    is_json_call = is_api(request) and request.content_type != "multipart/form-data"
    length = _length(request)
    if not length:
        return None
    limit = settings.LIMITS.api_bytes if is_json_call else access.limits(request).upload_bytes
    if length <= limit:
        return None
    message = _("The request is larger than %(limit)s.") % {"limit": filesizeformat(limit)}
    if not is_json_call and length <= settings.LIMITS.upload_bytes:
        message += " " + _("Sign in to send larger files.")
    return refusal(request, 413, message)


def _length(request: HttpRequest) -> int:
    length = str(request.META.get("CONTENT_LENGTH", ""))
    return int(length) if length.isdecimal() else 0
