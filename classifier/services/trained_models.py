"""Training a project's models, and loading them."""

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any

import msgspec
from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from classifier.engine import model_file, presets
from classifier.engine.model import Model
from classifier.engine.recipe import Recipe
from classifier.engine.training import Stage
from classifier.errors import InputError, gettext_noop
from classifier.models import Job, Project, Split, TrainedModel, WordList
from classifier.services import activity, corpora, jobs, projects
from classifier.services.running import Run

_STAGE_STARTS = {Stage.COUNTING: 0, Stage.CALIBRATING: 0.6, Stage.FITTING: 0.8}


class Order(msgspec.Struct, frozen=True):
    """What to train. Rows and lists are read when the job runs, so a retry sees any corrections."""

    name: str
    preset: str
    corpus_ids: list[int]
    list_ids: list[int]
    changes: dict[str, Any] = {}  # to the preset


def start_training(project: Project, *, user: User, order: Order) -> Job:
    _recipes(
        order, project.word_lists.filter(pk__in=order.list_ids)
    )  # Refuses an impossible combination now.
    return jobs.submit(project, user=user, kind=Job.Kind.TRAIN, title=order.name, arguments=order)


def run_training(run: Run) -> None:
    project, order = run.job.project, msgspec.convert(run.job.arguments, Order)
    sources = list(project.corpora.filter(pk__in=order.corpus_ids))
    lists = list(project.word_lists.filter(pk__in=order.list_ids))
    _require_all(project, order)
    model = presets.train_best(
        corpora.labelled_examples(sources, Split.TRAIN, partial(run.counter, Job.Stage.COUNTING, end=0.6)),
        _recipes(order, lists),
        max_classes=settings.LIMITS.classes,
        on_stage=lambda stage: run.report(Job.Stage(stage), _STAGE_STARTS[stage]),
    )
    # A corpus that was deleted meanwhile has been read only in part.
    _require_all(project, order)
    stored = TrainedModel(
        project=project,
        author=run.job.author,
        name=order.name,
        preset=order.preset,
        corpus_names=[corpus.name for corpus in sources],
        list_names=[word_list.name for word_list in lists],
        rows=int(model.counts.documents.sum()),
        held_out_accuracy=model.held_out.accuracy if model.held_out else None,
    )
    content = ContentFile(model_file.dumps(model))
    with run.finishing():
        projects.lock(project)
        stored.version = _next_version(project, order.name)
        stored.file.save("model", content)
        Job.objects.filter(pk=run.job.pk).update(model=stored)
        activity.record(project, stored.author, gettext_noop("trained the model “%(name)s”"), name=stored)


def _next_version(project: Project, name: str) -> int:
    """Finished jobs are counted, this one too, so a deleted version's number is never used again."""
    return project.jobs.filter(kind=Job.Kind.TRAIN, status=Job.Status.DONE, title=name).count()


def _recipes(order: Order, lists: Iterable[WordList]) -> dict[str, Recipe]:
    # A list's kind is also the name of its field in a recipe.
    words = {
        kind: sorted({w for each in lists if each.kind == kind for w in each.words})
        for kind in WordList.Kind.values
    }
    return presets.recipes(order.preset, order.changes | words)


def _require_all(project: Project, order: Order) -> None:
    for objects, ids in ((project.corpora, order.corpus_ids), (project.word_lists, order.list_ids)):
        if objects.filter(pk__in=ids).count() < len(ids):
            raise InputError(
                gettext_noop("A corpus or word list that this job needs has been deleted. Start a new one.")
            )


def load(stored: TrainedModel) -> Model:
    return _load(stored.file.name)


@lru_cache(maxsize=4)
def _load(file_name: str) -> Model:
    with default_storage.open(file_name) as file:
        return model_file.loads(file.read(), limits=settings.LIMITS)


@transaction.atomic
def delete_model(stored: TrainedModel, *, user: User) -> None:
    activity.record(stored.project, user, gettext_noop("deleted the model “%(name)s”"), name=stored)
    stored.delete()
