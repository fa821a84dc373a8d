"""The job that learns from a corpus's labels so far, fills the queue, and saves the model when asked."""

from operator import attrgetter

import msgspec
from django.contrib.auth.models import User
from django.db import transaction

from classifier.common.messages import ActivityMessage, gettext_noop
from classifier.engine.evaluation.label_issues import LabelIssue, suggestions
from classifier.engine.examples import require_two_classes
from classifier.engine.labelling.learning import Figures, Lesson, Text
from classifier.engine.scoring.model import Model
from classifier.engine.text.fingerprints import SeenTexts
from classifier.models import Card, Job, Label, Labelling, Split, TrainedModel
from classifier.services.cards.suggestions import suggest
from classifier.services.corpora import corpora, labels
from classifier.services.db.snapshots import snapshot
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.labelling import drawing, model_labels
from classifier.services.labelling.round_texts import ROUND_CHARACTERS, RoundTexts, round_texts
from classifier.services.projects import activity
from classifier.services.trained_models import trained_models
from classifier.services.training.training import TrainingParams

LEARN_EVERY = 5  # changes to the corpus
_PRESET = "few-labels"


class LearningParams(msgspec.Struct, frozen=True):
    save: bool = False


def figures_of(labelling: Labelling) -> Figures:
    return msgspec.convert(labelling.figures, Figures)


@transaction.atomic
def learn_if_due(labelling: Labelling, *, user: User, changes: int = LEARN_EVERY) -> None:
    """Start a round of learning if none is running, and the corpus has had this many changes since."""
    drawing.lock(labelling)
    labelling.corpus.refresh_from_db(fields=["revision"])
    is_due = labelling.revision is None or labelling.corpus.revision >= labelling.revision + changes
    if is_due and not LEARNING_JOB.active(labelling.jobs.all()).exists():
        if len(corpora.labelled_sizes([labelling.corpus], Split.TRAIN)) > 1:
            _submit(labelling, user, LearningParams())
        else:
            Labelling.objects.filter(pk=labelling.pk).update(figures={})


@transaction.atomic
def save_model(labelling: Labelling, *, user: User) -> Job:
    drawing.lock(labelling)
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
    size = corpora.size_of([labelling.corpus_id])
    return jobs.submit(
        labelling.project,
        user=user,
        kind=LEARNING_JOB,
        title=labelling.corpus.name,
        cost=size if params.save else min(size, ROUND_CHARACTERS),
        arguments=params,
        labelling=labelling,
    )


def run_learning(run: Run) -> None:
    labelling, params = run.job.labelling, msgspec.convert(run.job.arguments, LearningParams)
    assert labelling
    run.report(Job.Stage.READING, 0)
    with snapshot() as moment:
        (corpus,) = corpora.corpora_in(moment, labelling.project, [labelling.corpus_id])
        last_described = figures_of(labelling).last_row
        read = round_texts(moment, labelling, last_described=last_described, whole=params.save)
        label_ids = labels.ids_by_name(moment.of(Label.objects.filter(corpus=corpus.pk)))
        open_rows = model_labels.open_rows_sample(moment, corpus) if params.save or labelling.model else None
    run.report(Job.Stage.FITTING, 0.2)
    lesson = Lesson(read.texts)
    run.report(Job.Stage.MEASURING, 0.5)
    model, figures = lesson.measured(len(read.sample.population))
    figures.last_row, figures.cut_at = max(read.sample.population), read.cut_at
    figures.later_rows = len(read.order) - len(read.sample.population)
    figures.labels_needed = read.sample.labels_needed
    if open_rows:
        figures.acceptable = model_labels.acceptable(model if params.save else _saved(labelling), open_rows)
    least_sure = {place: read.texts[place].text for place in lesson.least_sure(drawing.READY)}
    issues = suggestions(model, least_sure)
    version = _version(run, model, read.texts, label_ids) if params.save else None
    with run.finishing():
        drawing.lock(labelling)
        drawing.queue_cards(labelling).filter(way=Card.Way.LEAST_SURE, was_shown=False).delete()
        drawing.draw(labelling, read.unlabelled)
        cards = _least_sure_cards(labelling, issues, read)
        if figures.beats_guessing:
            suggest(cards, issues, labels.of_classes(labelling.corpus, model.labels, label_ids))
        Card.objects.bulk_create(cards, ignore_conflicts=True)
        labelling.figures = msgspec.to_builtins(figures)
        labelling.save(update_fields=["figures"])
        if version:
            _keep(run, version, corpus.revision)


def _saved(labelling: Labelling) -> Model | None:
    """Return the model that was saved last. The queue goes on learning if that is gone or damaged."""
    return trained_models.load_if_readable(labelling.model) if labelling.model else None


def _least_sure_cards(labelling: Labelling, issues: list[LabelIssue], read: RoundTexts) -> list[Card]:
    rows = [read.rows[issue.place] for issue in issues]
    cards = drawing.new_cards(labelling, (row.pk for row in rows), Card.Way.LEAST_SURE)
    for rank, (card, row) in enumerate(zip(cards, rows, strict=True)):
        card.rank = rank
        card.row_version = row.version
    return cards


def _version(
    run: Run, model: Model, texts: list[Text], label_ids: dict[str, list[int]]
) -> trained_models.Version:
    assert run.job.labelling
    corpus, seen = run.job.labelling.corpus, SeenTexts()
    list(seen.noting((each.label, each.text) for each in texts if each.label and not each.is_test))
    stored = TrainedModel(
        project=run.job.project,
        author=run.job.author,
        name=corpus.name,
        preset=_PRESET,
        params=msgspec.to_builtins(TrainingParams(corpus.name, _PRESET, [corpus.pk], [])),
        corpus_names=[corpus.name],
        label_ids=label_ids,
        list_names=[],
        learned_titles=seen.has_titles,
        picked_rows=sum(bool(each.label) and not each.is_random and not each.is_test for each in texts),
    )
    return trained_models.Version(stored, model, seen.fingerprints())


def _keep(run: Run, version: trained_models.Version, revision: int) -> None:
    """Store the model as a new version, unless the corpus is as it was when the last one was saved."""
    labelling = run.job.labelling
    assert labelling
    labelling.refresh_from_db(fields=["model", "model_revision"])
    if not labelling.model or labelling.model_revision != revision:
        labelling.model, labelling.model_revision = version.save(), revision
        labelling.sure = labelling.figures["sure"]
        labelling.save(update_fields=["model", "model_revision", "sure"])
        activity.record(
            labelling.project, run.job.author, ActivityMessage.TRAINED_MODEL, name=labelling.model
        )
    Job.objects.filter(pk=run.job.pk).update(model=labelling.model)


LEARNING_JOB = JobKind(
    "learn",
    gettext_noop("Learning from the labels"),
    run_learning,
    attrgetter("labelling"),
    is_shown_by_result=True,
)
