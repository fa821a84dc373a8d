"""Keeps the stored models that were used last, so that each is not unpacked for every request."""

from collections.abc import Callable
from threading import Lock
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache
from django.conf import settings

from classifier.common.errors import DamagedModelError, GoneError, InputError, UnreadableModelError
from classifier.models import LabModel, TrainedModel
from classifier.services.db.storage import read_whole

Loaded = TypeVar("Loaded")

# A model in use, with its look-up tables, is about this many times as large as its file.
_GROWTH = 30
_MIN_BYTES = 2**24


class _Entry(NamedTuple):
    model: Any
    size: int  # in bytes, estimated


_models: LRUCache[str, _Entry] = LRUCache(settings.MODEL_CACHE_BYTES, getsizeof=lambda entry: entry.size)
_cache_lock = Lock()
_loading_lock = Lock()


def cached(
    stored: TrainedModel | LabModel,
    load: Callable[[bytes], Loaded],
    size_of: Callable[[Loaded], int] = lambda model: 0,
) -> Loaded:
    """Return the opened model. `size_of` gives any bytes that it takes beyond what its file suggests."""
    key = str(stored.file.name)  # A stored file never changes.
    if entry := _find(key):
        return entry.model
    with _loading_lock:  # Or a burst of requests would each unpack a copy.
        if entry := _find(key):
            return entry.model
        data = _read(stored)
        try:
            model = load(data)
        except InputError as error:
            raise UnreadableModelError(str(stored), error) from error
        size = _MIN_BYTES + _GROWTH * len(data) + size_of(model)
        with _cache_lock:
            # One that is too large takes the whole cache.
            _models[key] = _Entry(model, min(size, int(_models.maxsize)))
        return model


def _read(stored: TrainedModel | LabModel) -> bytes:
    try:
        return read_whole(stored.file)
    except GoneError as error:
        if type(stored).objects.filter(pk=stored.pk).exists():  # Nobody deleted it, yet its file is missing.
            raise UnreadableModelError(str(stored), DamagedModelError()) from error
        raise


def _find(key: str) -> _Entry | None:
    with _cache_lock:
        return _models.get(key)
