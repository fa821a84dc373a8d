"""A project's studies: a register profile, two groups compared, or style. Each runs as a job."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

import msgspec
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, Sum
from django.urls import reverse
from django.utils.http import urlencode

import classifier
from classifier.common.errors import GoneError, InputError
from classifier.common.messages import ActivityMessage, Message, StudyMessage, TitleMessage, gettext_noop
from classifier.engine.study.keyness import Keyness, keyness
from classifier.engine.study.passages import Contents, Passage
from classifier.engine.study.profile import Profile, profile
from classifier.engine.study.style import MAX_FEATURES, Style, StyleCounts
from classifier.formats.books import CHAPTER_COLUMN
from classifier.models import Corpus, Job, Project, RowCount, Study
from classifier.services.corpora import corpora
from classifier.services.db.snapshots import Snapshot, snapshot
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity
from classifier.services.study.corpus_passages import PlacedRow, placed_rows
from classifier.services.study.params import Group, StudyParams
from classifier.services.trained_models import candidates, trained_models
from classifier.workflows.studying.function_words import FUNCTION_WORDS, function_words

RESULTS: dict[str, type] = {"profile": Profile, "keyness": Keyness, "style": Style}
_COST = 5  # of a character, against counting it


@transaction.atomic
def start(project: Project, *, user: User, params: StudyParams) -> Job:
    project.lock()
    corpora.require_corpora(project, params.corpus_ids)
    if params.kind == "profile":
        candidates.trained(project, params.model)
    if params.kind == "keyness" and params.groups[0] == Group():
        raise InputError(StudyMessage.NO_FIRST_GROUP)
    _word_list(project, params.word_list)  # This refuses a list that is gone, or of the wrong size.
    title = _name(project.corpora.filter(pk__in=params.corpus_ids), params)
    cost = _COST * corpora.size_of(params.corpus_ids)
    return jobs.submit(project, user=user, kind=STUDY_JOB, title=title, cost=cost, arguments=params)


def _name(sources: Iterable[Corpus], params: StudyParams) -> str:
    return params.work or ", ".join(corpus.name for corpus in sources)


def _word_list(project: Project, key: str) -> tuple[Message | None, tuple[str, ...]]:
    """Return the name and the words of a built-in list or a project's list. An empty key has neither."""
    if not key:
        return None, ()
    if key in FUNCTION_WORDS:
        return Message(FUNCTION_WORDS[key]), function_words(key)
    word_list = project.word_lists.filter(pk=key).first() if trained_models.is_id(key) else None
    if not word_list:
        raise GoneError
    if not 2 <= len(word_list.words) <= MAX_FEATURES:
        raise InputError(StudyMessage.STYLE_LIST_SIZE, limit=MAX_FEATURES)
    return Message(TitleMessage.OWN_NAME, name=word_list), tuple(word_list.words)


def book_corpora(project: Project) -> list[int]:
    """Return the ids of the corpora that were imported by chapter."""
    return list(project.corpora.filter(kept_columns__name=CHAPTER_COLUMN).values_list("pk", flat=True))


@dataclass
class _Reading:
    run: Run
    moment: Snapshot
    sources: Sequence[Corpus]
    contents: Contents = field(default_factory=Contents)

    def rows(self, start: float = 0, end: float = 1, work: str = "") -> Iterator[PlacedRow]:
        """Yield the rows, or those of one work, and move the progress bar from `start` to `end`."""
        total = RowCount.objects.filter(corpus__in=self.sources).aggregate(all=Sum("rows", default=0))["all"]
        count = self.run.counter(Job.Stage.MEASURING, total, start, end)
        only = Q(source=work) | Q(source="", corpus__name=work) if work else None
        return placed_rows(self.moment, self.sources, self.contents, only=only, on_row=count)


def _profile(reading: _Reading, params: StudyParams) -> tuple[Profile, Message]:
    candidate = candidates.trained(reading.run.job.project, params.model)
    assert candidate.model
    result = profile(candidate.model, (row.passage for row in reading.rows()), reading.contents)
    if not result.works:
        raise InputError(StudyMessage.NO_ROWS)
    return result, candidate.name


