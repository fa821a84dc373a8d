"""The whole database as one zip that either kind of database can take back. See docs/deployment.md."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction

from classifier import __version__
from classifier.common.chunking import chunks
from classifier.common.errors import InputError
from classifier.common.messages import SiteMessage
from classifier.services.db import bulk, schema
from classifier.services.db.snapshots import begin_snapshot

FORMAT_VERSION = 1
_MANIFEST = "wenbai-backup.json"
_PASSING = {"classifier_worker", "classifier_shard"}  # They mean nothing without their processes.
_PAGE_ROWS, _PAGE_BYTES = 10_000, 2**24
_DAMAGE = zipfile.BadZipFile, zlib.error, msgspec.MsgspecError, KeyError, EOFError, NotImplementedError

Table = type[models.Model]


class _Version(msgspec.Struct):
    format: int


class _Part(msgspec.Struct):
    columns: list[str]
    rows: int
    last_id: int  # that was ever given out: reports and reviews remember the ids of deleted rows


class _Manifest(_Version):
    wenbai: str
    migrations: list[schema.Migration]
    tables: dict[str, _Part]


def _kept(migrations: list[schema.Migration]) -> dict[str, Table]:
    every = {table._meta.db_table: table for table in schema.tables(migrations)}
    return {
        n: t
        for n, t in every.items()
        if n == "auth_user" or (n.startswith("classifier_") and n not in _PASSING)
    }


def has_data() -> bool:
    if "auth_user" not in connection.introspection.table_names():
        return False
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM auth_user LIMIT 1")
        return bool(cursor.fetchone())


def write_backup(out: BinaryIO) -> int:
    """Returns the number of rows."""
    with _snapshot(), zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        migrations, parts = schema.applied(), {}
        schema.require_known(migrations)
        for name, table in _kept(migrations).items():
            with archive.open(f"{name}.jsonl", "w", force_zip64=True) as member:
                rows = sum(_write_pages(table, member.write))
            parts[name] = _Part([str(field.column) for field in table._meta.fields], rows, _last_id(name))
        archive.writestr(
            _MANIFEST, msgspec.json.encode(_Manifest(FORMAT_VERSION, __version__, migrations, parts))
        )
    return sum(part.rows for part in parts.values())


@contextmanager
def _snapshot() -> Iterator[None]:
    begin_snapshot(connection)
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("ROLLBACK")


def _write_pages(table: Table, write: Callable[[bytes], int]) -> Iterator[int]:
    rows = table._base_manager.order_by("pk").values_list(
        "pk", *(field.attname for field in table._meta.fields)
    )
    most = 16 if any(isinstance(field, models.BinaryField) for field in table._meta.fields) else _PAGE_ROWS
    last, size, encoder = 0, 8, msgspec.json.Encoder()
    while page := list(rows.filter(pk__gt=last)[:size]):
        written = write(encoder.encode_lines([row[1:] for row in page]))
        last, size = page[-1][0], min(2 * size, most, size * _PAGE_BYTES // written + 1)
        yield len(page)


def _last_id(table: str) -> int:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))", [table])
        return cursor.fetchone()[0] or 0


def _set_last_id(table: str, last: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        else:
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, 'id'), %s, %s)", [table, last or 1, last > 0]
            )


def restore_backup(path: Path, *, keep_a_copy: Callable[[], None]) -> int:
    """Replaces everything. The tables go back to the backup's release, are filled, and are migrated again."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = _checked_manifest(archive)
            if set(schema.applied()) - set(manifest.migrations):
                keep_a_copy()  # This step cannot be rolled back.
                _empty_tables()
            schema.migrate_to(manifest.migrations)
            with transaction.atomic():
                _empty_tables()
                for name, table in _kept(manifest.migrations).items():
                    _fill(table, manifest.tables[name], archive)
    except _DAMAGE as error:
        raise InputError(SiteMessage.NOT_A_BACKUP, file=path) from error
    call_command("migrate", verbosity=0, backup=False)
    return sum(part.rows for part in manifest.tables.values())


def _checked_manifest(archive: zipfile.ZipFile) -> _Manifest:
    text = archive.read(_MANIFEST)
    if msgspec.json.decode(text, type=_Version).format > FORMAT_VERSION:
        raise InputError(SiteMessage.LATER_RELEASE)
    manifest = msgspec.json.decode(text, type=_Manifest)
    schema.require_known(manifest.migrations)
    members = {f"{name}.jsonl" for name in _kept(manifest.migrations)}
    if not members or not members <= set(archive.namelist()) or archive.testzip():
        raise zipfile.BadZipFile
    return manifest


def _empty_tables() -> None:
    names = [table._meta.db_table for table in schema.tables(schema.applied())]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), names))


def _fill(table: Table, part: _Part, archive: zipfile.ZipFile) -> None:
    fields = {field.column: field for field in table._meta.fields}
    converted = [
        (n, _converter(fields[column]))
        for n, column in enumerate(part.columns)
        if _needs_converting(fields[column])
    ]
    rows, decode = 0, msgspec.json.Decoder(list).decode
    with archive.open(f"{table._meta.db_table}.jsonl") as member:
        stream = io.BufferedReader(member)  # type: ignore[type-var]
        for lines in chunks(stream, bytes, characters=bulk.CHUNK_CHARACTERS, rows=bulk.CHUNK_ROWS):
            page = [decode(line) for line in lines]
            for place, convert in converted:
                for row in page:
                    row[place] = convert(row[place])
            bulk.insert(table, part.columns, page)
            rows += len(page)
    if rows != part.rows:
        raise zipfile.BadZipFile
    _set_last_id(table._meta.db_table, part.last_id)


def _needs_converting(field: models.Field) -> bool:
    return isinstance(field, models.JSONField | models.BinaryField | models.DateField)


def _converter(field: models.Field) -> Callable[[Any], Any]:
    return lambda value: field.get_db_prep_save(field.to_python(value), connection)
