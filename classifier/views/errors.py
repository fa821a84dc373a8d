"""Django's error handlers."""

import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from classifier.common.errors import GoneError
from classifier.requests.access import NoSuchModelError
from classifier.responses.refusals import refusal
from classifier.services.db import outages


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if outages.is_storage_fault(exception):  # Django blames the request for a session that it cannot save.
        return refusal(request, 507, outages.NO_ROOM.render(_))
    if isinstance(exception, RequestDataTooBig):
        message = _(
            "That is too much text. A text has at most %(limit)s characters; upload larger sets as files."
        )
        return refusal(request, 413, message % {"limit": f"{settings.LIMITS.text_characters:,}"})
    if isinstance(exception, TooManyFilesSent):
        return refusal(request, 413, _("That is too many files at once. Put them in a zip and upload that."))
    if isinstance(exception, DisallowedHost):
        return refusal(
            request, 400, _("This site does not answer to that name. Add it to NBSITE_ALLOWED_HOSTS.")
        )
    return refusal(request, 400, _("The request could not be read."))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal(
        request, 403, _("The form has expired, or cookies are blocked. Reload the page and try again.")
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, 403, _("Your role in this project does not allow that. Ask one of its owners."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, NoSuchModelError):
        return refusal(
            request,
            404,
            _(
                "That model is not available. It may have been withdrawn or deleted, "
                "or you may need to sign in."
            ),
        )
    return refusal(request, 404, _("There is nothing at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if isinstance(error, GoneError):
        return not_found(request, error)
    if outages.is_storage_fault(error):
        return refusal(request, 507, outages.NO_ROOM.render(_))
    if outages.is_outage(error):
        response = refusal(request, 503, _("The database cannot be reached just now. Try again in a moment."))
        response["Retry-After"] = "5"
        return response
    return refusal(request, 500, _("Something went wrong on the server. Its log has the details."))
