"""Counts each address's requests in the cache that all web servers share."""

import logging
from functools import cache

from django.core.cache import BaseCache, caches

WINDOW_SECONDS = 60  # from an address's first request

logger = logging.getLogger(__name__)
# Django's own connections are closed after every request, and opening one costs more than the count.
_connection = cache(caches.create_connection)


def count_request(address: str) -> int:
    """Count a request, and return how many the address has made in its window, including this one."""
    try:
        return _increment(_connection("shared"), address)
    except Exception as error:  # Redis is away, or the disk is full. Pages must still be served.
        logger.warning("This request is counted by this process alone: %s", error)
        return _increment(_connection("default"), address)


def _increment(counts: BaseCache, address: str) -> int:
    key = f"requests:{address}"
    try:
        count = counts.incr(key)
    except ValueError:  # There is no count yet, though another request may add one first.
        is_first = counts.add(key, 1, WINDOW_SECONDS)
        count = 1 if is_first else counts.incr(key)
    if count == 1:  # If the key expired during `incr`, Redis has made one that never would.
        counts.touch(key, WINDOW_SECONDS)
    return count
