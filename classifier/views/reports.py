from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from classifier import access
from classifier.access import SignedInRequest
from classifier.forms.mapping import chosen_mapping, mapping_fields
from classifier.forms.trained_models import ReportForm
from classifier.models import Job, Report, Role
from classifier.services import reports
from classifier.services.evaluating import class_named
from classifier.services.row_counts import Summary
from classifier.views.feedback import posted


@login_required
def index(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    built_in = access.built_in_names()
    form = ReportForm(posted(request), project=project, built_in=built_in, initial=request.GET.dict())
    stored = project.reports.select_related("author", "model").defer("findings")
    context: dict[str, Any] = {
        "project": project,
        "form": form,
        "reports": [(report, report.model or built_in[report.built_in]) for report in stored],
        "jobs": project.jobs.filter(kind=Job.Kind.REPORT, status__in=Job.ACTIVE),
    }
    if form.is_valid():
        key, corpus, split = (form.cleaned_data[name] for name in ("model", "corpus", "split"))
        classes = access.usable_model(request, key).model.labels
        sizes = {
            each.label: each.test if split else each.rows for each in Summary(corpus).labels if each.label
        }
        foreign = {label: rows for label, rows in sizes.items() if rows and not class_named(label, classes)}
        mapping = {
            label: target for label, target in chosen_mapping(form, classes).items() if label in foreign
        }
        if not any(sizes.values()):
            form.add_error(
                None, _("The corpus has no such labelled rows. Move some to the test, or choose all rows.")
            )
        elif mapping.keys() == foreign.keys():
            order = reports.Order(key, corpus.pk, split, mapping)
            return redirect(reports.start_report(corpus, user=request.user, order=order))
        context["mapping_fields"] = mapping_fields(form, classes, foreign)
    return render(request, "reports/index.html", context)


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    report = access.load(request, Report, pk)
    chosen = access.usable_model(request, report.model_key)
    context = {
        "project": report.project,
        "report": report,
        "chosen": chosen,
        "findings": reports.findings_of(report),
    }
    return render(request, "reports/page.html", context)
