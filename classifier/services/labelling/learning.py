"""The job that learns from a corpus's labels so far, fills the queue, and saves the model when asked."""

from operator import attrgetter

import msgspec
from django.contrib.auth.models import User
from django.db import transaction

from classifier.common.errors import InputError
from classifier.common.label_sets import label_set
from classifier.common.messages import ActivityMessage, LabellingMessage, gettext_noop
from classifier.engine.labelling.figures import AnyFigures
from classifier.engine.labelling.seed_words import proposals
from classifier.engine.labelling.suggestions import Suggestion, suggestions
from classifier.engine.labelling.texts import Text
from classifier.engine.multi_label.model import AnyModel
from classifier.engine.training.seen_texts import SeenTexts
from classifier.models import Card, Job, Label, Labelling, Row, Split, TrainedModel
from classifier.services.corpora import corpora, label_sets, labels
from classifier.services.db.snapshots import snapshot
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.labelling import drawing, model_labels, seed_words
from classifier.services.labelling.methods import method_for
from classifier.services.labelling.round_texts import ROUND_CHARACTERS, round_texts
from classifier.services.projects import activity
from classifier.services.trained_models import trained_models
from classifier.services.training import list_copies
from classifier.services.training.training import TrainingParams

LEARN_EVERY = 5  # changes to the corpus


class LearningParams(msgspec.Struct, frozen=True):
    save: bool = False


def figures_of(labelling: Labelling) -> AnyFigures:
    return msgspec.convert(labelling.figures, method_for(labelling.corpus).figures_type)


def _require_enough(labelling: Labelling) -> None:
    """Refuse to learn if there is no training row, or if too few labels have rows or seed words."""
    corpus = labelling.corpus
    seeded = {label for label, _ in seed_words.seed_words_of(labelling)}
    method_for(corpus).require_enough(sorted(seeded.union(label_sets.sizes([corpus], Split.TRAIN))))
    if not corpus.row_counts.exclude(split=Split.TEST).exists():
        raise InputError(LabellingMessage.NO_ROWS_TO_LEARN_FROM)


@transaction.atomic
def learn_if_due(labelling: Labelling, *, user: User, changes: int = LEARN_EVERY) -> None:
    """Start a round of learning if none is running, and the corpus has had this many changes since."""
    drawing.lock(labelling)
    labelling.corpus.refresh_from_db(fields=["revision"])
    is_due = labelling.revision is None or labelling.corpus.revision >= labelling.revision + changes
    if not is_due or LEARNING_JOB.active(labelling.jobs.all()).exists():
        return
    try:
        _require_enough(labelling)
    except InputError:
        Labelling.objects.filter(pk=labelling.pk).update(figures={})
    else:
        _submit(labelling, user, LearningParams())


@transaction.atomic
def save_model(labelling: Labelling, *, user: User) -> Job:
    drawing.lock(labelling)
    _require_enough(labelling)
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
    seeds = seed_words.seeds_of(labelling)
    lesson = method_for(corpus).lesson(read.texts, seeds.pairs)
    run.report(Job.Stage.MEASURING, 0.5)
    model, figures = lesson.measured(len(read.sample.population))
    figures.last_row, figures.cut_at = max(read.sample.population), read.cut_at
    figures.later_rows = len(read.order) - len(read.sample.population)
    figures.labels_needed = read.sample.labels_needed
    if open_rows:
        figures.acceptable = model_labels.acceptable(model if params.save else _saved(labelling), open_rows)
    least_sure = lesson.least_sure(drawing.READY)
    suggested = suggestions(model, [read.texts[place].text for place in least_sure])
    proposed = proposals(model, [each.text for each in read.texts if not each.is_test])
    version = _version(run, model, read.texts, label_ids, seeds) if params.save else None
    with run.finishing():
        drawing.lock(labelling)
        drawing.queue_cards(labelling).filter(way=Card.Way.LEAST_SURE, was_shown=False).delete()
        drawing.draw(labelling, read.unlabelled)
        cards = _least_sure_cards(labelling, [read.rows[place] for place in least_sure])
        if figures.beats_guessing:
            _suggest(
                labelling, cards, suggested, labels.of_classes(labelling.corpus, model.labels, label_ids)
            )
        Card.objects.bulk_create(cards, ignore_conflicts=True)
        labelling.figures = msgspec.to_builtins(figures) | {seed_words.PROPOSALS: proposed}
        labelling.save(update_fields=["figures"])
        if version:
            _keep(run, version, corpus.revision, seeds)


def _saved(labelling: Labelling) -> AnyModel | None:
    """Return the model that was saved last. The queue goes on learning if that is gone or damaged."""
    return trained_models.load_if_readable(labelling.model) if labelling.model else None


def _least_sure_cards(labelling: Labelling, rows: list[Row]) -> list[Card]:
    cards = drawing.new_cards(labelling, (row.pk for row in rows), Card.Way.LEAST_SURE)
    for rank, (card, row) in enumerate(zip(cards, rows, strict=True)):
        card.rank = rank
        card.row_version = row.version
    return cards


def _suggest(
    labelling: Labelling, cards: list[Card], suggested: list[Suggestion | None], by_class: dict[str, Label]
) -> None:
    """Put on each card what the model made of its row."""
    present = {
        each.labels: label_set(by_class[name].name for name in each.labels) for each in suggested if each
    }
    set_ids = label_sets.ids_of_named(labelling.corpus, present.values())
    for card, suggestion in zip(cards, suggested, strict=True):
        if suggestion:
            card.suggestion_id = set_ids[present[suggestion.labels]]
            card.confidence = suggestion.confidence
            card.runner_up = by_class[suggestion.runner_up]
            card.label_probability = suggestion.closest_probability
            card.phrases = suggestion.phrases


def _version(
    run: Run, model: AnyModel, texts: list[Text], label_ids: labels.LabelIds, seeds: seed_words.Seeds
) -> trained_models.Version:
    assert run.job.labelling
    corpus = run.job.labelling.corpus
    preset = method_for(corpus).preset
    taught = [each for each in texts if each.labels is not None and not each.is_test]
    seen = SeenTexts()
    list(seen.noting((each.labels, each.text) for each in taught))
    params = TrainingParams(corpus.name, preset, [corpus.pk], [copy.id for copy in seeds.lists])
    stored = TrainedModel(
        project=run.job.project,
        author=run.job.author,
        name=corpus.name,
        preset=preset,
        params=msgspec.to_builtins(params),
        corpus_names=[corpus.name],
        label_ids=label_ids,
        list_names=[copy.name for copy in seeds.lists],
        list_copies=list_copies.as_file(seeds.lists),
        learned_titles=seen.has_titles,
        picked_rows=sum(not each.is_random for each in taught),
    )
    return trained_models.Version(stored, model, seen.fingerprints())


def _keep(run: Run, version: trained_models.Version, revision: int, seeds: seed_words.Seeds) -> None:
    """Store the model as a new version, unless the corpus is as it was when the last one was saved."""
    labelling = run.job.labelling
    assert labelling
    labelling.refresh_from_db(fields=["model", "model_revision", "seed_words"])
    if not labelling.model or labelling.model_revision != revision:
        labelling.model = version.save()
        # If the seed words changed while it learned, the next save must make a version too.
        is_current = seed_words.seed_words_of(labelling) == seeds.pairs
        labelling.model_revision = revision if is_current else None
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
