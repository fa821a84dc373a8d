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
from classifier.engine.proofreading.marks import Strictness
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
from classifier.models import Assignment, Job, Submission
from classifier.services.db.storage import stored_source, stored_unless_error
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity
from classifier.services.proofreading import everywhere
from classifier.workflows.marking import notes
from classifier.workflows.marking.built_in_proofreader import built_in_proofreader
from classifier.workflows.marking.hand_back import Originals
from classifier.workflows.marking.marked_compositions import MarkedComposition

_STEP_CHARACTERS = 50_000


class ProofreadingParams(msgspec.Struct, frozen=True):
    submissions: list[int]
    options: ClassOptions


def hand_in(assignment: Assignment, *, user: User, sources: Sequence[Source], options: ClassOptions) -> Job:
    """Add files to the assignment, which may be new, and queue their proofreading."""
    submissions = [Submission(assignment=assignment, name=source.name) for source in sources]
    with ExitStack() as stored:
        for source, submission in zip(sources, submissions, strict=True):
            with source.open() as stream:
                stored.enter_context(stored_unless_error(submission.file, File(stream)))
        cost = sum(submission.file.size for submission in submissions)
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
                arguments=ProofreadingParams([submission.pk for submission in submissions], options),
                assignment=assignment,
            )


def _require_present(assignment: Assignment) -> None:
    if not Assignment.objects.filter(pk=assignment.pk).exists():
        raise ConflictError(ProofreadingMessage.ASSIGNMENT_DELETED)


def _sources(submissions: Iterable[Submission]) -> list[Source]:
    return [stored_source(submission.name, submission.file) for submission in submissions]


def run_proofreading(run: Run) -> None:
    assignment = run.job.assignment
    assert assignment
    params = msgspec.convert(run.job.arguments, ProofreadingParams)
    run.enter(Job.Stage.READING)
    sources = _sources(assignment.submissions.filter(pk__in=params.submissions))
    notices: list[Message] = []
    compositions = read_compositions(sources, params.options, settings.LIMITS, notices.append)
    findings_by_text: dict[str, RawFlags] = {}
    count = run.counter(Job.Stage.SCORING, len(compositions))
    for texts in chunks((composition.text for composition in compositions), str, characters=_STEP_CHARACTERS):
        findings_by_text.update(zip(texts, built_in_proofreader().find(texts), strict=True))
        count(len(texts))
    with run.finishing():
        new = [
            composition
            for composition in compositions
            if not assignment.compositions.filter(name=composition.name, text=composition.text).exists()
        ]
        if len(new) < len(compositions):
            notices.append(Message(ProofreadingMessage.ALREADY_HERE, count=len(compositions) - len(new)))
        _store_compositions(assignment, new, findings_by_text)
        _add_notices(assignment, notices)


def _store_compositions(
    assignment: Assignment, new: list[Composition], findings_by_text: dict[str, RawFlags]
) -> None:
    present = assignment.compositions.aggregate(count=Count("pk"), size=Sum(Length("text"), default=0))
    new_size = sum(len(composition.text) for composition in new)
    require_room(present["count"] + len(new), present["size"] + new_size, settings.LIMITS)
    taken_names = assignment.compositions.values_list("name", flat=True)
    models.Composition.objects.bulk_create(
        models.Composition(
            assignment=assignment,
            **vars(composition),
            findings=msgspec.to_builtins(findings_by_text[composition.text]),
        )
        for composition in with_distinct_names(new, taken_names)
    )


def _add_notices(assignment: Assignment, notices: list[Message]) -> None:
    """Store the notices that no earlier upload gave."""
    assignment.refresh_from_db(fields=["notices"])
    as_json = [notice.to_json() for notice in notices]
    assignment.notices += [notice for notice in as_json if notice not in assignment.notices]
    assignment.save(update_fields=["notices"])


PROOFREADING_JOB = JobKind(
    "proofread",
    gettext_noop("Proofreading"),
    run_proofreading,
    attrgetter("assignment"),
    is_shown_by_result=True,
)


def marked(assignment: Assignment, *, only: int | None = None) -> list[MarkedComposition]:
    """Return the assignment's compositions with their marks, or just the one whose id is `only`."""
    stored = assignment.compositions.prefetch_related("notes")
    if only is not None:
        stored = stored.filter(pk=only)
    strictness = msgspec.convert(assignment.strictness, Strictness)
    allowed = everywhere.allowed_words(assignment.project)
    rules = everywhere.rules_for(assignment)
    return [
        MarkedComposition(
            key=composition.pk,
            composition=Composition(composition.name, composition.text, composition.docx),
            findings=msgspec.convert(composition.findings, RawFlags),
            notes=_notes_of(composition),
            strictness=strictness,
            allowed=allowed,
            rules=rules,
        )
        for composition in stored
    ]


def _notes_of(composition: models.Composition) -> list[notes.Note]:
    return msgspec.convert(list(composition.notes.all()), list[notes.Note], from_attributes=True)


def notices_of(assignment: Assignment) -> list[Message]:
    return list(map(Message.from_json, assignment.notices))


@contextmanager
def originals(assignment: Assignment) -> Iterator[Originals]:
    """Yield a function that returns the uploaded files. They are opened only if it is called."""
    with ExitStack() as opened:

        @cache
        def files() -> list[Source]:
            sources = _sources(assignment.submissions.all())
            return opened.enter_context(open_class(sources, settings.LIMITS))

        yield files


@transaction.atomic
def change_notes(composition: models.Composition, *, user: User, changes: Sequence[notes.Change]) -> bool:
    """Store the changes, and return whether a remark was joined to one that a colleague wrote meanwhile."""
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
def update(assignment: Assignment, *, user: User, **fields: str) -> None:
    """Change the assignment's name, its strictness or both."""
    assignment.project.lock()
    Assignment.objects.filter(pk=assignment.pk).update(**fields)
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
