"""Naive Bayes on a user's table."""

from pathlib import PurePosixPath
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from classifier.common.errors import InputError
from classifier.common.messages import LabMessage
from classifier.engine.lab.tables import FOLDS, TableModel
from classifier.formats import path_sources
from classifier.formats.data_table import DataTable, read_data_table
from classifier.formats.types.csv_writer import csv_chunks
from classifier.forms.fields import upload_source
from classifier.forms.lab.tables import ColumnsForm, TableRowForm, TableSourceForm, carried_table
from classifier.presenters.lab.table_figures import calculation_of, density_charts
from classifier.responses.downloads import attachment, file_name
from classifier.responses.forms import errors_in, posted
from classifier.responses.htmx import page_or_result
from classifier.responses.refusals import refusal
from classifier.services.lab import lab_files, table_lab

_SHOWN_ROWS = 5


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponseBase:
    """Show the model of a table that is uploaded, is the example, or comes back from the last page."""
    is_carried = "table" in request.POST
    table = None
    if is_carried:
        source = TableSourceForm()
        table = carried_table(request.POST["table"])
        if not table:
            return refusal(request, 400, _("The request could not be read."))
    else:
        source = TableSourceForm(posted(request), request.FILES or None)
        if source.is_valid():
            with errors_in(source):
                table = source.table()
        elif "example" in request.GET and not source.is_bound:
            table = _example_table()
    context: dict[str, Any] = {"source": source}
    if table:
        form = ColumnsForm(request.POST if is_carried else None, table)
        with errors_in(form):
            table = form.chosen_table()
        context |= {"table": table, "first_rows": table.rows[:_SHOWN_ROWS], "form": form}
        if form.is_valid():
            with errors_in(form):
                model = form.fitted(table)
                if "classify_table" in request.POST:
                    with errors_in(form):  # A refusal is shown beside the findings.
                        return _classified(request, model)
                context |= _findings(request, table, model)
    return page_or_result(request, "lab/tables", context)


def _example_table() -> DataTable:
    (source,) = path_sources([lab_files.FOLDER / "picnic.csv"])
    return read_data_table(source, encoding=None, limits=settings.LIMITS)


def _findings(request: HttpRequest, table: DataTable, model: TableModel) -> dict[str, Any]:
    row_form = TableRowForm(request.POST, table, model.columns)
    is_right = model.cross_validated()
    row = row_form.row() if row_form.is_valid() else None
    return {
        "row_form": row_form,
        "calculation": calculation_of(model, row) if row else None,
        "charts": density_charts(model, row) if row else None,
        "accuracy": is_right.mean(),
        "right": is_right.sum(),
        "rows": len(is_right),
        "unlabelled": len(table.rows) - len(is_right),
        "folds": min(FOLDS, len(is_right)),
        "majority_baseline": model.documents.max() / len(is_right),
    }


def _classified(request: HttpRequest, model: TableModel) -> HttpResponseBase:
    uploads = request.FILES.getlist("second")
    if not uploads:
        raise InputError(LabMessage.NO_TABLE_CHOSEN)
    second = read_data_table(upload_source(uploads[0]), encoding=None, limits=settings.LIMITS)
    name = file_name(f"{PurePosixPath(second.file).stem} wenbai", "csv")
    return attachment(name, lambda out: out.writelines(csv_chunks(table_lab.classified(model, second))))
