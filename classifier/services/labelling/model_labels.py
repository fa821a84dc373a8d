"""Gives a saved model's sure suggestions to the rows that have no label, and takes them back."""

from collections import defaultdict
from operator import attrgetter
from typing import NamedTuple

import msgspec
import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from classifier.common.chunking import chunks
from classifier.common.errors import InputError
from classifier.common.label_sets import LabelSet
from classifier.common.messages import ActivityMessage, gettext_noop
from classifier.engine.labelling.drawing import lots
from classifier.engine.labelling.figures import SURE, Acceptable
from classifier.engine.labelling.suggestions import sure_labels
from classifier.engine.multi_label.model import AnyModel
from classifier.engine.text.positions import titled
from classifier.engine.training.costs import scoring_cost
from classifier.models import Corpus, Job, Labelling, Row, Split
from classifier.services.corpora import corpora, label_sets, labels, rows
from classifier.services.corpora.row_counts import RowTotals
from classifier.services.db.snapshots import Snapshot, snapshot
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.labelling import drawing
from classifier.services.labelling.methods import method_for
from classifier.services.projects import activity
from classifier.services.trained_models import candidates

# Beyond these, the rows that a threshold would label are counted in a random part.
_COUNTED_CHARACTERS, _MAX_COUNTED_ROWS = 1_000_000, 20_000
_MIN_COUNTED_ROWS = 100


class AcceptingParams(msgspec.Struct, frozen=True):
    model_id: int
    probability: float


class OpenRows(NamedTuple):
    """The rows that a model may label."""

    total: int
    texts: list[str]  # of all of them, or of a random part


class _OpenRow(NamedTuple):
    pk: int
    version: int
    text: str


def _open_rows(corpus: Corpus) -> QuerySet[Row]:
    return corpus.rows.filter(label=None, split=Split.TRAIN)


def open_rows_sample(moment: Snapshot, corpus: Corpus) -> OpenRows:
    ids = np.fromiter(moment.of(_open_rows(corpus)).values_list("pk", flat=True), np.int64)
    mean_length = max(corpora.size_of([corpus.pk]) // max(RowTotals(corpus).rows, 1), 1)
    count = min(max(_COUNTED_CHARACTERS // mean_length, _MIN_COUNTED_ROWS), _MAX_COUNTED_ROWS)
    chosen = sorted(ids[np.argsort(lots(ids, corpus.pk))[:count]].tolist())
    texts = []
    for part in rows.with_ids(moment.of(Row.objects.all()), chosen):
        texts += [titled(title, text) for title, text in part.values_list("title", "text")]
    return OpenRows(len(ids), texts)


def acceptable(model: AnyModel | None, open_rows: OpenRows) -> list[Acceptable]:
    """Count the rows that the model would label at each threshold."""
    if not model or not open_rows.texts:
        return []
    _, confidence = sure_labels(model, open_rows.texts)
    is_estimate = len(open_rows.texts) < open_rows.total
    return [
        Acceptable(least, round((confidence >= least).mean() * open_rows.total), is_estimate)
        for least in SURE
    ]


@transaction.atomic
def accept(labelling: Labelling, *, user: User, probability: float) -> Job:
    drawing.lock(labelling)
    if not labelling.model_id or not labelling.sure:
        raise InputError(method_for(labelling.corpus).too_few_to_accept)
    classes = candidates.any_model_of(labelling.project, str(labelling.model_id)).labels
    return ACCEPTING_JOB.active(labelling.jobs.all()).first() or jobs.submit(
        labelling.project,
        user=user,
        kind=ACCEPTING_JOB,
        title=labelling.corpus.name,
        cost=2 * corpora.size_of([labelling.corpus_id]) * scoring_cost(len(classes)),
        arguments=AcceptingParams(labelling.model_id, probability),
        labelling=labelling,
    )


def run_accepting(run: Run) -> None:
    params = msgspec.convert(run.job.arguments, AcceptingParams)
    assert run.job.labelling
    corpus = run.job.labelling.corpus
    candidate = candidates.trained_any(run.job.project, str(params.model_id))
    model, stored = candidate.model, candidate.stored
    assert model
    assert stored
    sure = _sure_rows(run, corpus, model, params.probability)
    name = str(stored)
    with run.finishing():
        by_class = labels.of_classes(corpus, model.labels, stored.label_ids)
        count = 0
        for (suggested, version), ids in sure.items():
            label = label_sets.interned(corpus, (by_class[each] for each in suggested))
            for unchanged in rows.with_ids(_open_rows(corpus).filter(version=version), ids):
                count += rows.set_model_label(corpus, unchanged, label.pk, model=name)
        activity.record(
            corpus.project,
            run.job.author,
            ActivityMessage.ACCEPTED_MODEL_LABELS,
            name=name,
            corpus=corpus,
            count=count,
        )


def _sure_rows(
    run: Run, corpus: Corpus, model: AnyModel, least: float
) -> dict[tuple[LabelSet, int], list[int]]:
    """Return the ids of the open rows that the model is sure of, by its labels and the row's version."""
    sure = defaultdict(list)
    count = run.counter(Job.Stage.SCORING, RowTotals(corpus).matching(label="", split=Split.TRAIN))
    with snapshot() as moment:
        fields = corpora.stream(moment, corpus, _open_rows(corpus), "pk", "version", "title", "text")
        open_rows = (_OpenRow(pk, version, titled(title, text)) for pk, version, title, text in fields)
        for part in chunks(open_rows, attrgetter("text"), characters=250_000):
            suggested, confidence = sure_labels(model, [row.text for row in part])
            for place in np.flatnonzero(confidence >= least).tolist():
                row = part[place]
                sure[suggested[place], row.version].append(row.pk)
            count(len(part))
    return sure


@transaction.atomic
def remove_all(labelling: Labelling, *, user: User) -> int:
    """Remove the model's labels. Rows that a person has labelled since keep that label."""
    corpus = labelling.corpus
    count = rows.set_label(corpus, corpus.rows.filter(split=Split.MODEL), None, labeller=None)
    activity.record(corpus.project, user, ActivityMessage.REMOVED_MODEL_LABELS, corpus=corpus, count=count)
    return count


ACCEPTING_JOB = JobKind(
    "accept",
    gettext_noop("Accepting sure suggestions"),
    run_accepting,
    attrgetter("labelling"),
    is_shown_by_result=True,
)
