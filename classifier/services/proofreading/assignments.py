"""A class's compositions in a project: upload, proofread, note and delete."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from operator import attrgetter

import msgspec
from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.db.models import Count, Sum
from django.db.models.functions import Length

from classifier import models
from classifier.common.chunking import chunks
from classifier.common.errors import ConflictError
from classifier.common.messages import ActivityMessage, Message, ProofreadingMessage, gettext_noop
from classifier.engine.proofreading.detector import Strictness
from classifier.engine.proofreading.proofreader import RawFlags
from classifier.formats import Source
from classifier.formats.compositions import (
    ClassOptions,
    Composition,
    open_class,
    read_compositions,
    require_room,
    with_distinct_names,
)
from classifier.models import Assignment, Job, Project, Submission, WordList
from classifier.services.corpora import word_lists
from classifier.services.db.storage import stored_source, stored_unless_error
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity
from classifier.workflows.marking import notes
from classifier.workflows.marking.built_in_proofreader import built_in_proofreader
from classifier.workflows.marking.hand_back import Originals
from classifier.workflows.marking.marked_compositions import MarkedComposition

_STEP_CHARACTERS = 50_000


class ProofreadingParams(msgspec.Struct, frozen=True):
    submissions: list[int]
    options: ClassOptions


def hand_in(assignment: Assignment, *, user: User, sources: Sequence[Source], options: ClassOptions) -> Job:
    """Adds files to the assignment, which may be new."""
    submissions = [Submission(assignment=assignment, name=source.name) for source in sources]
    with ExitStack() as stored:
        for source, submission in zip(sources, submissions, strict=True):
            with source.open() as stream:
                stored.enter_context(stored_unless_error(submission.file, File(stream)))
        cost = sum(each.file.size for each in submissions)
        with transaction.atomic():
            assignment.project.lock()
            if assignment.pk:
                _require_present(assignment)
            else:
                assignment.save()
            for submission in submissions:
                submission.save()
            activity.record(assignment.project, user, ActivityMessage.UPLOADED_COMPOSITIONS, name=assignment)
            return jobs.submit(
                assignment.project,
                user=user,
                kind=PROOFREADING_JOB,
                title=assignment.name,
                cost=cost,
                arguments=ProofreadingParams([each.pk for each in submissions], options),
                assignment=assignment,
            )


def _require_present(assignment: Assignment) -> None:
    if not Assignment.objects.filter(pk=assignment.pk).exists():
        raise ConflictError(ProofreadingMessage.ASSIGNMENT_DELETED)


def _sources(submissions: Iterable[Submission]) -> list[Source]:
    return [stored_source(each.name, each.file) for each in submissions]


def run_proofreading(run: Run) -> None:
    assignment, params = run.job.assignment, msgspec.convert(run.job.arguments, ProofreadingParams)
    assert assignment
    run.enter(Job.Stage.READING)
    sources, notices = _sources(assignment.submissions.filter(pk__in=params.submissions)), list[Message]()
    read = read_compositions(sources, params.options, settings.LIMITS, notices.append)
    findings, count = dict[str, RawFlags](), run.counter(Job.Stage.SCORING, len(read))
    for texts in chunks((each.text for each in read), str, characters=_STEP_CHARACTERS):
        findings |= dict(zip(texts, built_in_proofreader().find(texts), strict=True))
        count(len(texts))
    with run.finishing():
        present = assignment.compositions.aggregate(count=Count("pk"), size=Sum(Length("text"), default=0))
        new = [
            each
            for each in read
            if not assignment.compositions.filter(name=each.name, text=each.text).exists()
        ]
        require_room(
            present["count"] + len(new), present["size"] + sum(len(e.text) for e in new), settings.LIMITS
        )
        if len(new) < len(read):
            twice = ProofreadingMessage.ALREADY_HERE
            notices.append(Message(twice, count=len(read) - len(new)))
        models.Composition.objects.bulk_create(
            models.Composition(
                assignment=assignment, **vars(each), findings=msgspec.to_builtins(findings[each.text])
            )
            for each in with_distinct_names(new, assignment.compositions.values_list("name", flat=True))
        )
        assignment.refresh_from_db(fields=["notices"])
        assignment.notices += [
            stored for each in notices if (stored := each.to_json()) not in assignment.notices
        ]
        assignment.save(update_fields=["notices"])


PROOFREADING_JOB = JobKind(
    "proofread",
    gettext_noop("Proofreading"),
    run_proofreading,
    attrgetter("assignment"),
    is_shown_by_result=True,
)


def allowed_words(project: Project) -> tuple[str, ...]:
    lists = project.word_lists.filter(kind=WordList.Kind.ALLOWED).values_list("words", flat=True)
    return tuple(word for words in lists for word in words)


@transaction.atomic
def allow(project: Project, *, user: User, word: str) -> None:
    word_lists.add_word(
        word_lists.first_list(project, user=user, kind=WordList.Kind.ALLOWED), user=user, word=word
    )


def marked(assignment: Assignment, *, only: int | None = None) -> list[MarkedComposition]:
    stored = assignment.compositions.prefetch_related("notes")
    strictness, allowed = (
        msgspec.convert(assignment.strictness, Strictness),
        allowed_words(assignment.project),
    )
    return [
        MarkedComposition(
            each.pk,
            Composition(each.name, each.text, each.docx),
            msgspec.convert(each.findings, RawFlags),
            _notes_of(each),
            strictness,
            allowed,
        )
        for each in (stored if only is None else stored.filter(pk=only))
    ]


def _notes_of(composition: models.Composition) -> list[notes.Note]:
    return [notes.Note(each.start, each.end, each.dismissed, each.remark) for each in composition.notes.all()]


def notices_of(assignment: Assignment) -> list[Message]:
    return list(map(Message.from_json, assignment.notices))


@contextmanager
def originals(assignment: Assignment) -> Iterator[Originals]:
    """They are opened only if they are needed."""
    with ExitStack() as opened:

        @cache
        def files() -> list[Source]:
            sources = _sources(assignment.submissions.all())
            return opened.enter_context(open_class(sources, settings.LIMITS))

        yield files


@transaction.atomic
def change_notes(composition: models.Composition, *, user: User, changes: Sequence[notes.Change]) -> bool:
    """Returns whether a remark was joined to one that a colleague had written meanwhile."""
    composition.assignment.project.lock()
    if not models.Composition.objects.filter(pk=composition.pk).exists():
        raise ConflictError(ProofreadingMessage.ASSIGNMENT_DELETED)
    before = set(_notes_of(composition))
    after, was_merged = notes.changed(before, changes, composition.text)
    for note in before.difference(after):
        composition.notes.filter(start=note.start, end=note.end).delete()
    for note in set(after) - before:
        composition.notes.create(author=user, **msgspec.structs.asdict(note))
    return was_merged


@transaction.atomic
def update(assignment: Assignment, *, user: User, **settings: str) -> None:
    """Its name, its strictness or both."""
    assignment.project.lock()
    Assignment.objects.filter(pk=assignment.pk).update(**settings)
    activity.record(assignment.project, user, ActivityMessage.CHANGED_ASSIGNMENT, name=assignment)


@transaction.atomic
def delete_composition(composition: models.Composition, *, user: User) -> None:
    project = composition.assignment.project
    project.lock()
    activity.record(project, user, ActivityMessage.DELETED_COMPOSITION, name=composition)
    composition.delete()


@transaction.atomic
def delete_assignment(assignment: Assignment, *, user: User) -> None:
    assignment.project.lock()
    jobs.cancel_all(assignment.jobs.all())
    activity.record(assignment.project, user, ActivityMessage.DELETED_ASSIGNMENT, name=assignment)
    assignment.delete()
