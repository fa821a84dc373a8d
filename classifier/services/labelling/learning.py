"""The job that learns from a corpus's labels so far, fills the queue, and saves the model when asked."""

from operator import attrgetter

import msgspec
import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Min

from classifier.engine.arrays import Integers
from classifier.engine.evaluation.label_issues import suggestions
from classifier.engine.examples import require_two_classes
from classifier.engine.labelling.drawing import lots
from classifier.engine.labelling.learning import Figures, Lesson, Text
from classifier.engine.scoring.model import Model
from classifier.engine.text.fingerprints import SeenTexts
from classifier.engine.text.positions import titled
from classifier.engine.training.semi_supervised import MAX_UNLABELLED_CHARACTERS, MAX_UNLABELLED_ROWS
from classifier.errors import InputError, gettext_noop
from classifier.models import Job, Labelling, QueueItem, Row, Split, TrainedModel
from classifier.services.corpora import corpora, rows
from classifier.services.corpora.row_counts import Summary
from classifier.services.db.snapshots import Snapshot, snapshot
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.labelling import queue
from classifier.services.projects import activity
from classifier.services.trained_models import trained_models
from classifier.services.training.training import TrainingParams

LEARN_EVERY = 5  # changes to the corpus
MAX_LABELS = 20_000
_PRESET = "few-labels"
_TOO_MANY = gettext_noop(
    "The queue learns from at most %(limit)s labels, and now draws its rows at random. "
    "Train a model with the Automatic preset."
)


class LearningParams(msgspec.Struct, frozen=True):
    save: bool = False


def figures_of(labelling: Labelling) -> Figures:
    return msgspec.convert(labelling.figures, Figures)


@transaction.atomic
def learn_if_due(labelling: Labelling, *, user: User, changes: int = LEARN_EVERY) -> None:
    queue.lock(labelling)
    labelling.corpus.refresh_from_db(fields=["revision"])
    is_due = labelling.revision is None or labelling.corpus.revision >= labelling.revision + changes
    if is_due and not LEARNING_JOB.active(labelling.jobs.all()).exists():
        if len(corpora.labelled_sizes([labelling.corpus], Split.TRAIN)) > 1:
            _submit(labelling, user, LearningParams())
        else:
            Labelling.objects.filter(pk=labelling.pk).update(figures={})


@transaction.atomic
def save_model(labelling: Labelling, *, user: User) -> Job:
    queue.lock(labelling)
    require_two_classes(list(corpora.labelled_sizes([labelling.corpus], Split.TRAIN)))
    active = LEARNING_JOB.active(labelling.jobs.all())
    if saving := active.filter(arguments__save=True).first():
        return saving
    jobs.cancel_all(active)
    return _submit(labelling, user, LearningParams(save=True))


def _submit(labelling: Labelling, user: User, params: LearningParams) -> Job:
    labelling.corpus.refresh_from_db(fields=["revision"])
    labelling.revision = labelling.corpus.revision
    labelling.save(update_fields=["revision"])
    ended = labelling.jobs.filter(kind=LEARNING_JOB.name, model=None).exclude(status__in=Job.ACTIVE)
    ended.delete()  # They would bury every other job in the list.
    return jobs.submit(
        labelling.project,
        user=user,
        kind=LEARNING_JOB,
        title=labelling.corpus.name,
        cost=min(corpora.size_of([labelling.corpus_id]), MAX_UNLABELLED_CHARACTERS),
        arguments=params,
        labelling=labelling,
    )


def run_learning(run: Run) -> None:
    labelling, params = run.job.labelling, msgspec.convert(run.job.arguments, LearningParams)
    assert labelling
    run.report(Job.Stage.READING, 0)
    with snapshot() as moment:
        (corpus,) = corpora.corpora_in(moment, labelling.project, [labelling.corpus_id])
        every = np.fromiter(moment.of(corpus.rows).values_list("pk", flat=True), np.int64)
        unlabelled = queue.unlabelled_ids(moment.of(corpus.rows))
        found, texts = _texts(moment, labelling, every, unlabelled)
    run.report(Job.Stage.FITTING, 0.2)
    lesson = Lesson(texts)
    run.report(Job.Stage.MEASURING, 0.5)
    model, figures = lesson.measured(len(every))
    issues = suggestions(model, {place: texts[place].text for place in lesson.least_sure(queue.READY)})
    items = queue.new_items(labelling, (found[each.place].pk for each in issues), QueueItem.Way.LEAST_SURE)
    for rank, (item, issue) in enumerate(zip(items, issues, strict=True)):
        item.rank, item.version = rank, found[issue.place].version
        item.suggestion = issue if figures.beats_guessing and issue.suggestion else None
    version = _version(run, model, texts) if params.save else None
    with run.finishing():
        queue.lock(labelling)
        labelling.items.filter(way=QueueItem.Way.LEAST_SURE, touched=None).delete()
        queue.draw(labelling, unlabelled)
        QueueItem.objects.bulk_create(items, ignore_conflicts=True)
        labelling.figures = msgspec.to_builtins(figures)
        labelling.save(update_fields=["figures"])
        if version:
            _keep(run, version, corpus.revision)


