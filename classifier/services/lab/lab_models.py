"""A team's own taggers and word counts, made by jobs."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from operator import attrgetter
from typing import Any

import msgspec
from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.base import ContentFile, File
from django.db import transaction
from django.db.models.fields.files import FieldFile

from classifier.common.messages import ActivityMessage, gettext_noop
from classifier.engine.lab.spelling import Speller, count_words
from classifier.engine.lab.tag_counts import Sentence, count_tags
from classifier.engine.lab.tagging import Tagger, score_taggers
from classifier.formats import Source
from classifier.formats.tagged import read_tagged
from classifier.models import Corpus, Job, LabModel, Project
from classifier.services.corpora import corpora
from classifier.services.db.snapshots import snapshot
from classifier.services.db.storage import stored_source, stored_unless_error
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.lab import lab_files
from classifier.services.projects import activity
from classifier.services.trained_models import model_cache

_HELD_OUT = 5  # one sentence in this many


class _Files(msgspec.Struct):
    train: str
    test: str | None
    encoding: str | None


class _Words(msgspec.Struct):
    corpus_id: int


def begin_tagger(
    project: Project, *, user: User, name: str, train: Source, test: Source | None, encoding: str | None
) -> LabModel:
    made = LabModel(project=project, author=user, kind=LabModel.Kind.TAGGER, name=name)
    with ExitStack() as stack:
        for field, source in ((made.train_upload, train), (made.test_upload, test)):
            if source:
                stack.enter_context(stored_unless_error(field, File(stack.enter_context(source.open()))))
        return _submit(
            made,
            TAGGER_JOB,
            _Files(train.name, test.name if test else None, encoding),
            made.train_upload.size,
        )


def begin_word_counts(corpus: Corpus, *, user: User) -> LabModel:
    made = LabModel(project=corpus.project, author=user, kind=LabModel.Kind.WORD_COUNTS, name=corpus.name)
    return _submit(made, WORD_COUNTS_JOB, _Words(corpus.pk), corpora.size_of([corpus.pk]))


@transaction.atomic
def _submit(made: LabModel, kind: JobKind, arguments: msgspec.Struct, size: int) -> LabModel:
    made.save()
    activity.record(made.project, made.author, ActivityMessage.ADDED_TO_LAB, name=made)
    jobs.submit(
        made.project,
        user=made.author,
        kind=kind,
        title=made.name,
        cost=size,
        arguments=arguments,
        lab_model=made,
    )
    return made


def run_tagger(run: Run) -> None:
    made, files = run.job.lab_model, msgspec.convert(run.job.arguments, _Files)
    assert made

    def sentences(name: str, file: FieldFile, count: Callable[[], None]) -> Iterator[Sentence]:
        for sentence in read_tagged(
            stored_source(name, file), encoding=files.encoding, limits=settings.LIMITS
        ):
            count()
            yield sentence

    def train(stage: Job.Stage, start: float) -> Iterator[Sentence]:
        return sentences(files.train, made.train_upload, run.counter(stage, 0, start))

    counts = tested = count_tags(train(Job.Stage.COUNTING, 0))
    if files.test:
        test = sentences(files.test, made.test_upload, run.counter(Job.Stage.MEASURING, 0, 0.6))
    else:
        tested = count_tags(
            each for n, each in enumerate(train(Job.Stage.CALIBRATING, 0.3), 1) if n % _HELD_OUT
        )
        test = islice(train(Job.Stage.MEASURING, 0.6), _HELD_OUT - 1, None, _HELD_OUT)
    figures = {
        "words": sum(pair.count for pairs in counts.entering.values() for pair in pairs),
        "distinct": len(counts.entering),
        "test_file": files.test,
        "scores": msgspec.to_builtins(score_taggers(Tagger(tested), test)),
    }
    _finish(run, made, lab_files.dumps(counts), figures)


def run_word_counts(run: Run) -> None:
    made = run.job.lab_model
    assert made
    corpus_id = msgspec.convert(run.job.arguments, _Words).corpus_id
    with snapshot() as moment:
        (corpus,) = corpora.corpora_in(moment, made.project, [corpus_id])
        count = run.counter(Job.Stage.COUNTING, moment.of(corpus.rows).count())

        def texts() -> Iterator[str]:
            for title, text in corpora.stream(moment, corpus, corpus.rows, "title", "text"):
                count()
                yield f"{title}\n{text}"

        counts = count_words(texts())
    _finish(run, made, lab_files.dumps(counts), {"words": sum(counts.values()), "distinct": len(counts)})


def _finish(run: Run, made: LabModel, data: bytes, figures: dict[str, Any]) -> None:
    made.figures = figures
    with stored_unless_error(made.file, ContentFile(data)), run.finishing():
        made.save(update_fields=["file", "figures"])


def tagger_of(made: LabModel) -> Tagger:
    return model_cache.cached(
        made, lab_files.load_tagger, lambda t: len(t.counts.entering) * (8 * len(t.tags) + 1000)
    )


def speller_of(made: LabModel) -> Speller:
    return model_cache.cached(made, lab_files.load_speller, lambda speller: 700 * len(speller.counts))


@transaction.atomic
def delete(made: LabModel, *, user: User) -> None:
    made.project.lock()
    activity.record(made.project, user, ActivityMessage.DELETED_FROM_LAB, name=made)
    made.delete()


_lab_job = partial(JobKind, result=attrgetter("lab_model"), is_shown_by_result=True)
TAGGER_JOB = _lab_job("tagger", gettext_noop("Training a tagger"), run_tagger)
WORD_COUNTS_JOB = _lab_job("word-counts", gettext_noop("Counting words"), run_word_counts)
