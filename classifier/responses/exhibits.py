"""A study's table or chart as a download."""

from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _

from classifier.common.errors import InputError
from classifier.presenters.study.exhibit import Exhibit
from classifier.responses.downloads import attachment, file_name
from classifier.responses.refusals import refusal


def exhibit_download(request: HttpRequest, exhibit: Exhibit, wanted: str, *, title: str) -> HttpResponseBase:
    """Send the table or chart that `wanted` names, such as chapters.csv."""
    name, _dot, extension = wanted.rpartition(".")
    write = exhibit.writer(name, extension)
    if not write:
        raise Http404
    try:
        return attachment(file_name(f"{title[:60]} {exhibit.title_of(name)[:60]}", extension), write)
    except InputError as error:
        return refusal(request, 400, error.message.render(_))
