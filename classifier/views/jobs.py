from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HTMX_STOP_POLLING, trigger_client_event

from classifier.models import Job, Role
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.forms import errors_on_next_page
from classifier.responses.htmx import wants_fragment
from classifier.services.job_kinds import kind_of
from classifier.services.jobs import jobs


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    job = access.load(request, Job, pk)
    destination = kind_of(job).destination(job)
    if destination:
        return redirect(destination.get_absolute_url())
    return render(request, "jobs/page.html", {"project": job.project, "job": job})


@login_required
@never_cache
def status(request: SignedInRequest, pk: int) -> HttpResponse:
    job = access.load(request, Job, pk)
    if not job.is_active and wants_fragment(request):
        # With HX-Refresh, htmx would go on polling, and each answer would start the reload again.
        return trigger_client_event(render(request, "jobs/ended.html", status=HTMX_STOP_POLLING), "jobEnded")
    return render(request, "jobs/progress.html", {"job": job})


@login_required
@require_POST
def cancel(request: SignedInRequest, pk: int) -> HttpResponse:
    job = access.load(request, Job, pk, Role.EDITOR)
    jobs.cancel(job)
    return redirect(job)


@login_required
@require_POST
def retry(request: SignedInRequest, pk: int) -> HttpResponse:
    job = access.load(request, Job, pk, Role.EDITOR)
    with errors_on_next_page(request):
        jobs.retry(job, kind_of(job))
    return redirect(job)
