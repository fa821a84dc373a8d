"""The steps of a training that differ for multi-label corpora."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from django.conf import settings

from classifier.common.errors import InputError
from classifier.common.label_sets import LabelSetExample
from classifier.common.messages import TrainingMessage
from classifier.engine.examples import classes_of, require_class_limit
from classifier.engine.multi_label import training
from classifier.engine.multi_label.model import MultiLabelModel
from classifier.engine.multi_label.recipe import recipe
from classifier.engine.progress import within
from classifier.engine.training.costs import training_cost
from classifier.engine.training.seen_texts import SeenTexts
from classifier.models import Corpus, Job, RowCount, Split
from classifier.services.corpora import corpora, label_sets
from classifier.services.db.snapshots import Snapshot
from classifier.services.jobs.runner import Run

# The shares of the progress bar that are full once the rows are read, and once the model is fitted.
_READ_AT = 0.1
_FITTED_AT = 0.95


def checked_cost(sources: Sequence[Corpus], changes: Mapping[str, Any]) -> float:
    """Return the cost of training for each character, or raise InputError if the training would fail."""
    chosen = recipe(changes)
    seed_words = chosen.features.seed_words
    counts = RowCount.objects.filter(corpora.labelled(Split.TRAIN), corpus__in=sources, rows__gt=0)
    different_sets = counts.values("label").distinct().count()
    if different_sets == 0 and not seed_words:
        raise InputError(TrainingMessage.NO_LABELLED_ROWS)
    if different_sets == 1 and not seed_words:
        raise InputError(TrainingMessage.ONE_LABEL_SET)
    labels = classes_of(label_sets.sizes(sources, Split.TRAIN), seed_words)
    require_class_limit(len(labels), settings.LIMITS.classes)
    return training_cost([chosen], len(labels))


def train(
    run: Run,
    database: Snapshot,
    sources: Sequence[Corpus],
    changes: Mapping[str, Any],
    seen: SeenTexts,
    *,
    on_read: Callable[[], None],
) -> MultiLabelModel:
    """Return the trained model, and note its training texts in `seen`. `on_read` ends the snapshot."""

    def examples() -> Iterator[LabelSetExample]:
        counter = partial(run.counter, Job.Stage.COUNTING, end=_READ_AT)
        yield from seen.noting(label_sets.examples(database, sources, Split.TRAIN, counter))
        on_read()

    return training.train(
        examples(),
        recipe(changes),
        picked=corpora.picked_texts(database, sources),
        max_classes=settings.LIMITS.classes,
        on_stage=lambda stage: run.enter(Job.Stage(stage)),
        on_progress=within(run.advance, _READ_AT, _FITTED_AT),
    )
