"""A project's stored models: adding versions, loading them and deleting them."""

from dataclasses import replace
from functools import partial

import numpy as np
from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import QuerySet
from msgspec import structs

from classifier.common.errors import GoneError, InputError, UnreadableModelError
from classifier.common.messages import ActivityMessage, ModelMessage
from classifier.engine.arrays import Integers
from classifier.engine.evaluation.significance import sound_accuracy, sound_micro_f1
from classifier.engine.multi_label import model_file
from classifier.engine.multi_label.model import AnyModel, MultiLabelModel, as_single_label
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.rules import TEXT_RULES
from classifier.models import Project, TrainedModel
from classifier.models.labels import LABEL_LENGTH
from classifier.services.db.storage import read_whole
from classifier.services.projects import activity
from classifier.services.trained_models import model_cache

_FINGERPRINT = np.dtype("<i8")
_MAX_ID_DIGITS = 18


class Version:
    """A model serialised for storing. That is slow, so it is done here, outside any transaction."""

    def __init__(self, stored: TrainedModel, model: AnyModel, fingerprints: Integers | None = None) -> None:
        if isinstance(model, MultiLabelModel):
            stored.is_multi_label = True
            stored.rows = model.rows
            stored.held_out_micro_f1 = sound_micro_f1(model)
        else:
            stored.rows = int(model.counts.documents.sum())
            stored.held_out_accuracy = sound_accuracy(model)
        if fingerprints is not None:
            stored.fingerprints = ContentFile(fingerprints.tobytes(), "seen")
            model = model.with_fingerprints(fingerprints)
        stored.file = ContentFile(model_file.dumps(model, limits=settings.LIMITS), "model")
        self._stored = stored

    @transaction.atomic
    def save(self) -> TrainedModel:
        """Save the model as the next version of its name."""
        stored = self._stored
        stored.project.lock()
        project = Project.objects.filter(pk=stored.project_id)
        versions = project.get().model_versions
        stored.version = versions.get(stored.name, 0) + 1
        versions[stored.name] = stored.version
        project.update(model_versions=versions)
        stored.save()
        return stored


def is_id(key: str) -> bool:
    """Return whether the key is a number that a database id could be."""
    return key.isascii() and key.isdecimal() and len(key) <= _MAX_ID_DIGITS


def single_label_models(project: Project) -> QuerySet[TrainedModel]:
    return project.trained_models.filter(is_multi_label=False)


def load(stored: TrainedModel) -> Model:
    """Return the single-label model, or raise UnreadableModelError or NeedsSingleLabelModelError."""
    return as_single_label(load_any(stored), str(stored))


def load_any(stored: TrainedModel) -> AnyModel:
    """Return the model, of either kind, or raise UnreadableModelError."""
    return model_cache.cached(stored, partial(model_file.loads, limits=settings.LIMITS))


def load_if_readable(stored: TrainedModel) -> AnyModel | None:
    try:
        return load_any(stored)
    except UnreadableModelError:
        return None


def rows_by_label(model: AnyModel) -> dict[str, int]:
    """Return how many training rows had each label. One that has only seed words has none."""
    rows = model.label_rows if isinstance(model, MultiLabelModel) else model.counts.documents
    return dict(zip(model.labels, rows.tolist(), strict=True))


def seen_texts(stored: TrainedModel) -> Integers | None:
    """Return the fingerprints of its training texts, if it was trained here or its file had them."""
    if not stored.fingerprints:
        return None
    return np.frombuffer(read_whole(stored.fingerprints), _FINGERPRINT)


def previous_version(stored: TrainedModel) -> TrainedModel | None:
    """Return the last earlier version of the same kind. One of the other kind could not be compared."""
    earlier = stored.project.trained_models.filter(name=stored.name, version__lt=stored.version)
    return earlier.filter(is_multi_label=stored.is_multi_label).first()


def later_version(stored: TrainedModel) -> TrainedModel | None:
    """Return the newest version, if it was trained after this one. A new threshold is not a training."""
    newest = stored.project.trained_models.filter(name=stored.name).first()
    if newest and _trained_as(newest) > _trained_as(stored):
        return newest
    return None


def _trained_as(stored: TrainedModel) -> int:
    """Return the number of the version whose training gave this one its weights."""
    return stored.weights_from or stored.version


def with_threshold(stored: TrainedModel, *, user: User, confidence: float) -> TrainedModel:
    """Save and return the next version, which has the same weights and decides from this probability up."""
    model = load(stored)
    params = None
    if stored.params:
        changes = {"name": "confidence", "confidence": confidence, "target_accuracy": None}
        params = stored.params | {"changes": stored.params["changes"] | changes}
    # A text rule's accuracy says nothing about the probabilities' verdicts.
    is_measured = stored.held_out_accuracy is not None and model.recipe.rule.name not in TEXT_RULES
    held_out = model.held_out if is_measured else None
    rule = structs.replace(model.recipe.rule, name="confidence", confidence=confidence)
    recipe = structs.replace(model.recipe, rule=rule, target_accuracy=None)
    copy = TrainedModel(
        project=stored.project,
        author=user,
        name=stored.name,
        preset=stored.preset,
        params=params,
        corpus_names=stored.corpus_names,
        label_ids=stored.label_ids,
        list_names=stored.list_names,
        list_copies=ContentFile(read_whole(stored.list_copies), "lists") if stored.list_copies else None,
        learned_titles=stored.learned_titles,
        picked_rows=stored.picked_rows,
        weights_from=_trained_as(stored),
    )
    version = Version(copy, replace(model, recipe=recipe, held_out=held_out), seen_texts(stored))
    with transaction.atomic():
        version.save()
        activity.record(stored.project, user, ActivityMessage.CHANGED_THRESHOLD, name=copy, old=stored)
    return copy


def upload_model(project: Project, *, user: User, name: str, data: bytes) -> TrainedModel:
    model = model_file.loads(data, limits=settings.LIMITS)
    if not all(0 < len(label) <= LABEL_LENGTH and label.isprintable() for label in model.labels):
        raise InputError(ModelMessage.BAD_CLASS_NAME, limit=LABEL_LENGTH)
    stored = TrainedModel(project=project, author=user, name=name, corpus_names=[], list_names=[])
    version = Version(stored, model, model.fingerprints)
    with transaction.atomic():
        version.save()
        activity.record(project, user, ActivityMessage.UPLOADED_MODEL, name=stored)
    return stored


def publish(stored: TrainedModel, *, user: User, published: bool) -> None:
    if published:
        load_any(stored)  # A model that cannot be opened may only be withdrawn.
    message = ActivityMessage.PUBLISHED_MODEL if published else ActivityMessage.WITHDREW_MODEL
    with transaction.atomic():
        stored.project.lock()
        stored.published = published
        if not TrainedModel.objects.filter(pk=stored.pk).update(published=published):
            raise GoneError
        activity.record(stored.project, user, message, name=stored)


@transaction.atomic
def delete_model(stored: TrainedModel, *, user: User) -> None:
    """Delete the model. Only an owner may delete a published one, by the role on `stored.project`."""
    stored.project.lock()
    if TrainedModel.objects.filter(pk=stored.pk, published=True).exists() and not stored.project.can_manage:
        raise PermissionDenied
    activity.record(stored.project, user, ActivityMessage.DELETED_MODEL, name=stored)
    stored.delete()
