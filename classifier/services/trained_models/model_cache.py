"""Keeps the stored models that were used last, so that each is not unpacked for every request."""

from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache
from django.conf import settings
from django.db.models.fields.files import FieldFile

from classifier.common.errors import DamagedModelError, GoneError, InputError, UnreadableModelError
from classifier.models import LabModel, TrainedModel
from classifier.services.db.storage import read_whole

Loaded = TypeVar("Loaded")

# A model in use, with its look-up tables, is about this many times as large as its file.
_GROWTH, _MIN_BYTES = 30, 2**24

_models: LRUCache[str, tuple[Any, int]] = LRUCache(
    settings.MODEL_CACHE_BYTES, getsizeof=lambda entry: entry[1]
)
_lock, _loading = Lock(), Lock()


def cached(
    stored: TrainedModel | LabModel,
    load: Callable[[bytes], Loaded],
    size_of: Callable[[Loaded], int] = lambda model: 0,
) -> Loaded:
    """Return the opened model. A stored file never changes, so its name is the key."""
    file = stored.file
    if entry := _find(file):
        return entry[0]
    with _loading:  # Or a burst of requests would each unpack a copy.
        if entry := _find(file):
            return entry[0]
        data = _read(stored)
        try:
            model = load(data)
        except InputError as error:
            raise UnreadableModelError(str(stored), error) from error
        with _lock:
            # One that is too large takes the whole cache.
            _models[str(file.name)] = (
                model,
                min(_MIN_BYTES + _GROWTH * len(data) + size_of(model), int(_models.maxsize)),
            )
        return model


def _read(stored: TrainedModel | LabModel) -> bytes:
    try:
        return read_whole(stored.file)
    except GoneError as error:
        if type(stored).objects.filter(pk=stored.pk).exists():  # Nobody deleted it, yet its file is missing.
            raise UnreadableModelError(str(stored), DamagedModelError()) from error
        raise


def _find(file: FieldFile) -> tuple[Any, int] | None:
    with _lock:
        return _models.get(str(file.name))
