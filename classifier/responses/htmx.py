"""Answers to htmx, which asks for a part of a page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_vary_headers
from django_htmx.middleware import HtmxDetails


def wants_fragment(request: HttpRequest) -> bool:
    htmx: HtmxDetails = request.htmx  # type: ignore[attr-defined]
    return bool(htmx) and not htmx.history_restore_request


def page_or_result(request: HttpRequest, folder: str, context: dict[str, Any]) -> HttpResponse:
    """Render the folder's whole page, or for htmx only its result."""
    template = "result.html" if wants_fragment(request) else "page.html"
    response = render(request, f"{folder}/{template}", context)
    patch_vary_headers(response, ["HX-Request"])
    return response
