"""Reads one moment of the database, for as long as it takes, while others go on writing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from uuid import uuid4

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import QuerySet

Query = TypeVar("Query", bound=QuerySet[Any])


def begin_snapshot(database: BaseDatabaseWrapper) -> None:
    """Begin a transaction that only reads. Django's `atomic` would take SQLite's write lock."""
    with database.cursor() as cursor:
        cursor.execute("BEGIN" if database.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")


class Snapshot:
    """The database as it is at the first query. Read values from it, and not objects that might be saved."""

    def __init__(self, alias: str) -> None:
        self._alias = alias

    def of(self, query: Query) -> Query:
        """Return the query, made to read from this snapshot."""
        return query.using(self._alias)


@contextmanager
def snapshot() -> Iterator[Snapshot]:
    """Open a snapshot on its own connection, so a job can still write its progress and learn of a cancel."""
    if connection.in_atomic_block:  # The caller must see its own writes, and holds the lock that it needs.
        yield Snapshot(DEFAULT_DB_ALIAS)
        return
    alias = f"snapshot_{uuid4().hex}"
    database = connections.create_connection(DEFAULT_DB_ALIAS)
    connections[alias] = database
    try:
        begin_snapshot(database)
        yield Snapshot(alias)
    finally:
        del connections[alias]
        database.close()
