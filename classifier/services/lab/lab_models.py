"""A team's own taggers and word counts, built by jobs."""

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


class _TaggerParams(msgspec.Struct):
    train: str
    test: str | None
    encoding: str | None


class _WordCountParams(msgspec.Struct):
    corpus_id: int


def begin_tagger(
    project: Project, *, user: User, name: str, train: Source, test: Source | None, encoding: str | None
) -> LabModel:
    lab_model = LabModel(project=project, author=user, kind=LabModel.Kind.TAGGER, name=name)
    with ExitStack() as stack:
        for field, source in ((lab_model.train_upload, train), (lab_model.test_upload, test)):
            if source:
                stream = stack.enter_context(source.open())
                stack.enter_context(stored_unless_error(field, File(stream)))
        return _submit(
            lab_model,
            TAGGER_JOB,
            _TaggerParams(train.name, test.name if test else None, encoding),
            lab_model.train_upload.size,
        )


def begin_word_counts(corpus: Corpus, *, user: User) -> LabModel:
    lab_model = LabModel(
        project=corpus.project, author=user, kind=LabModel.Kind.WORD_COUNTS, name=corpus.name
    )
    return _submit(lab_model, WORD_COUNTS_JOB, _WordCountParams(corpus.pk), corpora.size_of([corpus.pk]))


@transaction.atomic
def _submit(lab_model: LabModel, kind: JobKind, arguments: msgspec.Struct, size: int) -> LabModel:
    lab_model.save()
    activity.record(lab_model.project, lab_model.author, ActivityMessage.ADDED_TO_LAB, name=lab_model)
    jobs.submit(
        lab_model.project,
        user=lab_model.author,
        kind=kind,
        title=lab_model.name,
        cost=size,
        arguments=arguments,
        lab_model=lab_model,
    )
    return lab_model


def run_tagger(run: Run) -> None:
    """Count a tagger's file, and test the tagger on a second file or else on held-out sentences."""
    lab_model = run.job.lab_model
    files = msgspec.convert(run.job.arguments, _TaggerParams)
    assert lab_model

    def sentences(name: str, file: FieldFile, count: Callable[[], None]) -> Iterator[Sentence]:
        for sentence in read_tagged(
            stored_source(name, file), encoding=files.encoding, limits=settings.LIMITS
        ):
            count()
            yield sentence

    def train(stage: Job.Stage, start: float) -> Iterator[Sentence]:
        return sentences(files.train, lab_model.train_upload, run.counter(stage, 0, start))

    counts = count_tags(train(Job.Stage.COUNTING, 0))
    if files.test:
        tested_counts = counts
        test = sentences(files.test, lab_model.test_upload, run.counter(Job.Stage.MEASURING, 0, 0.6))
    else:
        numbered = enumerate(train(Job.Stage.CALIBRATING, 0.3), 1)
        tested_counts = count_tags(sentence for number, sentence in numbered if number % _HELD_OUT != 0)
        test = islice(train(Job.Stage.MEASURING, 0.6), _HELD_OUT - 1, None, _HELD_OUT)
    figures = {
        "words": sum(pair.count for pairs in counts.entering.values() for pair in pairs),
        "distinct": len(counts.entering),
        "test_file": files.test,
        "scores": msgspec.to_builtins(score_taggers(Tagger(tested_counts), test)),
    }
    _finish(run, lab_model, lab_files.dumps(counts), figures)


def run_word_counts(run: Run) -> None:
    lab_model = run.job.lab_model
    assert lab_model
    corpus_id = msgspec.convert(run.job.arguments, _WordCountParams).corpus_id
    with snapshot() as moment:
        (corpus,) = corpora.corpora_in(moment, lab_model.project, [corpus_id])
        count = run.counter(Job.Stage.COUNTING, moment.of(corpus.rows).count())

        def texts() -> Iterator[str]:
            for title, text in corpora.stream(moment, corpus, corpus.rows, "title", "text"):
                count()
                yield f"{title}\n{text}"

        counts = count_words(texts())
    _finish(run, lab_model, lab_files.dumps(counts), {"words": sum(counts.values()), "distinct": len(counts)})


def _finish(run: Run, lab_model: LabModel, data: bytes, figures: dict[str, Any]) -> None:
    lab_model.figures = figures
    with stored_unless_error(lab_model.file, ContentFile(data)), run.finishing():
        lab_model.save(update_fields=["file", "figures"])


def tagger_of(lab_model: LabModel) -> Tagger:
    def bytes_in_memory(tagger: Tagger) -> int:
        return len(tagger.counts.entering) * (8 * len(tagger.tags) + 1000)

    return model_cache.cached(lab_model, lab_files.load_tagger, bytes_in_memory)


def speller_of(lab_model: LabModel) -> Speller:
    def bytes_in_memory(speller: Speller) -> int:
        return 700 * len(speller.counts)

    return model_cache.cached(lab_model, lab_files.load_speller, bytes_in_memory)


@transaction.atomic
def delete(lab_model: LabModel, *, user: User) -> None:
    lab_model.project.lock()
    activity.record(lab_model.project, user, ActivityMessage.DELETED_FROM_LAB, name=lab_model)
    lab_model.delete()


_lab_job = partial(JobKind, result=attrgetter("lab_model"), is_shown_by_result=True)
TAGGER_JOB = _lab_job("tagger", gettext_noop("Training a tagger"), run_tagger)
WORD_COUNTS_JOB = _lab_job("word-counts", gettext_noop("Counting words"), run_word_counts)
