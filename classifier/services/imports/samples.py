"""Small model-written corpora, for trying the whole loop in a minute."""

from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from classifier.formats import ReadOptions, path_sources
from classifier.models import Import, Project
from classifier.services.imports import imports
from classifier.services.imports.storing import ImportParams

_FOLDER = Path(__file__).parents[2] / "data" / "samples"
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
