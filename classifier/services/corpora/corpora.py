from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet, Sum

from classifier.common.checkpoints import checkpoint
from classifier.common.errors import GoneError, InputError
from classifier.common.messages import ActivityMessage, CorpusMessage
from classifier.engine.examples import Example
from classifier.engine.text.positions import titled
from classifier.models import Corpus, Job, Project, Row, RowCount, Split
from classifier.services.corpora.interning import names_by_id
from classifier.services.corpora.labels import LABEL_NAME
from classifier.services.db.snapshots import Snapshot
from classifier.services.jobs import jobs
from classifier.services.projects import activity

UNLABELLED = Q(label=None) | Q(split=Split.MODEL)  # by a person
_PAGE_ROWS = 5_000
_PAGE_CHARACTERS = 2**25


@transaction.atomic
def create_corpus(project: Project, *, user: User | None, name: str, is_multi_label: bool = False) -> Corpus:
    activity.record(project, user, ActivityMessage.CREATED_CORPUS, name=name)
    return project.corpora.create(name=name, is_multi_label=is_multi_label)


@transaction.atomic
def rename_corpus(corpus: Corpus, *, user: User, name: str) -> None:
    corpus.project.lock()
    activity.record(corpus.project, user, ActivityMessage.RENAMED_CORPUS, old=corpus.name, name=name)
    Corpus.objects.filter(pk=corpus.pk).update(name=name)


@transaction.atomic
def delete_corpus(corpus: Corpus, *, user: User) -> None:
    corpus.project.lock()
    jobs.cancel_all(
        Job.objects.filter(Q(corpus_import__in=corpus.imports.all()) | Q(labelling__corpus=corpus))
    )
    activity.record(corpus.project, user, ActivityMessage.DELETED_CORPUS, name=corpus.name)
    corpus.delete()


def corpora_in(moment: Snapshot, project: Project, ids: Collection[int]) -> list[Corpus]:
    """Return the corpora, each with the name and the revision that it has in the snapshot."""
    stored = moment.of(project.corpora.filter(pk__in=ids)).values("pk", "name", "revision", "is_multi_label")
    if len(stored) < len(set(ids)):
        raise GoneError
    return [Corpus(project=project, **values) for values in stored]


def require_corpora(project: Project, ids: Collection[int]) -> None:
    if project.corpora.filter(pk__in=ids).count() < len(set(ids)):
        raise GoneError


def require_single_label(sources: Iterable[Corpus]) -> None:
    for corpus in sources:
        if corpus.is_multi_label:
            raise InputError(CorpusMessage.NEEDS_SINGLE_LABEL_CORPUS, corpus=corpus.name)


def stream(
    moment: Snapshot, corpus: Corpus, rows: QuerySet[Row], *fields: str, first: int = 0
) -> Iterator[tuple[Any, ...]]:
    """Yield these fields of the rows, in order from the id `first`. The field "label" is the name, or "".

    The field "labels" is the label set, or None. Rows are fetched a page at a time. The longer they may be,
    the smaller the page.
    """
    if "label" in fields:
        require_single_label([corpus])
    if "labels" not in fields:
        yield from _stream(moment, corpus, rows, fields, first)
        return
    place = fields.index("labels")
    names = names_by_id(moment.of(corpus.labels.all()))
    for row in _stream(moment, corpus, rows, (*fields[:place], "label_id", *fields[place + 1 :]), first):
        yield *row[:place], names.get(row[place]), *row[place + 1 :]


def _stream(
    moment: Snapshot, corpus: Corpus, rows: QuerySet[Row], fields: Sequence[str], first: int
) -> Iterator[tuple[Any, ...]]:
    bands = moment.of(RowCount.objects.filter(corpus=corpus)).values_list("length_band", flat=True)
    longest = 2 ** max(bands, default=0)
    size = min(max(_PAGE_CHARACTERS // longest, 1), _PAGE_ROWS)
    columns = [LABEL_NAME if field == "label" else field for field in fields]
    ordered = moment.of(rows).order_by("pk").values_list("pk", *columns)
    last_id = first - 1
    while page := list(ordered.filter(pk__gt=last_id)[:size]):
        last_id = page[-1][0]
        checkpoint()
        for row in page:
            yield row[1:]


def labelled_sizes(sources: Iterable[Corpus], split: str) -> Counter[str]:
    """Return how many rows have a person's label, by its name, in one split or in both if it is empty."""
    counts = RowCount.objects.filter(labelled(split), corpus__in=sources)
    return Counter(dict(counts.values_list("label__name").annotate(Sum("rows")).order_by("label__name")))


def labelled_count(sources: Iterable[Corpus], split: str) -> int:
    """Return how many rows have a person's label or label set, in one split or in both if it is empty."""
    counts = RowCount.objects.filter(labelled(split), corpus__in=sources)
    return int(counts.aggregate(total=Sum("rows", default=0))["total"])


def size_of(corpus_ids: Iterable[int]) -> int:
    """Return how many characters the corpora have, to within a factor of about 1.5."""
    bands = RowCount.objects.filter(corpus__in=corpus_ids).values_list("length_band").annotate(Sum("rows"))
    return sum(rows * 2**band * 3 // 4 for band, rows in bands)


def labelled_rows(
    moment: Snapshot,
    sources: Sequence[Corpus],
    split: str,
    counter: Callable[[int], Callable[[], None]],
    *fields: str,
) -> Iterator[tuple[Any, ...]]:
    """Yield these fields of the labelled rows. `counter` takes their number and gives a callback."""
    count_row = counter(labelled_count(sources, split))
    for corpus in sources:
        for row in stream(moment, corpus, corpus.rows.filter(labelled(split)), *fields):
            count_row()
            yield row


def labelled_examples(
    moment: Snapshot, sources: Sequence[Corpus], split: str, counter: Callable[[int], Callable[[], None]]
) -> Iterator[Example]:
    for label, title, text in labelled_rows(moment, sources, split, counter, "label", "title", "text"):
        yield label, titled(title, text)


def unlabelled_examples(moment: Snapshot, sources: Sequence[Corpus]) -> Iterator[Example]:
    for corpus in sources:
        rows = corpus.rows.filter(UNLABELLED).exclude(split=Split.TEST)
        for title, text in stream(moment, corpus, rows, "title", "text"):
            yield "", titled(title, text)


def picked_texts(moment: Snapshot, sources: Sequence[Corpus]) -> set[str]:
    """Return the training texts that were picked for labelling, and so must not measure a model."""
    texts: set[str] = set()
    for corpus in sources:
        picked = corpus.rows.filter(labelled(Split.TRAIN), was_picked=True)
        texts.update(titled(title, text) for title, text in stream(moment, corpus, picked, "title", "text"))
    return texts


def picked_count(moment: Snapshot, sources: Sequence[Corpus], split: str) -> int:
    return sum(moment.of(each.rows.filter(labelled(split), was_picked=True)).count() for each in sources)


def labelled(split: str) -> Q:
    """Return a filter for rows or counts with a person's label, in one split or in both if it is empty."""
    return Q(label__isnull=False) & (Q(split=split) if split else ~Q(split=Split.MODEL))