def _keyness(reading: _Reading, params: StudyParams) -> tuple[Keyness, None]:
    def members() -> Iterator[tuple[int, Passage]]:
        """Yield each passage of either group, with 0 for the first group and 1 for the second."""
        first, second = params.groups
        is_rest = second == Group()
        for row in reading.rows():
            if not row.number:  # It is front matter.
                continue
            in_first = first.has(row)
            in_second = not in_first if is_rest else second.has(row)
            if in_first and in_second:
                raise InputError(StudyMessage.GROUPS_OVERLAP)
            if in_first or in_second:
                yield (0 if in_first else 1), row.passage

    return keyness(members(), params.unit), None


def _style(reading: _Reading, params: StudyParams) -> tuple[Style, Message | None]:
    """Analyse the chosen works' style, with every other work of the project's books as a control."""
    project = reading.run.job.project
    name, listed = _word_list(project, params.word_list)
    features = MAX_FEATURES if listed else params.features
    chosen = (row.passage for row in reading.rows(0, 0.5, params.work))
    style = StyleCounts(chosen, reading.contents, params.unit, listed).style(features)

    studied_works = {place.work for place in style.chapters}
    control_ids = set(book_corpora(project))
    if params.work:  # The chosen corpora may hold other works too.
        control_ids.update(params.corpus_ids)
    others = _Reading(reading.run, reading.moment, corpora.corpora_in(reading.moment, project, control_ids))
    controls = (row.passage for row in others.rows(0.5, 1) if row.work not in studied_works)
    control_counts = StyleCounts(controls, others.contents, params.unit, listed)
    style.works += control_counts.splits(features, is_control=True)
    return style, name


# Each returns its result, and the name of the model or word list that it used.
_ANALYSES: dict[str, Callable[[_Reading, StudyParams], tuple[Any, Message | None]]] = {
    "profile": _profile,
    "keyness": _keyness,
    "style": _style,
}


def run_study(run: Run) -> None:
    project = run.job.project
    params = msgspec.convert(run.job.arguments, StudyParams)
    with snapshot() as moment:
        reading = _Reading(run, moment, corpora.corpora_in(moment, project, params.corpus_ids))
        result, tool = _ANALYSES[params.kind](reading, params)
    with run.finishing():
        study = project.studies.create(
            author=run.job.author,
            kind=params.kind,
            name=_name(reading.sources, params),
            params=run.job.arguments,
            tool=tool.to_json() if tool else None,
            revisions={corpus.pk: corpus.revision for corpus in reading.sources},
            is_cut=reading.contents.is_cut,
            result=msgspec.to_builtins(result),
            wenbai=classifier.__version__,
        )
        Job.objects.filter(pk=run.job.pk).update(study=study)
        activity.record(project, run.job.author, ActivityMessage.STUDIED, name=study)


def params_of(study: Study) -> StudyParams:
    return msgspec.convert(study.params, StudyParams)


def result_of(study: Study) -> Any:
    return msgspec.convert(study.result, RESULTS[study.kind])


def is_outdated(study: Study) -> bool:
    now = study.project.corpora.filter(pk__in=study.revisions).values_list("pk", "revision")
    return {str(pk): revision for pk, revision in now} != study.revisions


@transaction.atomic
def delete_study(study: Study, *, user: User) -> None:
    study.project.lock()
    activity.record(study.project, user, ActivityMessage.DELETED_STUDY, name=study)
    study.delete()


def form_address(project_id: int, params: StudyParams) -> str:
    """Return the address of the study's form, filled in with these settings."""
    filled = msgspec.to_builtins(params)
    for prefix, group in zip("ab", filled.pop("groups"), strict=True):
        filled |= {f"{prefix}-{name}": value for name, value in group.items()}
    return f"{reverse('new_study', args=[project_id, params.kind])}?{urlencode(filled, doseq=True)}"


STUDY_JOB = JobKind(
    "study",
    gettext_noop("Studying texts"),
    run_study,
    attrgetter("study"),
    form_address=lambda job: form_address(job.project_id, msgspec.convert(job.arguments, StudyParams)),
)
