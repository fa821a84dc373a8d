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
from classifier.forms.lab.tables import ColumnsForm, RowForm, TableSourceForm, carried_table
from classifier.presenters.lab.table_figures import calculation_of, density_charts
from classifier.responses.downloads import attachment, file_name
from classifier.responses.forms import errors_in, posted
from classifier.responses.htmx import page_or_result
from classifier.responses.refusals import refusal
from classifier.services.lab import lab_files, table_lab

_SHOWN_ROWS = 5


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponseBase:
    is_carried, table = "table" in request.POST, None
    source = TableSourceForm(
        None if is_carried else posted(request), None if is_carried else request.FILES or None
    )
    if is_carried:
        if not (table := carried_table(request.POST["table"])):
            return refusal(request, 400, _("The request could not be read."))
    elif source.is_valid():
        with errors_in(source):
            table = source.table()
    elif "example" in request.GET and not source.is_bound:
        (example,) = path_sources([lab_files.FOLDER / "picnic.csv"])
        table = read_data_table(example, encoding=None, limits=settings.LIMITS)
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


def _findings(request: HttpRequest, table: DataTable, model: TableModel) -> dict[str, Any]:
    row_form, right = RowForm(request.POST, table, model.columns), model.cross_validated()
    row = row_form.row() if row_form.is_valid() else None
    return {
        "row_form": row_form,
        "calculation": row and calculation_of(model, row),
        "charts": row and density_charts(model, row),
        "accuracy": right.mean(),
        "right": right.sum(),
        "rows": len(right),
        "unlabelled": len(table.rows) - len(right),
        "folds": min(FOLDS, len(right)),
        "majority_baseline": model.documents.max() / len(right),
    }


def _classified(request: HttpRequest, model: TableModel) -> HttpResponseBase:
    if not (uploads := request.FILES.getlist("second")):
        raise InputError(LabMessage.NO_TABLE_CHOSEN)
    second = read_data_table(upload_source(uploads[0]), encoding=None, limits=settings.LIMITS)
    name = file_name(f"{PurePosixPath(second.file).stem} wenbai", "csv")
    return attachment(name, lambda out: out.writelines(csv_chunks(table_lab.classified(model, second))))
