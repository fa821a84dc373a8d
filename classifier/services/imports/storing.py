"""Writes an import's rows. They stay hidden until it is committed, which sets `is_committed`."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import compress
from typing import Any, Literal, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Exists
from msgspec import Struct

from classifier.common.chunking import chunks
from classifier.common.errors import InputError
from classifier.common.label_sets import LabelSet
from classifier.common.messages import ActivityMessage, CorpusMessage
from classifier.engine.training.sampling import text_hash
from classifier.formats import ReadOptions, Record, Source
from classifier.models import Corpus, Import, Job, Row, SharedRow, Split
from classifier.models.cells import packed
from classifier.models.corpora import length_band
from classifier.services.corpora import kept_columns, label_sets, labels, row_counts
from classifier.services.corpora.row_counts import Cell
from classifier.services.db import bulk
from classifier.services.imports import corpus_kinds
from classifier.services.imports.duplicates import ConflictPolicy, DuplicatePolicy, Duplicates
from classifier.services.imports.reading import ReadLog
from classifier.services.imports.same_works import SameWorkPolicy, SameWorks, incoming_books
from classifier.services.jobs.runner import Progress
from classifier.services.projects import activity

_COLUMNS = (
    *Cell._fields,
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
_TEST_ROW_IN = 5  # of a mixed import
_NAMED_WORKS = 10

_LabelIds = dict[str | LabelSet, int | None]  # by a label's name, or by the names in a set


class ImportParams(Struct, frozen=True):
    split: Literal["train", "test", "mixed"] = "train"
    duplicates: DuplicatePolicy = "skip"
    conflicts: ConflictPolicy = "keep"
    same_work: SameWorkPolicy = "refuse"
    seen_works: str | None = None  # the token of those works, if a page showed them


class _ConcurrentImportError(Exception):
    pass


class _Hidden(NamedTuple):
    """What an import has stored and not yet committed."""

    counts: Counter[Cell]
    column_names: list[str]


def try_to_commit(
    import_: Import,
    sources: Sequence[Source],
    duplicates_in: Callable[[Corpus], Duplicates],
    params: ImportParams,
    progress: Progress,
) -> None:
    """Store the rows, and commit them unless another import was committed or undone meanwhile.

    The duplicates might then differ, so the caller tries again.
    """
    committed = Import.objects.filter(corpus=import_.corpus_id, is_committed=True).values_list(
        "pk", flat=True
    )
    committed_before = set(committed.all())
    books = incoming_books(sources, ReadOptions(**import_.options))
    same_works = SameWorks(import_.project, import_.corpus, books)
    _require_consent(same_works, params)
    duplicates = duplicates_in(Corpus.objects.get(pk=import_.corpus_id or 0))
    new_names = same_works.new_names(params.same_work)
    hidden = _store_hidden(import_, sources, duplicates, new_names, params, progress)
    keeps_every_row = params.duplicates == "keep" and params.conflicts == "keep"
    with suppress(_ConcurrentImportError), progress.finishing():
        import_.project.lock()
        if set(committed.all()) != committed_before and not keeps_every_row:
            raise _ConcurrentImportError
        now = SameWorks(import_.project, import_.corpus, books)
        if now.token != same_works.token or now.new_names(params.same_work) != new_names:
            raise _ConcurrentImportError
        _commit(import_, hidden)
        if params.same_work == "replace":
            now.replace(import_)


def _require_consent(same_works: SameWorks, params: ImportParams) -> None:
    """Refuse to go on if nobody has chosen what becomes of the works as they are now."""
    if not same_works.works or params.same_work == "keep":
        return
    names = ", ".join(sorted(same_works.names)[:_NAMED_WORKS])
    if params.seen_works not in (None, same_works.token):
        raise InputError(CorpusMessage.WORKS_CHANGED, works=names)
    if params.same_work == "refuse":
        raise InputError(CorpusMessage.SAME_WORK, works=names)


def _store_hidden(
    import_: Import,
    sources: Sequence[Source],
    duplicates: Duplicates,
    new_names: Mapping[str, str],
    params: ImportParams,
    progress: Progress,
) -> _Hidden:
    assert import_.corpus
    kept = duplicates.kept(params.duplicates, params.conflicts)
    wanted = kept | duplicates.shared if params.duplicates == "skip" else kept
    is_kept = iter(kept[wanted].tolist())
    originals = iter(duplicates.originals)
    log = ReadLog(classes=corpus_kinds.classes_of(import_.corpus))
    options = corpus_kinds.answered(ReadOptions(**import_.options))
    records = compress(log.records(sources, options, settings.LIMITS), wanted)
    packed_records = ((record, packed(record.columns)) for record in records)

    counts: Counter[Cell] = Counter()
    column_names: set[str] = set()
    label_ids: _LabelIds = {"": None}
    done, total = 0, int(wanted.sum())
    for chunk in chunks(packed_records, _stored_text, characters=bulk.CHUNK_CHARACTERS, rows=bulk.CHUNK_ROWS):
        new, shared = [], []
        for record, cells in chunk:
            if not next(is_kept):
                shared.append(_shared_values(import_, int(next(originals)), record, cells, params))
            elif record.source in new_names:
                new.append((record._replace(source=new_names[record.source]), cells))
            else:
                new.append((record, cells))
        _find_labels(import_.corpus, [record for record, _ in new], label_ids)
        has_marks = bool(log.model_labelled or log.picked)
        columns, values = _row_values(import_, new, label_ids, params, has_marks=has_marks)
        column_names.update(*(record.columns for record, _ in new))
        for cell, rows in Counter(row[: len(Cell._fields)] for row in values).items():
            counts[Cell(*cell)] += rows
        done += len(chunk)
        with transaction.atomic():
            progress.report(Job.Stage.STORING, done / total)
            bulk.insert(Row, columns, values)
            bulk.insert(SharedRow, _SHARED_COLUMNS, shared)
    return _Hidden(counts, [name for name in log.kept_columns if name in column_names])


def _find_labels(corpus: Corpus, records: Sequence[Record], known: _LabelIds) -> None:
    """Add the ids of the records' labels and sets. New ones are made in order, so ids do not vary by run."""
    if names := [record.label for record in records if record.label not in known]:
        known.update((name, label.pk) for name, label in labels.all_named(corpus, names).items())
    sets = [record.labels for record in records if record.labels is not None and record.labels not in known]
    if sets:
        known.update(label_sets.ids_of_named(corpus, sets).items())


