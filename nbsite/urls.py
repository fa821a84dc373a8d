from django.urls import include, path
from django.views.i18n import set_language

urlpatterns = [
    path("language/", set_language, name="set_language"),
    path("", include("classifier.urls")),
]

handler400 = "classifier.views.errors.bad_request"
handler403 = "classifier.views.errors.forbidden"
handler404 = "classifier.views.errors.not_found"
handler500 = "classifier.views.errors.server_error"
