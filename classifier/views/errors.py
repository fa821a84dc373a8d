"""Refusals, as a page or as the API's JSON."""

import sys

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from classifier.services import outages


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def refusal(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if is_api(request):
        return JsonResponse({"error": message}, status=status, json_dumps_params={"ensure_ascii": False})
    if "HX-Request" in request.headers:
        # Shown above the page, so that what the user typed stays where it is.
        response = render(request, "shared/refusal.html", {"message": message}, status=status)
        response["HX-Retarget"], response["HX-Reswap"] = "#alerts", "innerHTML show:top"
        return response
    # The user and their messages are in the database, which may be what failed.
    nobody = {"user": AnonymousUser(), "messages": ()} if status >= 500 else {}
    return render(request, "error.html", {"message": message, "status": status, **nobody}, status=status)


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
    return refusal(request, 404, _("There is nothing at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if outages.is_storage_fault(error):
        return refusal(request, 507, outages.NO_ROOM.render(_))
    if outages.is_outage(error):
        response = refusal(request, 503, _("The database cannot be reached just now. Try again in a moment."))
        response["Retry-After"] = "5"
        return response
    return refusal(request, 500, _("Something went wrong on the server. Its log has the details."))
