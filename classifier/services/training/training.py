"""Trains a project's models, as jobs."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import msgspec
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.urls import reverse

from classifier.common.errors import InputError
from classifier.common.messages import ActivityMessage, ModelMessage, TrainingMessage, gettext_noop
from classifier.engine.multi_label.model import AnyModel
from classifier.engine.multi_label.recipe import PRESET as MULTI_LABEL_PRESET
from classifier.engine.training import presets
from classifier.engine.training.seen_texts import SeenTexts
from classifier.models import Corpus, Job, Label, Project, Split, TrainedModel
from classifier.services.corpora import corpora
from classifier.services.corpora.labels import ids_by_name
from classifier.services.db.snapshots import snapshot
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity
from classifier.services.reports import reports
from classifier.services.trained_models import trained_models
from classifier.services.training import list_copies, multi_label, sharded_counting, single_label
from classifier.services.training.list_copies import ListCopy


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
    sources = list(project.corpora.filter(pk__in=params.corpus_ids))
    params = _suited_to(sources, params)
    lists = list_copies.copies_of(project.word_lists.all(), params.list_ids)
    changes = _changes(params, lists, Label.objects.filter(corpus__in=sources))
    if params.preset == MULTI_LABEL_PRESET:
        cost = multi_label.checked_cost(sources, changes)
    else:
        cost = single_label.checked_cost(sources, presets.recipes(params.preset, changes))
    return jobs.submit(
        project,
        user=user,
        kind=TRAINING_JOB,
        title=params.name,
        cost=corpora.size_of(params.corpus_ids) * cost,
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
        params = _suited_to(sources, params)
        labels = database.of(Label.objects.filter(corpus__in=params.corpus_ids))
        changes = _changes(params, lists, labels)
        picked_count = corpora.picked_count(database, sources, Split.TRAIN)
        label_ids = ids_by_name(labels)
        model: AnyModel
        if params.preset == MULTI_LABEL_PRESET:
            model = multi_label.train(run, database, sources, changes, seen, on_read=reading.close)
        else:
            recipes = presets.recipes(params.preset, changes)
            model = single_label.train(run, database, sources, recipes, seen, on_read=reading.close)
    stored = TrainedModel(
        project=project,
        author=run.job.author,
        name=params.name,
        preset=params.preset,
        params=run.job.arguments | {"preset": params.preset},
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


def _are_multi_label(sources: Sequence[Corpus]) -> bool:
    """Say whether the corpora are multi-label, or raise InputError if only some are."""
    multi = [corpus.name for corpus in sources if corpus.is_multi_label]
    single = [corpus.name for corpus in sources if not corpus.is_multi_label]
    if multi and single:
        raise InputError(TrainingMessage.MIXED_KINDS, multi_label=multi[0], single_label=single[0])
    return bool(multi)


def _suited_to(sources: Sequence[Corpus], params: TrainingParams) -> TrainingParams:
    """Return the parameters with a preset for these corpora, whose kind may have changed since last time."""
    if _are_multi_label(sources):
        return msgspec.structs.replace(params, preset=MULTI_LABEL_PRESET)
    if params.preset == MULTI_LABEL_PRESET:
        return msgspec.structs.replace(params, preset=presets.DEFAULT)
    return params


def _changes(params: TrainingParams, lists: list[ListCopy], labels: QuerySet[Label]) -> dict[str, Any]:
    """Return the changes to the preset, with the lists' words. Seed words follow their labels' new names."""
    return params.changes | list_copies.words_by_kind(lists + params.deleted_lists, labels)


def _start_comparison(stored: TrainedModel, params: TrainingParams) -> Job | None:
    """Queue a report that sets the new model against the one it replaces, if there are test rows."""
    project = stored.project
    of_its_kind = project.trained_models.filter(is_multi_label=stored.is_multi_label)
    if params.replaces is None or not of_its_kind.filter(pk=params.replaces).exists():
        return None
    if not corpora.labelled_count(project.corpora.filter(pk__in=params.corpus_ids), Split.TEST):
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
