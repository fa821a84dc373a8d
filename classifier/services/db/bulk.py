"""Writes many rows quickly, in chunks that never hold the database's lock for long."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, TypeVar

from django.db import connection, models

# A transaction this size holds SQLite's write lock for a fraction of a second.
CHUNK_ROWS = 20_000
CHUNK_CHARACTERS = 4_000_000
_ROWS_PER_STATEMENT = 100
_VALUES_PER_QUERY = 10_000

Value = TypeVar("Value")


def query_sized(values: Sequence[Value]) -> Iterator[Sequence[Value]]:
    """Yield the values in parts, since one query cannot name very many."""
    for start in range(0, len(values), _VALUES_PER_QUERY):
        yield values[start : start + _VALUES_PER_QUERY]


def insert(table: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Insert the rows with plain SQL, because bulk_create takes several times as long."""
    column_names = ", ".join(map(connection.ops.quote_name, columns))
    row_placeholders = "(" + ", ".join(["%s"] * len(columns)) + ")"
    with connection.cursor() as cursor:
        for first in range(0, len(rows), _ROWS_PER_STATEMENT):
            group = rows[first : first + _ROWS_PER_STATEMENT]
            placeholders = ", ".join([row_placeholders] * len(group))
            statement = f"INSERT INTO {table._meta.db_table} ({column_names}) VALUES {placeholders}"
            cursor.execute(statement, list(chain.from_iterable(group)))


def update(table: type[models.Model], column: str, values: Mapping[int, Any]) -> None:
    """Give each row, by its id, its own value of one column. bulk_update takes many times as long."""
    statement = f"UPDATE {table._meta.db_table} SET {connection.ops.quote_name(column)} = %s WHERE id = %s"
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(value, pk) for pk, value in values.items()])
