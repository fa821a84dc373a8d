"""A project's studies: a register profile, two groups compared, or style. Each runs as a job."""

from operator import attrgetter
from typing import Any

import msgspec
from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlencode

import classifier
from classifier.common.messages import ActivityMessage, gettext_noop
from classifier.engine.study.grouped_profile import GroupedProfile
from classifier.engine.study.keyness import Keyness
from classifier.engine.study.profile import Profile
from classifier.engine.study.style import Style
from classifier.models import Job, Project, Study
from classifier.services.corpora import corpora
from classifier.services.db.snapshots import snapshot
from classifier.services.jobs import jobs
from classifier.services.jobs.kind import JobKind
from classifier.services.jobs.runner import Run
from classifier.services.projects import activity
from classifier.services.study.comparisons import KeynessParams
from classifier.services.study.params import StudyParams
from classifier.services.study.profiles import ProfileParams
from classifier.services.study.reading import Reading
from classifier.services.study.styles import StyleParams

RESULTS: dict[str, type] = {"profile": Profile, "keyness": Keyness, "style": Style}
_COST = 5  # of a character, against counting it


@transaction.atomic
def start(project: Project, *, user: User, params: StudyParams) -> Job:
    project.lock()
    corpora.require_corpora(project, params.corpus_ids)
    params = params.as_now()
    params.check(project)
    title = params.name(project.corpora.filter(pk__in=params.corpus_ids))
    cost = _COST * corpora.size_of(params.corpus_ids)
    return jobs.submit(project, user=user, kind=STUDY_JOB, title=title, cost=cost, arguments=params)


def run_study(run: Run) -> None:
    project = run.job.project
    params = params_from(run.job.arguments).as_now()
    with snapshot() as moment:
        reading = Reading(run, moment, corpora.corpora_in(moment, project, params.corpus_ids))
        result, tool = params.analyse(reading)
    with run.finishing():
        study = project.studies.create(
            author=run.job.author,
            kind=params.kind,
            name=params.name(reading.sources),
            params=run.job.arguments,
            tool=tool.to_json() if tool else None,
            revisions={corpus.pk: corpus.revision for corpus in (*reading.sources, *reading.controls)},
            is_cut=reading.contents.is_cut,
            result=msgspec.to_builtins(result),
            wenbai=classifier.__version__,
        )
        Job.objects.filter(pk=run.job.pk).update(study=study)
        activity.record(project, run.job.author, ActivityMessage.STUDIED, name=study)


def params_from(values: dict[str, Any]) -> Any:
    """Return the settings of the kind of study that `values["kind"]` names."""
    return msgspec.convert(values, ProfileParams | KeynessParams | StyleParams)


def params_of(study: Study) -> Any:
    return params_from(study.params).as_now()


def result_of(study: Study) -> Any:
    if study.kind == Study.Kind.PROFILE and params_of(study).by:
        return msgspec.convert(study.result, GroupedProfile)
    return msgspec.convert(study.result, RESULTS[study.kind])


def is_outdated(study: Study) -> bool:
    """Say whether a corpus that the study read, if only for controls, has since changed or gone."""
    now = study.project.corpora.filter(pk__in=study.revisions).values_list("pk", "revision")
    return {str(pk): revision for pk, revision in now} != study.revisions


@transaction.atomic
def delete_study(study: Study, *, user: User) -> None:
    study.project.lock()
    activity.record(study.project, user, ActivityMessage.DELETED_STUDY, name=study)
    study.delete()


def form_address(project_id: int, params: StudyParams) -> str:
    """Return the address of the study's form, filled in with these settings."""
    query = urlencode(params.form_values(), doseq=True)
    return f"{reverse('new_study', args=[project_id, params.kind])}?{query}"


STUDY_JOB = JobKind(
    "study",
    gettext_noop("Studying texts"),
    run_study,
    attrgetter("study"),
    form_address=lambda job: form_address(job.project_id, params_from(job.arguments).as_now()),
)
