"""A refusal, as a page, as a notice above one, or as the API's JSON."""

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django_htmx.http import reswap, retarget

from classifier.responses.htmx import wants_fragment


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def refusal(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if is_api(request):
        return JsonResponse({"error": message}, status=status, json_dumps_params={"ensure_ascii": False})
    if wants_fragment(request):
        # Shown above the page, so that what the user typed stays where it is.
        response = render(request, "shared/refusal.html", {"message": message}, status=status)
        return reswap(retarget(response, "#alerts"), "innerHTML")
    # The user and their messages are in the database, which may be what failed.
    nobody = {"user": AnonymousUser(), "messages": ()} if status >= 500 else {}
    return render(request, "error.html", {"message": message, "status": status, **nobody}, status=status)
