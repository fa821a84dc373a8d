"""Making a review: a job ranks a corpus's rows, and stores the first of them as a queue."""

from collections.abc import Iterable, Iterator
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

import msgspec
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from classifier.common.errors import GoneError
from classifier.common.messages import ActivityMessage, gettext_noop
from classifier.engine.evaluation import label_issues
from classifier.engine.evaluation.folds import FoldConfig
from classifier.engine.evaluation.label_issues import LabelIssue
from classifier.engine.text.normalise import class_named
from classifier.engine.text.positions import titled
from classifier.engine.training import presets
from classifier.engine.training.costs import cross_validation_cost, scoring_cost
from classifier.models import ConfirmedRow, Corpus, Job, Review, ReviewItem, Row, Split
from classifier.services.corpora import corpora
from classifier.services.corpora.row_counts import Summary
from classifier.services.db.snapshots import Snapshot, snapshot
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity
from classifier.services.trained_models import candidates
from classifier.workflows import built_in

MAX_ITEMS = 10_000
NUMBER_KEYS = 9


class ReviewParams(msgspec.Struct, frozen=True):
    corpus_id: int
    kind: Review.Kind
    preset: str = label_issues.DEFAULT_PRESET  # for wrong labels
    with_test_rows: bool = False
    model: str = built_in.DEFAULT  # for unlabelled rows: a built-in model's name, or a trained one's id


class _Seen(NamedTuple):
    pk: int
    version: int
    label: str


class _Ranking(NamedTuple):
    seen: list[_Seen]
    issues: list[LabelIssue]
    found: int
    model_labels: Iterable[str] = ()


def start_review(corpus: Corpus, *, user: User, params: ReviewParams) -> Job:
    classes = len(corpora.labelled_sizes([corpus], ""))
    cost = scoring_cost(classes)
    if params.kind == Review.Kind.WRONG:
        cost = cross_validation_cost(presets.recipes(params.preset, {}).values(), classes, FoldConfig().folds)
    return jobs.submit(
        corpus.project,
        user=user,
        kind=REVIEW_JOB,
        title=corpus.name,
        cost=corpora.size_of([corpus.pk]) * cost,
        arguments=params,
    )


def run_review(run: Run) -> None:
    params = msgspec.convert(run.job.arguments, ReviewParams)
    corpus = _corpus(run, params)
    ranking = (_wrong_labels if params.kind == Review.Kind.WRONG else _unlabelled)(run, corpus, params)
    with run.finishing():
        review = _corpus(run, params).reviews.create(
            project=corpus.project,
            author=run.job.author,
            kind=params.kind,
            rows_read=len(ranking.seen),
            rows_found=ranking.found,
            keyed_labels=_keyed_labels(corpus, ranking.model_labels),
        )
        ReviewItem.objects.bulk_create(_items(review, ranking), batch_size=500)
        Job.objects.filter(pk=run.job.pk).update(review=review)


def is_confirmed(row_field: str) -> Exists:
    """A filter for rows, or for items, whose version an editor has stood by."""
    return Exists(ConfirmedRow.objects.filter(row_id=OuterRef(row_field), version=OuterRef("version")))


def _corpus(run: Run, params: ReviewParams) -> Corpus:
    if corpus := run.job.project.corpora.filter(pk=params.corpus_id).first():
        return corpus
    raise GoneError


def _texts(
    run: Run, moment: Snapshot, corpus: Corpus, rows: QuerySet[Row], seen: list[_Seen], end: float
) -> Iterator[str]:
    """Notes each row in `seen` as its text goes by."""
    count = run.counter(Job.Stage.READING, moment.of(rows).count(), end=end)
    for *row, title, text in corpora.stream(moment, corpus, rows, *_Seen._fields, "title", "text"):
        count()
        seen.append(_Seen(*row))
        yield titled(title, text)


def _wrong_labels(run: Run, corpus: Corpus, params: ReviewParams) -> _Ranking:
    rows, seen = corpus.rows.filter(corpora.labelled("")), list[_Seen]()
    rows = rows if params.with_test_rows else rows.filter(split=Split.TRAIN)
    with snapshot() as moment:
        examples = [(seen[-1].label, text) for text in _texts(run, moment, corpus, rows, seen, 0.1)]
    ranked = label_issues.wrong_labels(examples, params.preset, run.between(Job.Stage.CALIBRATING, 0.1, 0.95))
    # Confirmed rows still teach the models. They only stay out of the queue.
    confirmed = set(corpus.confirmed_rows.values_list("row_id", "version"))
    ranked = (issue for issue in ranked if seen[issue.place][:2] not in confirmed)
    first = list(islice(ranked, MAX_ITEMS))
    return _Ranking(seen, first, len(first) + sum(1 for _ in ranked))


def _unlabelled(run: Run, corpus: Corpus, params: ReviewParams) -> _Ranking:
    model, seen = candidates.model_of(corpus.project, params.model), list[_Seen]()
    rows = corpus.rows.filter(~is_confirmed("pk"), label="")
    with snapshot() as moment:
        ranked = label_issues.least_sure(model, _texts(run, moment, corpus, rows, seen, 0.9), MAX_ITEMS)
    # A corpus that says 白話 is not to gain a second class called 白话.
    own = [each.label for each in Summary(corpus).labels]
    names = {"": ""} | {label: class_named(label, own) or label for label in model.labels}
    ranked = [
        each._replace(suggestion=names[each.suggestion], runner_up=names[each.runner_up]) for each in ranked
    ]
    return _Ranking(seen, ranked, len(seen), [names[label] for label in model.labels])


def _items(review: Review, ranking: _Ranking) -> Iterator[ReviewItem]:
    for rank, issue in enumerate(ranking.issues, 1):
        row = ranking.seen[issue.place]
        yield ReviewItem(
            review=review,
            rank=rank,
            row_id=row.pk,
            version=row.version,
            label=row.label,
            suggestion=issue.suggestion,
            confidence=issue.confidence,
            given=issue.p_true,
            rival=issue.runner_up,
            clues=issue.phrases,
        )


def _keyed_labels(corpus: Corpus, model_labels: Iterable[str]) -> list[str]:
    """The corpus's commonest labels, then the model's. In a model's order, so classes keep their colours."""
    commonest = [each.label for each in sorted(Summary(corpus).labels, key=lambda each: -each.rows)]
    return sorted(list(dict.fromkeys(filter(None, [*commonest, *model_labels])))[:NUMBER_KEYS])


@transaction.atomic
def delete_review(review: Review, *, user: User) -> None:
    review.project.lock()
    activity.record(review.project, user, ActivityMessage.DELETED_REVIEW, name=review.corpus)
    review.delete()


REVIEW_JOB = JobKind(
    "review",
    gettext_noop("Finding rows to review"),
    run_review,
    attrgetter("review"),
    form_address=lambda job: reverse("new_review", args=[job.arguments["corpus_id"]]),
)
