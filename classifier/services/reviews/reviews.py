"""Making a review: a job ranks a corpus's rows, and stores the first of them as a queue."""

from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

import msgspec
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from classifier.common.errors import GoneError, InputError
from classifier.common.messages import ActivityMessage, CorpusMessage, gettext_noop
from classifier.engine.evaluation import label_issues
from classifier.engine.evaluation.folds import FoldConfig
from classifier.engine.evaluation.label_issues import LabelIssue
from classifier.engine.examples import Example
from classifier.engine.text.positions import titled
from classifier.engine.training import presets
from classifier.engine.training.costs import cross_validation_cost, scoring_cost
from classifier.models import Card, ConfirmedRow, Corpus, Job, Review, Row, Split
from classifier.services.cards.suggestions import suggest
from classifier.services.corpora import corpora, labels
from classifier.services.corpora.labels import LabelIds
from classifier.services.db.snapshots import Snapshot, snapshot
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity
from classifier.services.reviews.review_deck import ReviewDeck
from classifier.services.trained_models import candidates
from classifier.workflows import built_in

MAX_CARDS = 10_000


class ReviewParams(msgspec.Struct, frozen=True):
    corpus_id: int
    kind: Review.Kind
    preset: str = label_issues.DEFAULT_PRESET  # for wrong labels
    with_test_rows: bool = False
    model: str = built_in.DEFAULT  # for unlabelled rows: a built-in model's name, or a trained one's id


class _ReadRow(NamedTuple):
    pk: int
    version: int
    label_id: int | None


class _Ranking(NamedTuple):
    rows: list[_ReadRow]  # all that were read
    issues: list[LabelIssue]  # the first of those that were found
    found: int
    classes: Sequence[str]  # that the issues name
    label_ids: LabelIds


def require_reviewable(corpus: Corpus) -> None:
    if corpus.is_multi_label:
        raise InputError(CorpusMessage.NO_MULTI_LABEL_REVIEWS)


def start_review(corpus: Corpus, *, user: User, params: ReviewParams) -> Job:
    require_reviewable(corpus)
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
    rank = _wrong_labels if params.kind == Review.Kind.WRONG else _unlabelled
    ranking = rank(run, _corpus(run, params), params)
    with run.finishing():
        corpus = _corpus(run, params)
        review = corpus.reviews.create(
            project=corpus.project,
            author=run.job.author,
            kind=params.kind,
            rows_read=len(ranking.rows),
            rows_found=ranking.found,
        )
        Card.objects.bulk_create(_cards(review, ranking), batch_size=500)
        ReviewDeck(review).keep_keys()
        Job.objects.filter(pk=run.job.pk).update(review=review)


def _corpus(run: Run, params: ReviewParams) -> Corpus:
    if corpus := run.job.project.corpora.filter(pk=params.corpus_id).first():
        require_reviewable(corpus)
        return corpus
    raise GoneError


def _examples(
    run: Run, moment: Snapshot, corpus: Corpus, rows: QuerySet[Row], read: list[_ReadRow], end: float
) -> Iterator[Example]:
    """Yield the rows as examples, and add each to `read` as it goes by."""
    count = run.counter(Job.Stage.READING, moment.of(rows).count(), end=end)
    fields = corpora.stream(moment, corpus, rows, "pk", "version", "label_id", "label", "title", "text")
    for pk, version, label_id, label, title, text in fields:
        count()
        read.append(_ReadRow(pk, version, label_id))
        yield label, titled(title, text)


def _wrong_labels(run: Run, corpus: Corpus, params: ReviewParams) -> _Ranking:
    rows = corpus.rows.filter(corpora.labelled("" if params.with_test_rows else Split.TRAIN))
    read: list[_ReadRow] = []
    with snapshot() as moment:
        examples = list(_examples(run, moment, corpus, rows, read, 0.1))
        label_ids = labels.ids_by_name(moment.of(corpus.labels.all()))
    ranked = label_issues.wrong_labels(examples, params.preset, run.between(Job.Stage.CALIBRATING, 0.1, 0.95))
    # Confirmed rows still teach the models. They only stay out of the queue.
    confirmed = set(corpus.confirmed_rows.values_list("row_id", "version"))
    ranked = (issue for issue in ranked if (read[issue.place].pk, read[issue.place].version) not in confirmed)
    first = list(islice(ranked, MAX_CARDS))
    return _Ranking(read, first, len(first) + sum(1 for _ in ranked), list(label_ids), label_ids)


def _unlabelled(run: Run, corpus: Corpus, params: ReviewParams) -> _Ranking:
    candidate = candidates.trained(corpus.project, params.model)
    assert candidate.model
    confirmed = ConfirmedRow.objects.filter(row_id=OuterRef("pk"), version=OuterRef("version"))
    rows = corpus.rows.filter(~Exists(confirmed), label=None)
    read: list[_ReadRow] = []
    with snapshot() as moment:
        texts = (text for _, text in _examples(run, moment, corpus, rows, read, 0.9))
        ranked = label_issues.least_sure(candidate.model, texts, MAX_CARDS)
    label_ids = candidate.stored.label_ids if candidate.stored else {}
    return _Ranking(read, ranked, len(read), candidate.model.labels, label_ids)


def _cards(review: Review, ranking: _Ranking) -> list[Card]:
    by_class = labels.of_classes(review.corpus, ranking.classes, ranking.label_ids)
    merged = labels.merged_ids(review.corpus)
    cards = []
    for rank, issue in enumerate(ranking.issues, 1):
        row = ranking.rows[issue.place]
        label_id = merged.get(row.label_id, row.label_id)
        cards.append(
            Card(
                kind=Card.Kind.REVIEW,
                review=review,
                rank=rank,
                row_id=row.pk,
                row_version=row.version,
                label_id=label_id,
            )
        )
    suggest(cards, ranking.issues, by_class)
    return cards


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
