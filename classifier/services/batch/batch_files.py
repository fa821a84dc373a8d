"""A file to classify: upload, preview, run and delete."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from functools import partial
from itertools import islice
from operator import attrgetter
from pathlib import PurePosixPath
from typing import Any, BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from classifier.common.errors import InputError
from classifier.common.messages import ActivityMessage, FileMessage, Message, SiteMessage, gettext_noop
from classifier.common.surrogates import without_surrogates
from classifier.engine.multi_label.model import AnyModel, MultiLabelModel
from classifier.engine.training.costs import scoring_cost
from classifier.formats import ReadOptions, Source
from classifier.formats.files.sources import ARCHIVE_NAME
from classifier.formats.grids import Grid, GridFile, open_grids
from classifier.formats.tables.cells import cell_text
from classifier.models import BatchFile, Job, Project
from classifier.services.batch import sample_checks
from classifier.services.batch.sharded_scoring import filter_in_shards, help_annotate
from classifier.services.db.storage import stored_source, stored_unless_error
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity
from classifier.services.trained_models import candidates
from classifier.workflows import built_in
from classifier.workflows.annotating.annotations import AnnotationParams
from classifier.workflows.annotating.judges import fitted
from classifier.workflows.annotating.reading_remarks import reading_of
from classifier.workflows.annotating.row_sampling import RowSampler
from classifier.workflows.annotating.text_column import TextColumn, without_guessed_title
from classifier.workflows.filtering.faults import fault_remarks
from classifier.workflows.filtering.pipeline import FilterParams, Output, filter_file
from classifier.workflows.filtering.summary import FilterSummary
from classifier.workflows.filtering.table_files import TableFile, unwatched

_SHOWN_ROWS = 5
_SHOWN_COLUMNS = 30
_SHOWN_CHARACTERS = 80
_KEPT_REMARKS = 100


def begin(project: Project, *, user: User, source: Source, model_key: str) -> BatchFile:
    """Store an uploaded file, and queue its preview."""
    file = BatchFile(project=project, author=user, name=source.name, model_key=model_key)
    with source.open() as stream, stored_unless_error(file.upload, File(stream)), transaction.atomic():
        file.save()
        activity.record(project, user, ActivityMessage.UPLOADED_FILE, name=file)
        _submit_preview(file, user)
    return file


@transaction.atomic
def read_again(file: BatchFile, *, user: User, options: ReadOptions) -> None:
    _require_idle(file)
    file.refresh_from_db(fields=["options", "outcome"])
    if file.outcome:  # The result stays until there is a new one, and remembers how it was read.
        file.outcome.setdefault("options", file.options)
    BatchFile.objects.filter(pk=file.pk).update(options=asdict(options), preview=None, outcome=file.outcome)
    _submit_preview(file, user)


def _submit_preview(file: BatchFile, user: User) -> None:
    cost = file.upload.size / 10  # It reads only the start, but must open a workbook whole.
    jobs.submit(file.project, user=user, kind=PREVIEW_JOB, title=file.name, cost=cost, file=file)


@transaction.atomic
def start(file: BatchFile, *, user: User, params: AnnotationParams) -> Job:
    _require_idle(file)
    model = candidates.any_model_of(file.project, file.model_key)
    return jobs.submit(
        file.project,
        user=user,
        kind=CLASSIFICATION_JOB,
        title=file.name,
        cost=file.upload.size * scoring_cost(len(model.labels)),
        file=file,
        arguments=fitted(model, params),
    )


def last_choices(file: BatchFile) -> AnnotationParams:
    """Return what the file's latest classification was asked for, or the defaults if it has had none."""
    job = file.jobs.filter(kind=CLASSIFICATION_JOB.name).order_by("pk").last()
    return msgspec.convert(job.arguments, AnnotationParams) if job else AnnotationParams()


def _require_idle(file: BatchFile) -> None:
    file.project.lock()
    if file.jobs.filter(status__in=Job.ACTIVE).exists():
        raise InputError(SiteMessage.FILE_IS_BUSY)


@transaction.atomic
def delete_file(file: BatchFile, *, user: User) -> None:
    file.project.lock()
    activity.record(file.project, user, ActivityMessage.DELETED_FILE, name=file)
    file.delete()


def is_outdated(file: BatchFile) -> bool:
    """Return whether the result comes from an earlier way of reading the file."""
    options_then = (file.outcome or {}).get("options", file.options)
    return ReadOptions(**options_then) != ReadOptions(**file.options)


def _options(file: BatchFile) -> ReadOptions:
    """Return how to read the file. Unless the user names a title, a model that never saw one gets none."""
    options = ReadOptions(**file.options)
    never_saw_titles = (
        file.model_key in built_in.PATHS
        or file.project.trained_models.filter(pk=file.model_key, learned_titles=False).exists()
    )
    return without_guessed_title(options) if never_saw_titles else options


def _opened(file: BatchFile, remarks: list[Message]) -> AbstractContextManager[Iterator[GridFile]]:
    source = stored_source(file.name, file.upload)
    return open_grids([source], _options(file), settings.LIMITS, remarks.append)


