"""Counts each address's requests where every web server sees them: in Redis, or else in the data folder.

The main database is left alone, so that visitors never wait for a job's write.
"""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable
from functools import cache

from django.conf import settings

SECONDS = 60  # from an address's first request
_SECONDS_BEFORE_RETRY = 10
_UPSERT = """INSERT INTO requests VALUES (?, 1, ?)
    ON CONFLICT (address) DO UPDATE SET count = count + 1 RETURNING count"""

Counter = Callable[[str], int]
logger = logging.getLogger(__name__)
_failed_at = -float("inf")


def add(address: str) -> int:
    """Its requests so far. While the shared count is out of reach, each process keeps its own."""
    global _failed_at
    if time.monotonic() > _failed_at + _SECONDS_BEFORE_RETRY:
        try:
            return _shared()(address)
        except Exception as error:
            logger.warning("Requests are counted by each process alone for now: %s", error)
            _failed_at = time.monotonic()
    return _in_sqlite(":memory:")(address)


def _shared() -> Counter:
    if settings.BROKER_URL.startswith(("redis:", "rediss:")):
        return _in_redis(settings.BROKER_URL)
    return _in_sqlite(str(settings.DATA_DIR / "requests.sqlite3"))


@cache
def _in_redis(url: str) -> Counter:
    from redis import Redis

    server = Redis.from_url(url, socket_timeout=1, socket_connect_timeout=1)

    def count(address: str) -> int:
        key = f"wenbai:requests:{address}"
        steps = server.pipeline()
        steps.set(key, 0, ex=SECONDS, nx=True)
        steps.incr(key)
        return steps.execute()[1]

    return count


@cache
def _in_sqlite(path: str) -> Counter:
    database = sqlite3.connect(path, timeout=1, isolation_level=None, check_same_thread=False)
    database.executescript(
        """PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
        CREATE TABLE IF NOT EXISTS requests (address TEXT PRIMARY KEY, count, since) WITHOUT ROWID"""
    )
    lock, swept = threading.Lock(), 0.0

    def count(address: str) -> int:
        nonlocal swept
        with lock:
            if abs((now := time.time()) - swept) > 1:
                database.execute(
                    "DELETE FROM requests WHERE since NOT BETWEEN ? AND ?", (now - SECONDS, now + 1)
                )
                swept = now
            return database.execute(_UPSERT, (address, now)).fetchall()[0][0]

    return count
