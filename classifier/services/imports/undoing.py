"""Undoes an import, and spares what people and later imports have made their own."""

from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import (
    Case,
    Count,
    Exists,
    F,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Sum,
    TextField,
    Value,
    When,
)
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact, Lookup

from classifier.common.messages import ActivityMessage
from classifier.models import Corpus, Import, Row, SharedRow, Split
from classifier.models.cells import unpacked
from classifier.models.corpora import Edit
from classifier.services.corpora import kept_columns, row_counts, rows
from classifier.services.imports.abandoned import discard
from classifier.services.jobs import jobs
from classifier.services.projects import activity


@dataclass(frozen=True)
class Tally:
    """An import's rows, by what an undo does with them. Each row is counted once."""

    untouched: int = 0
    edited: int = 0  # A person has edited or labelled them.
    shared: int = 0  # A later import also had them.
    versions: int = 0  # The sum of the first two kinds' versions, which any change to them raises.


def tally(import_: Import) -> Tally:
    later = SharedRow.objects.filter(row_id=OuterRef("pk"), later_import__is_committed=True)
    own = import_.rows.filter(~Exists(later.exclude(later_import=import_))).aggregate(
        untouched=Count("pk", filter=Q(edits=0)),
        edited=Count("pk", filter=Q(edits__gt=0)),
        versions=Sum("version", default=0),
    )
    return Tally(**own, shared=import_.rows.count() - own["untouched"] - own["edited"])


@transaction.atomic
def undo(import_: Import, *, user: User, remove_edited: bool = False) -> Tally:
    """Remove the rows that only it brought, and returns the tally from before.

    An import that has not been committed is just deleted.
    """
    import_.project.lock()
    jobs.cancel_all(import_.jobs.all())
    corpus, before = import_.corpus, Tally()
    if corpus and Import.objects.filter(pk=import_.pk, is_committed=True).exists():
        before = tally(import_)
        names: dict[str, None] = {}
        for heir in corpus.imports.filter(is_committed=True).exclude(pk=import_.pk).order_by("pk"):
            names |= _hand_over(corpus, import_, heir)
        if not remove_edited:
            import_.rows.filter(edits__gt=0).update(corpus_import=None)
        removed = rows.remove(corpus, import_.rows.all())
        kept_columns.drop_unused(corpus)
        kept_columns.add(corpus, names)
        activity.record(
            import_.project, user, ActivityMessage.UNDID_IMPORT, title=import_, corpus=corpus, count=removed
        )
    discard(import_)
    return before


def _hand_over(corpus: Corpus, import_: Import, heir: Import) -> dict[str, None]:
    """Give the heir the rows that it also had, as it had them. Returns the names of their kept columns."""
    passing = import_.rows.filter(pk__in=heir.shared_rows.values("row_id"))
    before = row_counts.count(passing)
    if not before:
        return {}
    _take_values(passing, heir)
    row_counts.adjust(corpus, added=row_counts.count(passing), removed=before)
    cells = passing.filter(cells__isnull=False).order_by("pk").values_list("cells", flat=True)
    names = {name: None for each in cells.iterator() for name in unpacked(each)}
    Import.objects.filter(pk=heir.pk).update(rows_added=F("rows_added") + passing.update(corpus_import=heir))
    return names


def _take_values(passing: QuerySet[Row], heir: Import) -> None:
    """Give each row the heir's use, title, source and kept columns, except those that a person has set."""
    # Release 0.2.0 recorded no values for a duplicate, so a row that passes to its import stays as it is.
    offers = heir.shared_rows.filter(row_id=OuterRef("pk")).exclude(split="")
    passing.filter(Exists(offers.filter(was_picked=True))).update(was_picked=True)

    def taken(name: str, part: Edit, *exceptions: When) -> Any:
        is_unedited: Lookup = Exact(F("edits").bitand(part.value), 0)
        offered = When(is_unedited, then=Subquery(offers.values(name)))
        return Case(*exceptions, offered, default=F(name), output_field=TextField())

    # A row that stays the same keeps its version, so that reviews and open forms still hold for it.
    alike = offers.alias(filled=Coalesce("cells", Value(""), output_field=TextField())).filter(
        split=OuterRef("split"),
        title=OuterRef("title"),
        source=OuterRef("source"),
        filled=Coalesce(OuterRef("cells"), Value(""), output_field=TextField()),
    )
    never_tested = When(Q(split=Split.MODEL) | Q(was_picked=True, split=Split.TRAIN), then=F("split"))
    passing.filter(Exists(offers), ~Exists(alike)).update(
        split=taken("split", Edit.SPLIT, never_tested),
        title=taken("title", Edit.TITLE),
        source=taken("source", Edit.SOURCE),
        cells=taken("cells", Edit.CELLS),
        version=F("version") + 1,
    )