def run_preview(run: Run) -> None:
    file = run.job.file
    assert file
    preview: dict[str, Any] = {}
    remarks: list[Message] = []
    try:
        with _opened(file, remarks) as grid_files:
            grid_file = next(grid_files)
            options = _options(file)
            grids = [grid for grid in grid_file.grids if grid.columns]
            # It is filled step by step, so that the user still sees the rows if a later step fails.
            preview = _first_rows(grids[0]) | {"layouts": [asdict(grid.layout) for grid in grids]}
            column = TextColumn(grids[0], options)
            preview |= {"text_at": column.place, "title_at": column.title_place}
            reading = reading_of(grid_file, options)
            preview |= _stored_reading(reading.columns, remarks + reading.remarks)
    except InputError as error:
        preview["error"] = error.message.to_json()
    with run.finishing():
        BatchFile.objects.filter(pk=file.pk).update(preview=preview)


def _stored_reading(columns: list[Message], remarks: list[Message]) -> dict[str, Any]:
    return {
        "columns": [message.to_json() for message in columns[:_KEPT_REMARKS]],
        "remarks": [message.to_json() for message in remarks[:_KEPT_REMARKS]],
    }


def _first_rows(grid: Grid) -> dict[str, Any]:
    width = min(len(grid.layout.columns), _SHOWN_COLUMNS)
    rows = ([cell_text(cell)[:_SHOWN_CHARACTERS] for cell in cells[:width]] for _, cells in grid.rows())
    shown = [[without_surrogates(cell) for cell in row] for row in islice(filter(any, rows), _SHOWN_ROWS)]
    return {"names": grid.layout.columns[:width], "rows": shown}


def run_classification(run: Run) -> None:
    file = run.job.file
    assert file
    candidate = candidates.trained_any(file.project, file.model_key)
    model = candidate.model
    assert model
    wanted = fitted(model, msgspec.convert(run.job.arguments, AnnotationParams))
    # No share of unreadable rows is too large here, since the page shows them above the download.
    params = FilterParams(wanted, _options(file), settings.LIMITS, max_unreadable=1)
    earlier_result = file.result.name
    total = FilterSummary()
    sampler = RowSampler(wanted)
    # A sample check asks for one class a row, so a multi-label model's file gets no sample.
    watch = unwatched if isinstance(model, MultiLabelModel) else sampler.watching
    columns: list[Message] = []
    remarks = list(wanted.remarks)
    faults: list[Message] = []
    with tempfile.TemporaryFile() as out:
        with _opened(file, remarks) as grid_files, _Download(file.name, out) as output:
            for grid_file in grid_files:
                table = TableFile(
                    grid_file, params, watch=watch, block_characters=settings.SHARD_CHARACTERS // 2
                )
                table.on_rows = run.counter(Job.Stage.SCORING, table.rows)
                with output.member(table.name) as member:
                    map_blocks = partial(filter_in_shards, run, model, on_wait=partial(table.on_rows, 0))
                    summary = filter_file(table, Output(member, table.name), None, params, map_blocks)
                total.add(summary, params.summary)
                columns += table.columns
                remarks += table.remarks
                faults += fault_remarks(grid_file.name, summary, params.limits)
        figures = total.as_json()
        file.outcome = {
            "rows": figures["rows"],
            "written": figures["kept"],
            "undecided": figures["undecided"],
            "unjudged": sum(total.faults.values()),
            "faults": [message.to_json() for message in faults[:_KEPT_REMARKS]],
            "name": output.name,
            "model": candidate.name.to_json(),
            "keep": wanted.keep,
            "options": file.options,
            **_stored_counts(model, total),
            **_stored_reading(columns, remarks),
        }
        with stored_unless_error(file.result, File(out)), run.finishing():
            file.save(update_fields=["result", "outcome"])
            sample_checks.replace_sample(file, sampler)
            file.result.storage.delete(earlier_result or "")


def _stored_counts(model: AnyModel, summary: FilterSummary) -> dict[str, Any]:
    """Return the part of an outcome that counts rows by label."""
    if isinstance(model, MultiLabelModel):
        rows_by_label = Counter({label: summary.verdicts.get(label, 0) for label in model.labels})
        return {
            "is_multi_label": True,
            "decided": rows_by_label.most_common(),
            "no_label": summary.no_label or 0,
        }
    return {"decided": list(summary.as_json()["decided"].items()), "labels": model.labels}


class _Download(AbstractContextManager["_Download"]):
    """A zip or a tar comes back as a zip, and any other file as one file."""

    def __init__(self, upload_name: str, out: BinaryIO) -> None:
        self._out = out
        self._upload_name = upload_name
        self.name = ARCHIVE_NAME.sub(".zip", upload_name)
        self._archive = (
            ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) if ARCHIVE_NAME.search(upload_name) else None
        )

    @contextmanager
    def member(self, name: str) -> Iterator[BinaryIO]:
        if self._archive:
            inner_name = name.removeprefix(f"{self._upload_name}/")
            with self._archive.open(inner_name, "w", force_zip64=True) as member:
                yield cast(BinaryIO, member)
        elif self._out.tell():
            raise InputError(FileMessage.NEEDS_ZIP_NAME, file=self.name)
        else:
            self.name = PurePosixPath(name).name
            yield self._out

    def __exit__(self, *error: object) -> None:
        if self._archive:
            self._archive.close()


_file_job = partial(
    JobKind,
    result=attrgetter("file"),
    is_shown_by_result=True,
    is_superseded=lambda job: Job.objects.filter(file=job.file, pk__gt=job.pk).exists(),
)
PREVIEW_JOB = _file_job("preview-file", gettext_noop("Reading files"), run_preview)
CLASSIFICATION_JOB = _file_job(
    "classify-file", gettext_noop("Classifying a file"), run_classification, assist=help_annotate
)
