"""A file to classify: upload, preview, run and delete."""

import tempfile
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

from classifier.errors import InputError, Message, gettext_noop
from classifier.formats import ReadOptions, Source
from classifier.formats.grids import Grid, GridFile, open_grids
from classifier.formats.tables.cells import cell_text
from classifier.models import BatchFile, Job, Project
from classifier.services.batch.annotated_files import FileToAnnotate
from classifier.services.batch.annotating import AnnotationParams, TextColumn, VerdictCounts
from classifier.services.batch.sharded_scoring import annotate_in_shards, help_annotate
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity, projects
from classifier.services.trained_models import candidates
from classifier.storage import stored_source, stored_unless_error

_SHOWN_ROWS, _SHOWN_COLUMNS, _SHOWN_CHARACTERS = 5, 30, 80
_KEPT_REMARKS = 100


def begin(project: Project, *, user: User, source: Source, model_key: str) -> BatchFile:
    file = BatchFile(project=project, author=user, name=source.name, model_key=model_key)
    with source.open() as stream, stored_unless_error(file.upload, File(stream)), transaction.atomic():
        file.save()
        activity.record(project, user, gettext_noop("uploaded “%(name)s” to classify"), name=file)
        jobs.submit(project, user=user, kind=PREVIEW_JOB, title=file.name, size=0, file=file)
    return file


@transaction.atomic
def read_again(file: BatchFile, *, user: User, options: ReadOptions) -> None:
    _require_idle(file)
    BatchFile.objects.filter(pk=file.pk).update(options=asdict(options), preview=None)
    jobs.submit(file.project, user=user, kind=PREVIEW_JOB, title=file.name, size=0, file=file)


@transaction.atomic
def start(file: BatchFile, *, user: User, params: AnnotationParams) -> Job:
    _require_idle(file)
    params = params.checked(candidates.model_of(file.project, file.model_key))
    return jobs.submit(
        file.project,
        user=user,
        kind=CLASSIFICATION_JOB,
        title=file.name,
        size=file.upload.size,
        file=file,
        arguments=params,
    )


def _require_idle(file: BatchFile) -> None:
    projects.lock(file.project)
    if file.jobs.filter(status__in=Job.ACTIVE).exists():
        raise InputError(gettext_noop("A job is already working on this file. Wait for it, or cancel it."))


@transaction.atomic
def delete_file(file: BatchFile, *, user: User) -> None:
    activity.record(file.project, user, gettext_noop("deleted the file “%(name)s”"), name=file)
    file.delete()


def _opened(file: BatchFile, remarks: list[Message]) -> AbstractContextManager[Iterator[GridFile]]:
    source = stored_source(file.name, file.upload)
    return open_grids([source], ReadOptions(**file.options), settings.LIMITS, remarks.append)


def run_preview(run: Run) -> None:
    file, preview = run.job.file, dict[str, Any]()
    assert file
    try:
        with _opened(file, []) as files:
            grid = next(grid for grid in next(files).grids if grid.columns)
            preview = _first_rows(grid)
            preview["text_at"] = TextColumn(grid, ReadOptions(**file.options), settings.LIMITS).place
    except InputError as error:
        preview["error"] = error.message.to_json()
    with run.finishing():
        BatchFile.objects.filter(pk=file.pk).update(preview=preview)


def _first_rows(grid: Grid) -> dict[str, Any]:
    width = min(len(grid.layout.columns), _SHOWN_COLUMNS)
    rows = ([cell_text(cell)[:_SHOWN_CHARACTERS] for cell in cells[:width]] for _, cells in grid.rows())
    shown = [
        [cell.encode(errors="replace").decode() for cell in row]
        for row in islice(filter(any, rows), _SHOWN_ROWS)
    ]
    return {"layouts": [asdict(grid.layout)], "names": grid.layout.columns[:width], "rows": shown}


def run_classification(run: Run) -> None:
    file, params = run.job.file, msgspec.convert(run.job.arguments, AnnotationParams)
    assert file
    candidate, counts, remarks = (
        candidates.trained(file.project, file.model_key),
        VerdictCounts(),
        list[Message](),
    )
    assert candidate.model
    options, earlier = ReadOptions(**file.options), file.result.name
    with tempfile.TemporaryFile() as out:
        with _opened(file, remarks) as files, _Output(file.name, out) as output:
            for found in files:
                each = FileToAnnotate(found, options, params, settings.LIMITS)
                count = run.counter(Job.Stage.SCORING, each.rows)
                verdicts = partial(
                    annotate_in_shards, run, candidate.model, explained=params.add_columns, on_rows=count
                )
                with output.member(each.name) as member:
                    each.write(verdicts, member, counts)
        file.outcome = {
            **msgspec.to_builtins(counts),
            "rows": counts.rows,
            "decided": sorted(counts.decided.items()),
            "name": output.name,
            "model": candidate.name.to_json(),
            "keep": params.keep,
            "remarks": [remark.to_json() for remark in remarks[:_KEPT_REMARKS]],
        }
        with stored_unless_error(file.result, File(out)), run.finishing():
            file.save(update_fields=["result", "outcome"])
            file.result.storage.delete(earlier or "")


class _Output(AbstractContextManager["_Output"]):
    """A zip comes back as a zip, and any other file as one file."""

    def __init__(self, upload_name: str, out: BinaryIO) -> None:
        self._out, self.name = out, upload_name
        self._archive = (
            ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) if upload_name.lower().endswith(".zip") else None
        )

    @contextmanager
    def member(self, name: str) -> Iterator[BinaryIO]:
        if self._archive:
            with self._archive.open(name.removeprefix(f"{self.name}/"), "w", force_zip64=True) as member:
                yield cast(BinaryIO, member)
        elif self._out.tell():
            raise InputError(
                gettext_noop("%(file)s holds several files. End its name with .zip."), file=self.name
            )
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
