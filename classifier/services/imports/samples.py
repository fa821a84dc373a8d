"""Small model-written corpora, for trying the whole loop in a minute."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from classifier.common.paths import SHIPPED_DATA
from classifier.formats import ReadOptions, path_sources
from classifier.models import Import, Project
from classifier.services.imports import imports
from classifier.services.imports.storing import ImportParams

_FOLDER = SHIPPED_DATA / "samples"
NAMES = {"registers": _("文言/白话 sample"), "spam": _("Spam sample"), "sentiment": _("Sentiment sample")}


@transaction.atomic
def load_sample(project: Project, *, user: User, key: str) -> Import:
    sources, name = list(path_sources([_FOLDER / f"{key}.tsv"])), str(NAMES[key])
    import_, _log = imports.import_now(
        project,
        user=user,
        corpus_name=name,
        sources=sources,
        options=ReadOptions(),
        params=ImportParams("mixed"),
    )
    return import_
