"""A corpus's classes, each with its guidance and its key."""

from collections import Counter
from collections.abc import Sequence

import msgspec
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction

from classifier.common.errors import ConflictError, InputError
from classifier.common.messages import ActivityMessage, LabellingMessage
from classifier.engine.training.semi_supervised import MAX_CLASSES
from classifier.models import Corpus, Labelling
from classifier.services.corpora.row_counts import Summary
from classifier.services.projects import activity

KEYS = "123456789ABCDEGHIJKMNOPQRTVWXYZ0"  # The page uses F, L, S and U.
MAX_GUIDANCE = 200


class LabelClass(msgspec.Struct, frozen=True):
    label: str
    guidance: str = ""
    key: str = ""


def labelling_of(corpus: Corpus) -> Labelling | None:
    if found := Labelling.objects.filter(corpus=corpus).first():
        found.corpus, found.project = corpus, corpus.project
    return found


def classes_of(corpus: Corpus, labelling: Labelling | None) -> list[LabelClass]:
    """Those that were named, and then any other label that a row has."""
    named = msgspec.convert(labelling.classes if labelling else [], list[LabelClass])
    others = set(Summary(corpus).names) - {each.label for each in named}
    return keyed([*named, *map(LabelClass, sorted(others))])


def keyed(classes: Sequence[LabelClass], *, taken: str = "") -> list[LabelClass]:
    free = iter([key for key in KEYS if key not in taken and all(key != each.key for each in classes)])
    return [msgspec.structs.replace(each, key=each.key or next(free, "")) for each in classes]


@transaction.atomic
def set_classes(
    corpus: Corpus, *, user: User, classes: Sequence[LabelClass], overlap: int | None, version: int
) -> Labelling:
    """`corpus.project` has the user's role. `version` is 0 for a corpus that has no classes yet."""
    corpus.lock()
    labelling = labelling_of(corpus) or Labelling(project=corpus.project, corpus=corpus, author=user)
    _check(classes)
    overlap = labelling.overlap if overlap is None else overlap
    if overlap != labelling.overlap and not corpus.project.can_manage:
        raise PermissionDenied
    stored = msgspec.to_builtins(keyed(classes))
    if (stored, overlap) == (labelling.classes, labelling.overlap):
        return labelling
    if version != labelling.version:
        raise ConflictError(LabellingMessage.CLASSES_CHANGED_MEANWHILE)
    labelling.classes, labelling.overlap, labelling.version = stored, overlap, version + 1
    labelling.save()
    labelling.items.filter(touched=None).delete()  # The new overlap decides which are labelled twice.
    activity.record(corpus.project, user, ActivityMessage.SET_CLASSES, corpus=corpus)
    return labelling


def _check(classes: Sequence[LabelClass]) -> None:
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise InputError(LabellingMessage.CLASS_COUNT, limit=MAX_CLASSES)
    for key in (each.key for each in classes if each.key not in KEYS):
        raise InputError(LabellingMessage.BAD_KEY, key=key)
    for values in ((each.label for each in classes), (each.key for each in classes if each.key)):
        for value, count in Counter(values).most_common(1):
            if count > 1:
                raise InputError(LabellingMessage.GIVEN_TWICE, value=value)


def keep_keys(labelling: Labelling) -> None:
    """Stores the keys that newer labels have got, so that later ones cannot shift them."""
    stored = msgspec.to_builtins(classes_of(labelling.corpus, labelling))
    if len(stored) > MAX_CLASSES:
        raise InputError(LabellingMessage.CLASS_COUNT, limit=MAX_CLASSES)
    if stored != labelling.classes:
        labelling.classes, labelling.version = stored, labelling.version + 1
        labelling.save(update_fields=["classes", "version"])
