"""Writes an import's rows. They stay hidden until it is committed, which sets `is_committed`."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import compress
from typing import Any, Literal

from django.conf import settings
from django.db import transaction
from django.db.models import Exists
from msgspec import Struct

from classifier.common.chunking import chunks
from classifier.common.messages import ActivityMessage
from classifier.engine.training.sampling import text_hash
from classifier.formats import ReadOptions, Record, Source
from classifier.models import Corpus, Import, Job, Row, SharedRow, Split
from classifier.models.cells import packed
from classifier.models.corpora import length_band
from classifier.services.corpora import kept_columns, row_counts
from classifier.services.corpora.row_counts import Cell
from classifier.services.db import bulk
from classifier.services.imports.duplicates import ConflictPolicy, DuplicatePolicy, Duplicates
from classifier.services.imports.reading import ReadLog
from classifier.services.jobs.runner import Progress
from classifier.services.projects import activity

_COLUMNS = (
    "label",
    "split",
    "length_band",
    "corpus_id",
    "corpus_import_id",
    "title",
    "source",
    "text",
    "cells",
    "version",
)
_MARK_COLUMNS = ("labeller", "was_picked")
_SHARED_COLUMNS = ("later_import_id", "row_id", "split", "title", "source", "cells", "was_picked")


class ImportParams(Struct, frozen=True):
    split: Literal["train", "test", "mixed"] = "train"
    duplicates: DuplicatePolicy = "skip"
    conflicts: ConflictPolicy = "keep"


class _ConcurrentImportError(Exception):
    pass


def try_to_commit(
    import_: Import,
    sources: Sequence[Source],
    duplicates_in: Callable[[Corpus], Duplicates],
    params: ImportParams,
    progress: Progress,
) -> None:
    """Commits nothing if another import was committed or undone meanwhile: the duplicates may differ now."""
    others = Import.objects.filter(corpus=import_.corpus_id, is_committed=True).values_list("pk", flat=True)
    known = set(others.all())
    duplicates = duplicates_in(Corpus.objects.get(pk=import_.corpus_id or 0))
    cells, names = _store_hidden(import_, sources, duplicates, params, progress)
    with suppress(_ConcurrentImportError), progress.finishing():
        import_.project.lock()
        if set(others.all()) != known and (params.duplicates, params.conflicts) != ("keep", "keep"):
            raise _ConcurrentImportError
        _commit(import_, cells, names)


def _store_hidden(
    import_: Import,
    sources: Sequence[Source],
    duplicates: Duplicates,
    params: ImportParams,
    progress: Progress,
) -> tuple[Counter[Cell], list[str]]:
    """Returns how many rows there are of each kind, and the names of their kept columns."""
    options = ReadOptions(**import_.options)
    kept = duplicates.kept(params.duplicates, params.conflicts)
    wanted = kept | duplicates.shared if params.duplicates == "skip" else kept
    is_kept, originals = iter(kept[wanted].tolist()), iter(duplicates.originals)
    total, done, cells, names, log = int(wanted.sum()), 0, Counter[Cell](), set[str](), ReadLog()
    records = compress(log.records(sources, options, settings.LIMITS), wanted)
    rows = ((record, packed(record.columns)) for record in records)
    for chunk in chunks(
        rows, lambda row: row[0].text + (row[1] or ""), characters=bulk.CHUNK_CHARACTERS, rows=bulk.CHUNK_ROWS
    ):
        new, shared = [], []
        for row in chunk:
            if next(is_kept):
                new.append(row)
            else:
                shared.append(_shared_values(import_, int(next(originals)), *row, params))
        columns, values = _row_values(import_, new, params, has_marks=bool(log.model_labelled or log.picked))
        names.update(*(record.columns for record, _ in new))
        cells.update({Cell(*cell): rows for cell, rows in Counter(row[:3] for row in values).items()})
        done += len(chunk)
        with transaction.atomic():
            progress.report(Job.Stage.STORING, done / total)
            bulk.insert(Row, columns, values)
            bulk.insert(SharedRow, _SHARED_COLUMNS, shared)
    return cells, [name for name in log.kept_columns if name in names]


def _row_values(
    import_: Import, rows: list[tuple[Record, str | None]], params: ImportParams, *, has_marks: bool
) -> tuple[Sequence[str], list[tuple[Any, ...]]]:
    """Returns the columns to insert, and each row's values. Without marks there are fewer, for speed."""
    values: list[tuple[Any, ...]] = [
        (
            record.label,
            _split(record, params) if record.model is None else Split.MODEL.value,
            length_band(record.text),
            import_.corpus_id,
            import_.pk,
            record.title,
            record.source,
            record.text,
            kept_cells,
            1,
        )
        for record, kept_cells in rows
    ]
    if not has_marks:
        return _COLUMNS, values
    marked = [
        (*own, record.model or None, record.was_picked or None)
        for own, (record, _) in zip(values, rows, strict=True)
    ]
    return _COLUMNS + _MARK_COLUMNS, marked


def _shared_values(
    import_: Import, row_id: int, record: Record, kept_cells: str | None, params: ImportParams
) -> tuple[Any, ...]:
    split, was_picked = _split(record, params), record.was_picked or None
    return import_.pk, row_id, split, record.title, record.source, kept_cells, was_picked


def _commit(import_: Import, cells: Counter[Cell], names: list[str]) -> None:
    assert import_.corpus
    row_counts.adjust(import_.corpus, added=cells)
    kept_columns.add(import_.corpus, names)
    import_.is_committed, import_.rows_added, import_.preview = True, cells.total(), None
    import_.save(update_fields=["is_committed", "rows_added", "preview"])
    import_.uploads.all().delete()
    activity.record(
        import_.project,
        import_.author,
        ActivityMessage.IMPORTED,
        title=import_,
        corpus=import_.corpus,
        count=import_.rows_added,
    )


def remove_hidden(import_: Import, job: Job | None = None) -> None:
    """In chunks, so that other users' edits need not wait. Stops if a later attempt has taken over."""
    later_runs = import_.jobs.filter(status=Job.Status.RUNNING)
    later_runs = later_runs.exclude(pk=job.pk, attempt=job.attempt) if job else later_runs
    hidden = Row.objects.filter(~Exists(later_runs), corpus_import=import_, corpus_import__is_committed=False)
    while hidden.exists():  # Deleting none proves nothing: a cancelled run may have deleted the same piece.
        Row.objects.filter(pk__in=hidden.values("pk")[: bulk.CHUNK_ROWS]).delete()
    import_.shared_rows.filter(~Exists(later_runs), later_import__is_committed=False).delete()


def _split(record: Record, params: ImportParams) -> str:
    if record.was_picked or record.model is not None:
        return Split.TRAIN.value
    if params.split != "mixed":
        return params.split
    # By the text, so that equal texts never fall on both sides.
    return Split.TEST.value if (text_hash(record.text) >> 16) % 5 == 0 else Split.TRAIN.value