def _texts(
    moment: Snapshot, labelling: Labelling, every: Integers, unlabelled: Integers
) -> tuple[list[Row], list[Text]]:
    """Every labelled row, and a random part of the corpus that is as large as EM gains from."""
    corpus, labelled = labelling.corpus, np.setdiff1d(every, unlabelled, assume_unique=True)
    if len(labelled) > MAX_LABELS:
        raise InputError(_TOO_MANY, limit=f"{MAX_LABELS:,}")
    fitting = MAX_UNLABELLED_CHARACTERS * Summary(corpus).rows // max(corpora.size_of([corpus.pk]), 1)
    order = every[np.argsort(lots(every, labelling.seed))].tolist()
    items, is_labelled = moment.of(labelling.items.all()), set(labelled.tolist())
    # The random sample ends at the first row that nobody has been shown. A skipped row is left out of it.
    shown = is_labelled | set(items.exclude(touched=None).values_list("row_id", flat=True))
    end = next((place for place, pk in enumerate(order) if pk not in shown), len(order))
    sample, drawn = (
        is_labelled.intersection(order[:end]),
        set(order[: max(min(fitting, MAX_UNLABELLED_ROWS), end)]),
    )
    # The next random rows are kept from the model's choice, so that they come without a suggestion.
    closed = shown.union(order[end : end + min(2 * queue.READY, len(unlabelled) // 3)])
    steps = dict(items.filter(given__gt=0).values_list("row_id").annotate(Min("answers__pk")))
    parts = rows.with_ids(moment.of(Row.objects.all()), sorted(drawn | is_labelled))
    places = {pk: place for place, pk in enumerate(order) if pk in drawn or pk in is_labelled}
    found = sorted(
        (row for part in parts for row in part), key=lambda row: (steps.get(row.pk, 0), places[row.pk])
    )
    return found, [
        Text(
            titled(row.title, row.text),
            row.label if row.pk in is_labelled else "",
            is_test=row.split == Split.TEST,
            is_drawn=row.pk in drawn,
            is_random=row.pk in sample,
            is_open=row.pk not in closed,
            columns=row.columns | ({"source": row.source} if row.source else {}),
        )
        for row in found
    ]


def _version(run: Run, model: Model, texts: list[Text]) -> trained_models.Version:
    assert run.job.labelling
    corpus, seen = run.job.labelling.corpus, SeenTexts()
    list(seen.noting((each.label, each.text) for each in texts if each.label and not each.is_test))
    stored = TrainedModel(
        project=run.job.project,
        author=run.job.author,
        name=corpus.name,
        preset=_PRESET,
        order=msgspec.to_builtins(TrainingParams(corpus.name, _PRESET, [corpus.pk], [])),
        corpus_names=[corpus.name],
        list_names=[],
        learned_titles=seen.has_titles,
    )
    return trained_models.Version(stored, model, seen.fingerprints())


def _keep(run: Run, version: trained_models.Version, revision: int) -> None:
    """Saving again with no new label makes no new version."""
    labelling = run.job.labelling
    assert labelling
    labelling.refresh_from_db(fields=["model", "model_revision"])
    if not labelling.model or labelling.model_revision != revision:
        labelling.model, labelling.model_revision = version.save(), revision
        labelling.sure = labelling.figures["sure"]
        labelling.save(update_fields=["model", "model_revision", "sure"])
        what = gettext_noop("trained the model “%(name)s”")
        activity.record(labelling.project, run.job.author, what, name=labelling.model)
    Job.objects.filter(pk=run.job.pk).update(model=labelling.model)


LEARNING_JOB = JobKind(
    "learn",
    gettext_noop("Learning from the labels"),
    run_learning,
    attrgetter("labelling"),
    is_shown_by_result=True,
)
