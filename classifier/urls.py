from django.urls import path

from classifier.api.routes import api
from classifier.views import classify, health, keywords, quick_report

urlpatterns = [
    path("", classify.page, name="classify"),
    path("evidence/", classify.evidence, name="evidence"),
    path("keywords/", keywords.page, name="keywords"),
    path("keywords.csv", keywords.download, name="keywords_csv"),
    path("report/", quick_report.page, name="quick_report"),
    path("healthz", health.healthz, name="healthz"),
    path("api/v1/", api.urls),
]