def _stored_text(packed_record: tuple[Record, str | None]) -> str:
    record, cells = packed_record
    return record.text + (cells or "")


def _row_values(
    import_: Import,
    rows: list[tuple[Record, str | None]],
    label_ids: _LabelIds,
    params: ImportParams,
    *,
    has_marks: bool,
) -> tuple[Sequence[str], list[tuple[Any, ...]]]:
    """Return the columns to insert, and each row's values. Without marks there are fewer, for speed."""
    values: list[tuple[Any, ...]] = [
        (
            label_ids[record.label if record.labels is None else record.labels],
            _split(record, params) if record.model is None else Split.MODEL.value,
            length_band(record.text),
            import_.corpus_id,
            import_.pk,
            record.title,
            record.source,
            record.text,
            cells,
            1,
        )
        for record, cells in rows
    ]
    if not has_marks:
        return _COLUMNS, values
    marked = [
        (*unmarked, record.model or None, record.was_picked)
        for unmarked, (record, _) in zip(values, rows, strict=True)
    ]
    return _COLUMNS + _MARK_COLUMNS, marked


def _shared_values(
    import_: Import, row_id: int, record: Record, cells: str | None, params: ImportParams
) -> tuple[Any, ...]:
    return import_.pk, row_id, _split(record, params), record.title, record.source, cells, record.was_picked


def _commit(import_: Import, hidden: _Hidden) -> None:
    corpus = import_.corpus
    assert corpus
    corpus_kinds.take_kind(corpus, ReadOptions(**import_.options))
    # A label may have been merged into another while the rows were stored.
    merged = labels.merged_ids(corpus)
    used = {cell.label_id for cell in hidden.counts if cell.label_id}
    for ids in bulk.query_sized([label_id for label_id in used if label_id in merged]):
        labels.follow_merges(import_.rows.all(), "label", ids)
    counts = row_counts.changed(
        hidden.counts, lambda cell: cell._replace(label_id=merged.get(cell.label_id, cell.label_id))
    )
    row_counts.adjust(corpus, added=counts)
    kept_columns.add(corpus, hidden.column_names)
    import_.is_committed = True
    import_.rows_added = counts.total()
    import_.preview = None
    import_.save(update_fields=["is_committed", "rows_added", "preview"])
    import_.uploads.all().delete()
    activity.record(
        import_.project,
        import_.author,
        ActivityMessage.IMPORTED,
        title=import_,
        corpus=corpus,
        count=import_.rows_added,
    )


def remove_hidden(import_: Import, job: Job | None = None) -> None:
    """Delete uncommitted rows, in chunks so that edits need not wait, until a later attempt takes over."""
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
    return Split.TEST.value if (text_hash(record.text) >> 16) % _TEST_ROW_IN == 0 else Split.TRAIN.value
