"""Training a project's models, and loading them."""

from collections.abc import Sequence
from functools import lru_cache, partial

import msgspec
from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max

from classifier.engine import model_file
from classifier.engine.model import Model
from classifier.engine.presets import PRESETS, with_lists
from classifier.engine.training import Stage, train
from classifier.errors import InputError, gettext_noop
from classifier.models import Job, Project, Split, TrainedModel, WordList
from classifier.services import activity, corpora, jobs, projects
from classifier.services.running import Run

_STAGE_STARTS = {Stage.COUNTING: 0, Stage.CALIBRATING: 0.6, Stage.FITTING: 0.8}


class Order(msgspec.Struct, frozen=True):
    """What to train. Rows and lists are read when the job runs, so a retry sees any corrections."""

    name: str
    preset: str
    corpus_ids: list[int]
    list_ids: list[int]
    keywords_only: bool = False


def start_training(project: Project, *, user: User, order: Order) -> Job:
    return jobs.submit(project, user=user, kind=Job.Kind.TRAIN, title=order.name, arguments=order)


def run_training(run: Run) -> None:
    project, order = run.job.project, msgspec.convert(run.job.arguments, Order)
    sources = list(project.corpora.filter(pk__in=order.corpus_ids))
    lists = list(project.word_lists.filter(pk__in=order.list_ids))
    stopwords, keywords = (_words(lists, kind) for kind in (WordList.Kind.STOPWORDS, WordList.Kind.KEYWORDS))
    recipe = with_lists(
        PRESETS[order.preset], stopwords=stopwords, keywords=keywords, keywords_only=order.keywords_only
    )
    _require_all(project, order)
    model = train(
        corpora.labelled_examples(sources, Split.TRAIN, partial(run.counter, Job.Stage.COUNTING, end=0.6)),
        recipe,
        max_classes=settings.LIMITS.classes,
        on_stage=lambda stage: run.report(Job.Stage(stage), _STAGE_STARTS[stage]),
    )
    # A corpus that was deleted meanwhile has been read only in part.
    _require_all(project, order)
    stored = TrainedModel(
        project=project,
        author=run.job.author,
        name=order.name,
        preset=order.preset,
        corpus_names=[corpus.name for corpus in sources],
        list_names=[word_list.name for word_list in lists],
        rows=int(model.counts.documents.sum()),
        held_out_accuracy=model.held_out.accuracy if model.held_out else None,
    )
    content = ContentFile(model_file.dumps(model))
    with run.finishing():
        projects.lock(project)
        stored.version = _next_version(project, order.name)
        stored.file.save("model", content)
        Job.objects.filter(pk=run.job.pk).update(model=stored)
        activity.record(project, stored.author, gettext_noop("trained the model “%(name)s”"), name=stored)


def _next_version(project: Project, name: str) -> int:
    return (project.trained_models.filter(name=name).aggregate(last=Max("version"))["last"] or 0) + 1


def _words(lists: Sequence[WordList], kind: str) -> list[str]:
    return sorted({word for word_list in lists if word_list.kind == kind for word in word_list.words})


def _require_all(project: Project, order: Order) -> None:
    for objects, ids in ((project.corpora, order.corpus_ids), (project.word_lists, order.list_ids)):
        if objects.filter(pk__in=ids).count() < len(ids):
            raise InputError(
                gettext_noop("A corpus or word list that this job needs has been deleted. Start a new one.")
            )


def load(stored: TrainedModel) -> Model:
    return _load(stored.file.name)


@lru_cache(maxsize=4)
def _load(file_name: str) -> Model:
    with default_storage.open(file_name) as file:
        return model_file.loads(file.read(), limits=settings.LIMITS)


@transaction.atomic
def delete_model(stored: TrainedModel, *, user: User) -> None:
    activity.record(stored.project, user, gettext_noop("deleted the model “%(name)s”"), name=stored)
    stored.delete()
