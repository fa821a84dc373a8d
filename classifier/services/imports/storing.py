"""Writes an import's rows. They stay hidden until they land, all at once."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import compress
from typing import Literal

from django.conf import settings
from django.db import transaction
from django.db.models import Exists
from msgspec import Struct

from classifier.engine.training.sampling import text_hash
from classifier.errors import gettext_noop
from classifier.formats import ReadOptions, Record, Source
from classifier.models import Corpus, Import, Job, Row, Split
from classifier.models.corpora import length_band
from classifier.services.corpora import row_counts
from classifier.services.corpora.row_counts import Cell
from classifier.services.db import bulk
from classifier.services.imports.duplicates import ConflictPolicy, DuplicatePolicy, Repeats
from classifier.services.imports.reading import Reading
from classifier.services.jobs.runner import Progress
from classifier.services.projects import activity, projects

_COLUMNS = "label", "split", "length_band", "corpus_id", "batch_id", "title", "source", "text", "version"


class Choices(Struct, frozen=True):
    split: Literal["train", "test", "mixed"] = "train"
    duplicates: DuplicatePolicy = "skip"
    conflicts: ConflictPolicy = "keep"


class _OvertakenError(Exception):
    pass


def try_to_land(
    batch: Import,
    sources: Sequence[Source],
    repeats_in: Callable[[Corpus], Repeats],
    choices: Choices,
    progress: Progress,
) -> None:
    """Lands nothing if another import landed meanwhile, since that may have brought the same rows."""
    others = Import.objects.filter(corpus=batch.corpus_id, landed=True).values_list("pk", flat=True)
    known = set(others.all())
    repeats = repeats_in(Corpus.objects.get(pk=batch.corpus_id or 0))
    cells = _store_hidden(batch, sources, repeats, choices, progress)
    with suppress(_OvertakenError), progress.finishing():
        projects.lock(batch.project)
        if set(others.all()) - known and (choices.duplicates, choices.conflicts) != ("keep", "keep"):
            raise _OvertakenError
        _land(batch, cells)


def _store_hidden(
    batch: Import, sources: Sequence[Source], repeats: Repeats, choices: Choices, progress: Progress
) -> Counter[Cell]:
    options = ReadOptions(**batch.options)
    kept = repeats.kept(choices.duplicates, choices.conflicts)
    total, cells = int(kept.sum()), Counter[Cell]()
    records = compress(Reading().records(sources, options, settings.LIMITS), kept)
    for chunk in bulk.chunks(records, lambda record: len(record.text)):
        values = [
            (
                r.label,
                _split(r, choices),
                length_band(r.text),
                batch.corpus_id,
                batch.pk,
                r.title,
                r.source,
                r.text,
                1,
            )
            for r in chunk
        ]
        cells.update({Cell(*cell): rows for cell, rows in Counter(row[:3] for row in values).items()})
        with transaction.atomic():
            progress.report(Job.Stage.STORING, cells.total() / total)
            bulk.insert(Row, _COLUMNS, values)
    return cells


def _land(batch: Import, cells: Counter[Cell]) -> None:
    assert batch.corpus
    row_counts.adjust(batch.corpus, added=cells)
    batch.landed, batch.rows_added, batch.preview = True, cells.total(), None
    batch.save(update_fields=["landed", "rows_added", "preview"])
    batch.uploads.all().delete()
    what = gettext_noop("imported “%(title)s” into “%(corpus)s” (%(count)s)")
    activity.record(
        batch.project, batch.author, what, title=batch, corpus=batch.corpus, count=batch.rows_added
    )


def remove_hidden(batch: Import, job: Job) -> None:
    """A piece at a time, so that other users' edits need not wait. Stops if a later run has taken over."""
    later_runs = batch.jobs.filter(status=Job.Status.RUNNING).exclude(pk=job.pk, attempt=job.attempt)
    hidden = Row.objects.filter(~Exists(later_runs), batch=batch, batch__landed=False)
    while hidden.exists():  # Deleting none proves nothing: a cancelled run may have deleted the same piece.
        Row.objects.filter(pk__in=hidden.values("pk")[: bulk.CHUNK_ROWS]).delete()


def _split(record: Record, choices: Choices) -> str:
    if choices.split != "mixed":
        return choices.split
    # By the text, so that equal texts never fall on both sides.
    return Split.TEST.value if (text_hash(record.text) >> 16) % 5 == 0 else Split.TRAIN.value
