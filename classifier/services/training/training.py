"""Trains a project's models, as jobs."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import msgspec
from django.conf import settings
from django.contrib.auth.models import User

from classifier.engine.arrays import Integers
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.text.fingerprints import distinct, fingerprinting
from classifier.engine.training import presets
from classifier.engine.training.fitting import Stage, train_from_counts
from classifier.errors import InputError, gettext_noop
from classifier.models import Job, Project, Split, TrainedModel, WordList
from classifier.services.corpora import corpora
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity
from classifier.services.reports import reports
from classifier.services.trained_models import trained_models
from classifier.services.trained_models.candidates import GONE
from classifier.services.training import sharded_counting

_STAGE_STARTS = {Stage.COUNTING: 0, Stage.CALIBRATING: 0.6, Stage.FITTING: 0.8}


class TrainingParams(msgspec.Struct, frozen=True):
    """What to train. Rows and lists are read when the job runs, so a retry sees any corrections."""

    name: str
    preset: str
    corpus_ids: list[int]
    list_ids: list[int]
    changes: dict[str, Any] = {}  # to the preset
    replaces: int | None = None  # the model to compare the new one with


def start_training(project: Project, *, user: User, params: TrainingParams) -> Job:
    _require_all(project, params)
    _recipes(params, project.word_lists.filter(pk__in=params.list_ids))  # Refuses an impossible one now.
    return jobs.submit(
        project,
        user=user,
        kind=TRAINING_JOB,
        title=params.name,
        size=corpora.size_of(params.corpus_ids),
        arguments=params,
    )


def retrain(stored: TrainedModel, *, user: User) -> Job:
    """The same settings, on the corpora and lists as they are now."""
    if not stored.order:
        raise InputError(gettext_noop("This model was not trained here, so it cannot be trained again."))
    params = msgspec.convert(stored.order | {"replaces": stored.pk}, TrainingParams)
    return start_training(stored.project, user=user, params=params)


def run_training(run: Run) -> None:
    project, params = run.job.project, msgspec.convert(run.job.arguments, TrainingParams)
    sources = list(project.corpora.filter(pk__in=params.corpus_ids))
    lists = list(project.word_lists.filter(pk__in=params.list_ids))
    _require_all(project, params)
    seen: list[Integers] = []
    recipes = _recipes(params, lists)

    def on_stage(stage: Stage) -> None:
        run.report(Job.Stage(stage), _STAGE_STARTS[stage])

    if sharded_counting.is_worth_it(recipes, sources):
        model = train_from_counts(
            sharded_counting.count_in_shards(run, sources, recipes[params.preset], seen), on_stage
        )
    else:
        counter = partial(run.counter, Job.Stage.COUNTING, end=_STAGE_STARTS[Stage.CALIBRATING])
        examples = fingerprinting(corpora.labelled_examples(sources, Split.TRAIN, counter), seen)
        model = presets.train_best(examples, recipes, max_classes=settings.LIMITS.classes, on_stage=on_stage)
    # A corpus that was deleted meanwhile has been read only in part.
    _require_all(project, params)
    stored = TrainedModel(
        project=project,
        author=run.job.author,
        name=params.name,
        preset=params.preset,
        order=run.job.arguments,
        corpus_names=[corpus.name for corpus in sources],
        list_names=[word_list.name for word_list in lists],
    )
    version = trained_models.Version(stored, model, distinct(seen))
    with run.finishing():
        version.save()
        activity.record(project, stored.author, gettext_noop("trained the model “%(name)s”"), name=stored)
        Job.objects.filter(pk=run.job.pk).update(model=stored, successor=_comparison(stored, params))


def _comparison(stored: TrainedModel, params: TrainingParams) -> Job | None:
    project = stored.project
    has_test_rows = corpora.labelled_sizes(project.corpora.filter(pk__in=params.corpus_ids), Split.TEST)
    if not (has_test_rows and project.trained_models.filter(pk=params.replaces or 0).exists()):
        return None
    test = reports.ReportParams(
        str(stored.pk), params.corpus_ids, Split.TEST.value, rival=str(params.replaces)
    )
    return reports.submit(project, user=stored.author, params=test)


def _recipes(params: TrainingParams, lists: Iterable[WordList]) -> dict[str, Recipe]:
    # A list's kind is also the name of its field in a recipe.
    words = {
        kind: sorted({w for each in lists if each.kind == kind for w in each.words})
        for kind in WordList.Kind.values
    }
    return presets.recipes(params.preset, params.changes | words)


def _require_all(project: Project, params: TrainingParams) -> None:
    for objects, ids in ((project.corpora, params.corpus_ids), (project.word_lists, params.list_ids)):
        if objects.filter(pk__in=ids).count() < len(ids):
            raise InputError(GONE)


TRAINING_JOB = JobKind(
    "train",
    gettext_noop("Training a model"),
    run_training,
    result=lambda job: job.successor or job.model,
    assist=sharded_counting.help_count,
)
