"""Names the classes that a corpus's queue offers, each with its guidance and its key."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction

from classifier.common.errors import ConflictError, InputError
from classifier.common.messages import ActivityMessage, LabellingMessage
from classifier.engine.training.semi_supervised import MAX_CLASSES
from classifier.models import Corpus, Label, Labelling
from classifier.services.cards import keys
from classifier.services.corpora import label_sets, labels
from classifier.services.labelling import second_opinions
from classifier.services.projects import activity

MAX_GUIDANCE = 200


class NamedClass(NamedTuple):
    """A class as a person describes it."""

    label: str
    guidance: str = ""
    key: str = ""


def labelling_of(corpus: Corpus) -> Labelling | None:
    labelling = Labelling.objects.filter(corpus=corpus).first()
    if labelling:
        labelling.corpus = corpus
        labelling.project = corpus.project
    return labelling


def described(classes: Sequence[Label]) -> list[NamedClass]:
    return [NamedClass(label.name, label.guidance, label.key) for label in classes]


@transaction.atomic
def set_classes(
    corpus: Corpus, *, user: User, classes: Sequence[NamedClass], overlap: int | None, version: int
) -> Labelling:
    """Store the classes and the overlap. `version` is 0 at first. `corpus.project` has the role."""
    corpus.lock()
    labelling = labelling_of(corpus) or Labelling(project=corpus.project, corpus=corpus, author=user)
    _check(corpus, classes)
    overlap = labelling.overlap if overlap is None else overlap
    is_new_overlap = overlap != labelling.overlap
    if is_new_overlap and not corpus.project.can_manage:
        raise PermissionDenied
    wanted = [Label(name=each.label, guidance=each.guidance, key=each.key) for each in classes]
    keys.give_keys(wanted)
    named = corpus.labels.exclude(position=None).order_by("position")
    if not is_new_overlap and described(wanted) == described(list(named)):
        return labelling
    if version != labelling.version:
        raise ConflictError(LabellingMessage.CLASSES_CHANGED_MEANWHILE)

    corpus.labels.update(position=None, key="", guidance="")
    for position, (name, guidance, key) in enumerate(described(wanted)):
        labels.named(corpus, name, is_new=True)
        corpus.labels.filter(name=name).update(position=position, guidance=guidance, key=key)
    keys.keep_keys(corpus)
    labelling.overlap = overlap
    labelling.version += 1
    labelling.revision = None  # A round is due, to give new labels their shares and their seed words.
    if labelling.seed_words_id:
        labelling.model_revision = None
    labelling.save()
    if is_new_overlap:
        second_opinions.apply_overlap(labelling)
    activity.record(corpus.project, user, ActivityMessage.SET_CLASSES, corpus=corpus)
    return labelling


def _check_count(corpus: Corpus, count: int) -> None:
    if corpus.is_multi_label and not 1 <= count <= MAX_CLASSES:
        raise InputError(LabellingMessage.LABEL_COUNT, limit=MAX_CLASSES)
    if not corpus.is_multi_label and not 2 <= count <= MAX_CLASSES:
        raise InputError(LabellingMessage.CLASS_COUNT, limit=MAX_CLASSES)


def _check(corpus: Corpus, classes: Sequence[NamedClass]) -> None:
    _check_count(corpus, len(classes))
    chosen_keys = [named.key for named in classes if named.key]
    for key in chosen_keys:
        if key not in keys.KEYS:
            raise InputError(LabellingMessage.BAD_KEY, key=key)
    for values in ([named.label for named in classes], chosen_keys):
        for value, count in Counter(values).items():
            if count > 1:
                raise InputError(LabellingMessage.GIVEN_TWICE, value=value)


def add_classes(labelling: Labelling, label: Label) -> None:
    """Name a label that was typed, or each in a set, so that it keeps its place and key even without rows."""
    unnamed = [part.pk for part in label_sets.parts_of(label) if part.position is None]
    if not unnamed:
        return
    classes = keys.classes_of(labelling.corpus, also=unnamed)
    _check_count(labelling.corpus, len(classes))
    for position, each in enumerate(classes):
        each.position = position
    Label.objects.bulk_update(classes, ["position", "key"])
    labelling.version += 1
    labelling.save(update_fields=["version"])
