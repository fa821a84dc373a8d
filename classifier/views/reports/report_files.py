"""A report's downloads: one HTML file, a workbook, JSON, and each chart."""

from django.contrib.auth.decorators import login_required
from django.http import Http404
from django.http.response import HttpResponseBase
from django.shortcuts import redirect

from classifier.models import Report
from classifier.presenters.charts.chart import svg_file
from classifier.presenters.reports.downloads import WRITERS
from classifier.presenters.reports.report_page import page_of
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.downloads import attachment, file_name
from classifier.responses.forms import errors_on_next_page


@login_required
def download(request: SignedInRequest, pk: int, format_name: str) -> HttpResponseBase:
    report = access.load(request, Report, pk)
    write = WRITERS.get(format_name)
    if not write:
        raise Http404
    with errors_on_next_page(request):
        return attachment(_name(report, format_name), lambda out: write(report, out))
    return redirect(report)


@login_required
def chart(request: SignedInRequest, pk: int, name: str) -> HttpResponseBase:
    report = access.load(request, Report, pk)
    charts = page_of(report).charts
    if name not in charts:
        raise Http404
    svg = svg_file(charts[name]).encode()
    return attachment(_name(report, f"{name}.svg"), lambda out: out.write(svg))


def _name(report: Report, extension: str) -> str:
    return file_name(f"{str(report)[:60]} {report.created:%Y-%m-%d}", extension)
