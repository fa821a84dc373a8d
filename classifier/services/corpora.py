from collections.abc import Callable, Iterator, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from classifier.engine.counts import Example
from classifier.engine.positions import titled
from classifier.errors import gettext_noop
from classifier.models import Corpus, Project, Row, RowCount
from classifier.services import activity

_PAGE_ROWS = 5_000
_PAGE_CHARACTERS = 2**25


@transaction.atomic
def create_corpus(project: Project, *, user: User | None, name: str) -> Corpus:
    activity.record(project, user, gettext_noop("created the corpus “%(name)s”"), name=name)
    return project.corpora.create(name=name)


@transaction.atomic
def rename_corpus(corpus: Corpus, *, user: User, name: str) -> None:
    what = gettext_noop("renamed the corpus “%(old)s” to “%(name)s”")
    activity.record(corpus.project, user, what, old=corpus.name, name=name)
    Corpus.objects.filter(pk=corpus.pk).update(name=name)


@transaction.atomic
def delete_corpus(corpus: Corpus, *, user: User) -> None:
    activity.record(corpus.project, user, gettext_noop("deleted the corpus “%(name)s”"), name=corpus.name)
    corpus.delete()


def stream(corpus: Corpus, rows: QuerySet[Row], *fields: str) -> Iterator[tuple[Any, ...]]:
    """Rows in order, a page at a time. A cursor left open would stop SQLite from writing a job's progress."""
    longest = 2 ** max(corpus.row_counts.values_list("length_band", flat=True), default=0)
    size = min(max(_PAGE_CHARACTERS // longest, 1), _PAGE_ROWS)
    last = 0
    while page := list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", *fields)[:size]):
        last = page[-1][0]
        for row in page:
            yield row[1:]


def labelled_examples(
    sources: Sequence[Corpus], split: str, counter: Callable[[int], Callable[[], None]]
) -> Iterator[Example]:
    """The labelled rows of one split, or of both if it is empty. `counter` gets their number."""
    wanted = ~Q(label="") & (Q(split=split) if split else Q())
    count = counter(sum(RowCount.objects.filter(wanted, corpus__in=sources).values_list("rows", flat=True)))
    for corpus in sources:
        for label, title, text in stream(corpus, corpus.rows.filter(wanted), "label", "title", "text"):
            count()
            yield label, titled(title, text)
