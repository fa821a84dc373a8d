"""An import's life: upload, preview, confirm, land and undo."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import msgspec
from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from classifier.errors import InputError, gettext_noop
from classifier.formats import ReadOptions, Source
from classifier.models import Corpus, Import, Job, Project, Upload
from classifier.models.projects import NAME_LENGTH
from classifier.services.corpora import corpora, row_counts
from classifier.services.imports import previews, storing
from classifier.services.imports.duplicates import Repeats
from classifier.services.imports.previews import Survey
from classifier.services.imports.reading import Reading
from classifier.services.imports.storing import Choices
from classifier.services.jobs import jobs
from classifier.services.jobs.runner import Progress, Run
from classifier.services.projects import activity, projects
from classifier.storage import stored_source


def _create(project: Project, user: User | None, sources: Sequence[Source], **fields: Any) -> Import:
    title = ", ".join(dict.fromkeys(source.name.split("/")[0] for source in sources))
    return project.imports.create(author=user, title=title[:NAME_LENGTH], **fields)


def begin(project: Project, *, user: User, sources: Sequence[Source], corpus: Corpus | None) -> Import:
    batch = _create(project, user, sources, corpus=corpus)
    try:
        for source in sources:
            with source.open() as stream:
                Upload(batch=batch, name=source.name).file.save("upload", File(stream))
        _submit(batch, user, Job.Kind.PREVIEW)
    except BaseException:
        batch.delete()
        raise
    return batch


@transaction.atomic
def read_again(batch: Import, *, user: User, options: ReadOptions) -> None:
    _require_idle(batch)
    batch.options, batch.preview = asdict(options), None
    batch.save(update_fields=["options", "preview"])
    _submit(batch, user, Job.Kind.PREVIEW)


@transaction.atomic
def confirm(batch: Import, *, user: User, choices: Choices, corpus_name: str, shown: dict[str, Any]) -> None:
    _require_idle(batch)
    if shown != batch.options:
        raise InputError(gettext_noop("Someone else has changed how these files are read. Look again."))
    if not batch.preview or "error" in batch.preview:
        raise InputError(gettext_noop("The files must be read without error before they can be imported."))
    if not batch.corpus:
        batch.corpus = corpora.create_corpus(batch.project, user=user, name=corpus_name)
        batch.made_corpus = True
    batch.author = user
    batch.save(update_fields=["corpus", "made_corpus", "author"])
    _submit(batch, user, Job.Kind.IMPORT, choices)


def _submit(batch: Import, user: User, kind: Job.Kind, choices: Choices | None = None) -> None:
    size = sum(upload.file.size for upload in batch.uploads.all())
    jobs.submit(
        batch.project, user=user, kind=kind, title=batch.title, size=size, arguments=choices, batch=batch
    )


def _require_idle(batch: Import) -> None:
    projects.lock(batch.project)
    batch.refresh_from_db(fields=["landed", "preview", "corpus", "options"])
    if batch.landed or batch.jobs.filter(status__in=Job.ACTIVE).exists():
        raise InputError(gettext_noop("This import is already under way or finished."))


@transaction.atomic
def undo(batch: Import, *, user: User) -> None:
    """Removes the rows that it added. One that has not landed is just thrown away."""
    jobs.cancel_all(batch.jobs.all())
    projects.lock(batch.project)
    if batch.corpus and Import.objects.filter(pk=batch.pk, landed=True).exists():
        removed = row_counts.count(batch.rows.all())
        row_counts.adjust(batch.corpus, removed=removed)
        what = gettext_noop("undid the import of “%(title)s” into “%(corpus)s” (%(count)s)")
        activity.record(batch.project, user, what, title=batch, corpus=batch.corpus, count=removed.total())
    batch.delete()
    if batch.made_corpus:  # It goes too, if it never had a row and nothing else is on its way in.
        Corpus.objects.filter(pk=batch.corpus_id or 0, revision=0, imports=None).delete()


def _sources(batch: Import) -> list[Source]:
    return [stored_source(upload.name, upload.file) for upload in batch.uploads.all()]


def run_preview(run: Run) -> None:
    batch = run.job.batch
    assert batch
    on_row = run.counter(Job.Stage.READING, 0)
    preview = previews.preview(_sources(batch), ReadOptions(**batch.options), batch.corpus, on_row)
    with run.finishing():
        Import.objects.filter(pk=batch.pk).update(preview=preview)


def run_import(run: Run) -> None:
    batch = run.job.batch
    assert batch
    sources, choices, preview = _sources(batch), msgspec.convert(run.job.arguments, Choices), batch.preview
    assert preview

    def repeats_in(corpus: Corpus) -> Repeats:
        if corpus.revision == preview["revision"]:
            return Repeats.from_text(preview["repeats"])
        on_row = run.counter(Job.Stage.READING, preview["rows"])
        return Survey(sources, ReadOptions(**batch.options)).compare_with(corpus, on_row)

    try:
        while not batch.landed:
            storing.remove_hidden(batch, run.job)  # An earlier attempt may have been killed or overtaken.
            storing.try_to_land(batch, sources, repeats_in, choices, run)
    except Exception:
        storing.remove_hidden(batch, run.job)
        raise


def import_now(
    project: Project,
    *,
    user: User | None,
    corpus_name: str,
    sources: Sequence[Source],
    options: ReadOptions,
    choices: Choices,
) -> tuple[Import, Reading]:
    """For callers that wait anyway: a command, or a sample of a few rows. The corpus is made if it is new."""
    corpus = project.corpora.filter(name=corpus_name).first()
    survey = Survey(sources, options)
    repeats = survey.compare_with(corpus, on_row=lambda: None)
    corpus = corpus or corpora.create_corpus(project, user=user, name=corpus_name)
    batch, compared = _create(project, user, sources, corpus=corpus, options=asdict(options)), corpus.revision

    def repeats_in(now: Corpus) -> Repeats:
        return (
            repeats if now.revision == compared else Survey(sources, options).compare_with(now, lambda: None)
        )

    try:
        while not batch.landed:
            batch.rows.all().delete()
            storing.try_to_land(batch, sources, repeats_in, choices, Progress())
    except BaseException:
        batch.delete()
        raise
    return batch, survey.reading
