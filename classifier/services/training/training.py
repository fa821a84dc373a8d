"""Trains a project's models, as jobs."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import msgspec
import numpy as np
from django.conf import settings
from django.contrib.auth.models import User

from classifier.engine.arrays import Integers
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.text.fingerprints import noting
from classifier.engine.training import presets
from classifier.engine.training.fitting import Stage, train_gathered
from classifier.errors import InputError, gettext_noop
from classifier.models import Job, Project, Split, TrainedModel, WordList
from classifier.services.corpora import corpora
from classifier.services.jobs import jobs
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity
from classifier.services.reports import reports
from classifier.services.trained_models import trained_models
from classifier.services.trained_models.candidates import GONE
from classifier.services.training import sharded_counting

_STAGE_STARTS = {Stage.COUNTING: 0, Stage.CALIBRATING: 0.6, Stage.FITTING: 0.8}


class Order(msgspec.Struct, frozen=True):
    """What to train. Rows and lists are read when the job runs, so a retry sees any corrections."""

    name: str
    preset: str
    corpus_ids: list[int]
    list_ids: list[int]
    changes: dict[str, Any] = {}  # to the preset
    replaces: int | None = None  # the model to compare the new one with


def start_training(project: Project, *, user: User, order: Order) -> Job:
    _require_all(project, order)
    _recipes(order, project.word_lists.filter(pk__in=order.list_ids))  # Refuses an impossible one now.
    return jobs.submit(
        project,
        user=user,
        kind=Job.Kind.TRAIN,
        title=order.name,
        size=corpora.size_of(order.corpus_ids),
        arguments=order,
    )


def retrain(stored: TrainedModel, *, user: User) -> Job:
    """The same settings, on the corpora and lists as they are now."""
    if not stored.order:
        raise InputError(gettext_noop("This model was not trained here, so it cannot be trained again."))
    order = msgspec.convert(stored.order | {"replaces": stored.pk}, Order)
    return start_training(stored.project, user=user, order=order)


def run_training(run: Run) -> None:
    project, order = run.job.project, msgspec.convert(run.job.arguments, Order)
    sources = list(project.corpora.filter(pk__in=order.corpus_ids))
    lists = list(project.word_lists.filter(pk__in=order.list_ids))
    _require_all(project, order)
    seen: list[Integers] = []
    recipes = _recipes(order, lists)

    def on_stage(stage: Stage) -> None:
        run.report(Job.Stage(stage), _STAGE_STARTS[stage])

    if sharded_counting.is_worth_it(recipes, sources):
        model = train_gathered(
            sharded_counting.gathered_together(run, sources, recipes[order.preset], seen), on_stage
        )
    else:
        counter = partial(run.counter, Job.Stage.COUNTING, end=_STAGE_STARTS[Stage.CALIBRATING])
        examples = noting(corpora.labelled_examples(sources, Split.TRAIN, counter), seen)
        model = presets.train_best(examples, recipes, max_classes=settings.LIMITS.classes, on_stage=on_stage)
    # A corpus that was deleted meanwhile has been read only in part.
    _require_all(project, order)
    stored = TrainedModel(
        project=project,
        author=run.job.author,
        name=order.name,
        preset=order.preset,
        order=run.job.arguments,
        corpus_names=[corpus.name for corpus in sources],
        list_names=[word_list.name for word_list in lists],
    )
    version = trained_models.Version(stored, model, np.concatenate(seen))
    with run.finishing():
        version.save()
        activity.record(project, stored.author, gettext_noop("trained the model “%(name)s”"), name=stored)
        Job.objects.filter(pk=run.job.pk).update(model=stored, successor=_comparison(stored, order))


def _comparison(stored: TrainedModel, order: Order) -> Job | None:
    project = stored.project
    has_test_rows = corpora.labelled_sizes(project.corpora.filter(pk__in=order.corpus_ids), Split.TEST)
    if not (has_test_rows and project.trained_models.filter(pk=order.replaces or 0).exists()):
        return None
    test = reports.Order(str(stored.pk), order.corpus_ids, Split.TEST.value, rival=str(order.replaces))
    return reports.submit(project, user=stored.author, order=test)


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
            raise InputError(GONE)
