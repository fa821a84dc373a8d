from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from classifier.services.jobs import workers


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        worker = workers.worker_is_alive()
    except Error:
        return JsonResponse({"status": "the database cannot be reached", "worker": False}, status=503)
    return JsonResponse({"status": "ok", "worker": worker})
