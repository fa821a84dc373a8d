"""The ways to start work in a project."""

from typing import NamedTuple

from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from classifier.models import Project


class WayToStart(NamedTuple):
    title: Promise
    hint: Promise
    route: str
    query: str = ""

    def address(self, project: Project) -> str:
        if not project.can_edit:
            return project.get_absolute_url()
        return reverse(self.route, args=[project.pk]) + self.query


WAYS = {
    "train": WayToStart(_("Train a classifier"), _("From texts that already have labels."), "upload"),
    "label": WayToStart(
        _("Label texts"),
        _("From texts with no labels. A model learns as you label."),
        "upload",
        "?are_unlabelled=1",
    ),
    "study": WayToStart(
        _("Study books"), _("Profiles, concordances and style, by chapter."), "upload", "?are_books=1"
    ),
    "mark": WayToStart(
        _("Mark compositions"), _("A whole class at once, with your remarks saved."), "assignments"
    ),
    "classify": WayToStart(
        _("Classify a file"), _("Get each row's verdict, or keep only the 文言."), "batch_files"
    ),
}
