"""Writes many rows quickly, in chunks that never hold the database's lock for long."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from django.db import connection, models

# A transaction this size holds SQLite's write lock for a fraction of a second.
CHUNK_ROWS = 20_000
CHUNK_CHARACTERS = 4_000_000
_ROWS_PER_STATEMENT = 100


def insert(kind: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Plain SQL, because bulk_create takes several times as long."""
    start = (
        f"INSERT INTO {kind._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))}) VALUES "
    )
    places = f"({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        for first in range(0, len(rows), _ROWS_PER_STATEMENT):
            group = rows[first : first + _ROWS_PER_STATEMENT]
            cursor.execute(start + ", ".join([places] * len(group)), list(chain.from_iterable(group)))
