"""An import's steps: upload, preview, confirm and commit."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from operator import attrgetter
from typing import Any

import msgspec
from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.utils import timezone

from classifier.common.errors import InputError
from classifier.common.messages import CorpusMessage, gettext_noop
from classifier.formats import ReadOptions, Source
from classifier.models import Corpus, Import, Job, Project, Upload
from classifier.models.projects import NAME_LENGTH
from classifier.services.corpora import corpora
from classifier.services.db.storage import stored_source
from classifier.services.imports import corpus_kinds, previews, storing
from classifier.services.imports.abandoned import SignsOfLife, discard, remove_abandoned
from classifier.services.imports.duplicates import Duplicates
from classifier.services.imports.previews import Scan
from classifier.services.imports.reading import ReadLog
from classifier.services.imports.storing import ImportParams
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run


def _create(project: Project, user: User | None, sources: Sequence[Source], **fields: Any) -> Import:
    title = ", ".join(dict.fromkeys(source.name.split("/")[0] for source in sources))
    return project.imports.create(author=user, title=title[:NAME_LENGTH], **fields)


def begin(
    project: Project,
    *,
    user: User,
    sources: Sequence[Source],
    corpus: Corpus | None,
    options: ReadOptions | None = None,
) -> Import:
    if corpus and corpus.is_multi_label:
        options = corpus_kinds.options_for(corpus, options or ReadOptions())
    import_ = _create(project, user, sources, corpus=corpus, options=asdict(options) if options else {})
    try:
        for source in sources:
            with source.open() as stream:
                Upload(corpus_import=import_, name=source.name).file.save("upload", File(stream))
        _submit(import_, user, PREVIEW_JOB)
    except BaseException:
        import_.delete()
        raise
    return import_


@transaction.atomic
def read_again(import_: Import, *, user: User, options: ReadOptions) -> None:
    _require_idle(import_)
    import_.options, import_.preview = asdict(corpus_kinds.options_for(import_.corpus, options)), None
    import_.save(update_fields=["options", "preview"])
    _submit(import_, user, PREVIEW_JOB)


@transaction.atomic
def confirm(
    import_: Import, *, user: User, params: ImportParams, corpus_name: str, shown: dict[str, Any]
) -> None:
    _require_idle(import_)
    if shown != import_.options:
        raise InputError(CorpusMessage.IMPORT_OPTIONS_CHANGED)
    if not import_.preview or "error" in import_.preview:
        raise InputError(CorpusMessage.IMPORT_NOT_READ)
    if not import_.corpus and params.same_work == "replace":
        import_.corpus = previews.same_works_of(import_).home()
    # The corpus may have become multi-label since the preview.
    options = corpus_kinds.options_for(import_.corpus, ReadOptions(**import_.options))
    corpus_kinds.require_same_kind(import_.corpus, options)
    if not import_.corpus:
        import_.corpus = _new_corpus(import_.project, user, corpus_name, options)
        import_.made_corpus = True
    import_.author = user
    if options != ReadOptions(**import_.options):  # Otherwise an open page can still confirm after a failure.
        import_.options = asdict(options)
    import_.save(update_fields=["corpus", "made_corpus", "author", "options"])
    _submit(import_, user, IMPORT_JOB, params)


def _new_corpus(project: Project, user: User | None, name: str, options: ReadOptions) -> Corpus:
    return corpora.create_corpus(project, user=user, name=name, is_multi_label=bool(options.multi_label))


def _submit(import_: Import, user: User, kind: JobKind, params: ImportParams | None = None) -> None:
    size = sum(upload.file.size for upload in import_.uploads.all())
    jobs.submit(
        import_.project,
        user=user,
        kind=kind,
        title=import_.title,
        cost=size,
        arguments=params,
        corpus_import=import_,
    )


def _require_idle(import_: Import) -> None:
    import_.project.lock()
    import_.refresh_from_db(fields=["is_committed", "preview", "corpus", "options"])
    if import_.is_committed or import_.jobs.filter(status__in=Job.ACTIVE).exists():
        raise InputError(CorpusMessage.IMPORT_UNDER_WAY)


def _sources(import_: Import) -> list[Source]:
    return [stored_source(upload.name, upload.file) for upload in import_.uploads.all()]


def run_preview(run: Run) -> None:
    import_ = run.job.corpus_import
    assert import_
    on_row = run.counter(Job.Stage.READING, 0)
    preview = previews.preview(_sources(import_), ReadOptions(**import_.options), import_.corpus, on_row)
    with run.finishing():
        Import.objects.filter(pk=import_.pk).update(preview=preview)


def run_import(run: Run) -> None:
    import_ = run.job.corpus_import
    assert import_
    sources = _sources(import_)
    params = msgspec.convert(run.job.arguments, ImportParams)
    preview = import_.preview
    assert preview

    def duplicates_in(corpus: Corpus) -> Duplicates:
        # Whether a book has duplicates depends on the other corpora too.
        is_current = corpus.revision == preview["revision"] and not preview.get("books")
        if is_current and "is_multi_label" in preview:  # Release 0.2.0 skipped some rows that are read now.
            return Duplicates.from_json(preview)
        on_row = run.counter(Job.Stage.READING, preview["rows"])
        options = corpus_kinds.answered(ReadOptions(**import_.options))
        return Scan(sources, options).compare_with(corpus, on_row)

    try:
        while not import_.is_committed:
            storing.remove_hidden(import_, run.job)  # An earlier attempt may have been killed or overtaken.
            storing.try_to_commit(import_, sources, duplicates_in, params, run)
    except Exception:
        storing.remove_hidden(import_, run.job)
        raise


def import_now(
    project: Project,
    *,
    user: User | None,
    corpus_name: str,
    sources: Sequence[Source],
    options: ReadOptions,
    params: ImportParams,
) -> tuple[Import, ReadLog]:
    """Import without a job, for a command or a small sample. The corpus is made if it is new."""
    corpus = project.corpora.filter(name=corpus_name).first()
    options = corpus_kinds.options_for(corpus, options)
    corpus_kinds.require_same_kind(corpus, options)
    scan = Scan(sources, options)
    duplicates = scan.compare_with(corpus, on_row=lambda: None)
    with transaction.atomic():
        fields = {"made_corpus": not corpus, "options": asdict(options), "touched": timezone.now()}
        corpus = corpus or _new_corpus(project, user, corpus_name, options)
        import_ = _create(project, user, sources, corpus=corpus, **fields)
    compared, progress = corpus.revision, SignsOfLife(import_)

    def duplicates_in(now: Corpus) -> Duplicates:
        if now.revision == compared and not scan.books:
            return duplicates
        return Scan(sources, options).compare_with(now, progress.counter(Job.Stage.READING, 0))

    try:
        while not import_.is_committed:
            import_.rows.all().delete()
            import_.shared_rows.all().delete()
            storing.try_to_commit(import_, sources, duplicates_in, params, progress)
    except BaseException:
        discard(import_)
        raise
    return import_, scan.log


_import_job = partial(
    JobKind,
    result=attrgetter("corpus_import"),
    is_shown_by_result=True,
    is_superseded=lambda job: Job.objects.filter(corpus_import=job.corpus_import, pk__gt=job.pk).exists(),
)
PREVIEW_JOB = _import_job("preview", gettext_noop("Reading files"), run_preview)
IMPORT_JOB = _import_job("import", gettext_noop("Importing"), run_import, clean_up=remove_abandoned)
