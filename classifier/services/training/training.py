"""Trains a project's models, as jobs."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

import msgspec
from django.conf import settings
from django.contrib.auth.models import User
from django.urls import reverse

from classifier.common.errors import InputError
from classifier.common.messages import ActivityMessage, ModelMessage, gettext_noop
from classifier.engine.examples import Example, require_two_classes
from classifier.engine.progress import within
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.text.fingerprints import SeenTexts
from classifier.engine.training import presets
from classifier.engine.training.costs import training_cost
from classifier.engine.training.fitting import Stage, train_from_counts
from classifier.models import Corpus, Job, Label, Project, Split, TrainedModel
from classifier.services.corpora import corpora
from classifier.services.corpora.labels import ids_by_name
from classifier.services.db.snapshots import Snapshot, snapshot
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity
from classifier.services.reports import reports
from classifier.services.trained_models import trained_models
from classifier.services.training import list_copies, sharded_counting
from classifier.services.training.list_copies import ListCopy
from classifier.services.training.sharded_counting import COUNTED_AT

# The share of the progress bar that is full once the model is fitted.
_FITTED_AT = 0.95


class TrainingParams(msgspec.Struct, frozen=True):
    """What to train. Rows and lists are read when the job runs, so a retry sees any corrections."""

    name: str
    preset: str
    corpus_ids: list[int]
    list_ids: list[int]
    changes: dict[str, Any] = {}  # to the preset
    replaces: int | None = None  # the model to compare the new one with
    deleted_lists: list[ListCopy] = []  # that model's own copies


def start_training(project: Project, *, user: User, params: TrainingParams) -> Job:
    """Queue a training. What the job would refuse later is refused now."""
    corpora.require_corpora(project, params.corpus_ids)
    recipes = _recipes(params, list_copies.copies_of(project.word_lists.all(), params.list_ids))
    labels = list(corpora.labelled_sizes(project.corpora.filter(pk__in=params.corpus_ids), Split.TRAIN))
    require_two_classes(labels)
    for recipe in recipes.values():
        recipe.check_labels(labels)
    return jobs.submit(
        project,
        user=user,
        kind=TRAINING_JOB,
        title=params.name,
        cost=corpora.size_of(params.corpus_ids) * training_cost(recipes.values(), len(labels)),
        arguments=params,
    )


def retrain(stored: TrainedModel, *, user: User) -> Job:
    """Queue a training with the model's settings, on its corpora and lists as they are now."""
    if not stored.params:
        raise InputError(ModelMessage.NOT_TRAINED_HERE)
    params = msgspec.convert(stored.params, TrainingParams)
    remaining_lists = stored.project.word_lists.filter(pk__in=params.list_ids)
    params = msgspec.structs.replace(
        params,
        replaces=stored.pk,
        list_ids=list(remaining_lists.values_list("pk", flat=True)),
        deleted_lists=params.deleted_lists + list_copies.deleted_lists(stored, params.list_ids),
    )
    return start_training(stored.project, user=user, params=params)


def latest_models_of(corpus: Corpus) -> list[TrainedModel]:
    """Return the newest version of each model that learned from the corpus, newest first."""
    latest: dict[str, TrainedModel] = {}
    for stored in corpus.project.trained_models.all():
        if stored.params and corpus.pk in stored.params["corpus_ids"]:
            latest.setdefault(stored.name, stored)
    return list(latest.values())


def run_training(run: Run) -> None:
    project = run.job.project
    params = msgspec.convert(run.job.arguments, TrainingParams)
    seen = SeenTexts()
    with ExitStack() as reading:
        database = reading.enter_context(snapshot())
        sources = corpora.corpora_in(database, project, params.corpus_ids)
        lists = list_copies.copies_of(database.of(project.word_lists.all()), params.list_ids)
        recipes = _recipes(params, lists)
        picked_count = corpora.picked_count(database, sources, Split.TRAIN)
        label_ids = ids_by_name(database.of(Label.objects.filter(corpus__in=params.corpus_ids)))
        model = _train(run, database, sources, recipes, seen, on_read=reading.close)
    stored = TrainedModel(
        project=project,
        author=run.job.author,
        name=params.name,
        preset=params.preset,
        params=run.job.arguments,
        corpus_names=[corpus.name for corpus in sources],
        label_ids=label_ids,
        list_names=[copy.name for copy in lists + params.deleted_lists],
        list_copies=list_copies.as_file(lists),
        learned_titles=seen.has_titles,
        picked_rows=picked_count,
    )
    version = trained_models.Version(stored, model, seen.fingerprints())
    with run.finishing():
        corpora.require_corpora(project, params.corpus_ids)  # Whoever deleted one wants no new model of it.
        version.save()
        activity.record(project, stored.author, ActivityMessage.TRAINED_MODEL, name=stored)
        Job.objects.filter(pk=run.job.pk).update(model=stored, successor=_start_comparison(stored, params))


def _train(
    run: Run,
    database: Snapshot,
    sources: list[Corpus],
    recipes: dict[str, Recipe],
    seen: SeenTexts,
    *,
    on_read: Callable[[], None],
) -> Model:
    """Return the trained model, and note its training texts in `seen`.

    `on_read` ends the snapshot before the long fit, since SQLite's log grows while one is open.
    """

    def on_stage(stage: Stage) -> None:
        run.enter(Job.Stage(stage))

    on_progress = within(run.advance, COUNTED_AT, _FITTED_AT)

    if sharded_counting.is_worth_it(recipes, sources):
        (recipe,) = recipes.values()
        counts = sharded_counting.count_in_shards(run, database, sources, recipe, seen)
        on_read()
        return train_from_counts(counts, on_stage, on_progress)

    def examples() -> Iterator[Example]:
        counter = partial(run.counter, Job.Stage.COUNTING, end=COUNTED_AT)
        yield from seen.noting(corpora.labelled_examples(database, sources, Split.TRAIN, counter))
        if presets.reads_unlabelled(recipes):
            yield from corpora.unlabelled_examples(database, sources)
        on_read()

    return presets.train_best(
        examples(),
        recipes,
        picked=corpora.picked_texts(database, sources),
        max_classes=settings.LIMITS.classes,
        on_stage=on_stage,
        on_progress=on_progress,
    )


def _recipes(params: TrainingParams, lists: list[ListCopy]) -> dict[str, Recipe]:
    words = list_copies.words_by_kind(lists + params.deleted_lists)
    return presets.recipes(params.preset, params.changes | words)


def _start_comparison(stored: TrainedModel, params: TrainingParams) -> Job | None:
    """Queue a report that sets the new model against the one it replaces, if there are test rows."""
    project = stored.project
    if params.replaces is None or not project.trained_models.filter(pk=params.replaces).exists():
        return None
    if not corpora.labelled_sizes(project.corpora.filter(pk__in=params.corpus_ids), Split.TEST):
        return None
    comparison = reports.ReportParams(
        subject=str(stored.pk),
        corpus_ids=params.corpus_ids,
        split=Split.TEST.value,
        rival=str(params.replaces),
    )
    return reports.submit(project, user=stored.author, params=comparison)


TRAINING_JOB = JobKind(
    "train",
    gettext_noop("Training a model"),
    run_training,
    result=lambda job: job.successor or job.model,
    form_address=lambda job: f"{reverse('train', args=[job.project_id])}?job={job.pk}",
    assist=sharded_counting.help_count,
)
