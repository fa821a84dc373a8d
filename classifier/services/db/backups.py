"""The whole database as one zip that either kind of database can take back. See docs/deployment.md."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO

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
_TRANSIENT_TABLES = {"classifier_worker", "classifier_shard"}  # They mean nothing without their processes.
# Tables are read in pages, which start small and double until they reach either limit.
_FIRST_PAGE_ROWS = 8
_PAGE_ROWS = 10_000
_PAGE_BYTES = 2**24
_FILE_PAGE_ROWS = 16  # A row of a stored file may be a megabyte, however small the rows before it were.
_DAMAGE = zipfile.BadZipFile, zlib.error, msgspec.MsgspecError, KeyError, EOFError, NotImplementedError

Table = type[models.Model]


class _Version(msgspec.Struct):
    format: int


class _TableEntry(msgspec.Struct):
    columns: list[str]
    rows: int
    last_id: int  # that was ever given out: reports and reviews remember the ids of deleted rows


class _Manifest(_Version):
    wenbai: str
    migrations: list[schema.Migration]
    tables: dict[str, _TableEntry]


def _kept_tables(migrations: list[schema.Migration]) -> dict[str, Table]:
    """Return the tables that a backup holds, by name, as they stand after these migrations."""
    kept = {}
    for table in schema.tables(migrations):
        name = table._meta.db_table
        if name == "auth_user" or (name.startswith("classifier_") and name not in _TRANSIENT_TABLES):
            kept[name] = table
    return kept


def has_data() -> bool:
    """Return whether the database has a user. It need not have been migrated."""
    if "auth_user" not in connection.introspection.table_names():
        return False
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM auth_user LIMIT 1")
        return bool(cursor.fetchone())


def write_backup(out: BinaryIO) -> int:
    """Write the database as it is at one moment, and return the number of rows."""
    with _snapshot(), zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        migrations = schema.applied()
        schema.require_known(migrations)
        entries = {}
        for name, table in _kept_tables(migrations).items():
            with archive.open(f"{name}.jsonl", "w", force_zip64=True) as member:
                row_count = _write_table(table, member)
            columns = [str(field.column) for field in table._meta.fields]
            entries[name] = _TableEntry(columns, row_count, _last_id(name))
        manifest = _Manifest(FORMAT_VERSION, __version__, migrations, entries)
        archive.writestr(_MANIFEST, msgspec.json.encode(manifest))
    return sum(entry.rows for entry in entries.values())


@contextmanager
def _snapshot() -> Iterator[None]:
    begin_snapshot(connection)
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("ROLLBACK")


def _write_table(table: Table, out: IO[bytes]) -> int:
    """Write each row as one line of JSON, and return the number of rows."""
    fields = table._meta.fields
    names = [field.attname for field in fields]
    id_column = names.index("id")
    rows = table._base_manager.order_by("pk").values_list(*names)
    holds_files = any(isinstance(field, models.BinaryField) for field in fields)
    max_page_rows = _FILE_PAGE_ROWS if holds_files else _PAGE_ROWS
    encoder = msgspec.json.Encoder()
    page_rows = _FIRST_PAGE_ROWS
    last_id = 0
    row_count = 0
    while page := list(rows.filter(pk__gt=last_id)[:page_rows]):
        written_bytes = out.write(encoder.encode_lines(page))
        row_count += len(page)
        last_id = page[-1][id_column]
        rows_that_fit = page_rows * _PAGE_BYTES // written_bytes + 1
        page_rows = min(2 * page_rows, max_page_rows, rows_that_fit)
    return row_count


def _last_id(table: str) -> int:
    """Return the highest id that the table has ever given out."""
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
            # A sequence cannot be set to 0. It is set to 1 instead, and told that 1 is still unused.
            is_used = last > 0
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, 'id'), %s, %s)", [table, max(last, 1), is_used]
            )


def restore_backup(path: Path, *, keep_a_copy: Callable[[], None]) -> int:
    """Replace everything with the backup's contents, and return the number of rows.

    The tables go back to the backup's release, are filled, and are migrated again.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = _checked_manifest(archive)
            is_older = bool(set(schema.applied()) - set(manifest.migrations))
            if is_older:
                keep_a_copy()  # This step cannot be rolled back.
                _empty_tables()
            schema.migrate_to(manifest.migrations)
            with transaction.atomic():
                _empty_tables()
                for name, table in _kept_tables(manifest.migrations).items():
                    _fill(table, manifest.tables[name], archive)
    except _DAMAGE as error:
        raise InputError(SiteMessage.NOT_A_BACKUP, file=path) from error
    call_command("migrate", verbosity=0, backup=False)
    return sum(entry.rows for entry in manifest.tables.values())


def _checked_manifest(archive: zipfile.ZipFile) -> _Manifest:
    """Return the manifest, after checking that this release can restore it and that the zip is whole."""
    text = archive.read(_MANIFEST)
    if msgspec.json.decode(text, type=_Version).format > FORMAT_VERSION:
        raise InputError(SiteMessage.LATER_RELEASE)
    manifest = msgspec.json.decode(text, type=_Manifest)
    schema.require_known(manifest.migrations)
    members = {f"{name}.jsonl" for name in _kept_tables(manifest.migrations)}
    if not members or not members <= set(archive.namelist()) or archive.testzip():
        raise zipfile.BadZipFile
    return manifest


def _empty_tables() -> None:
    names = [table._meta.db_table for table in schema.tables(schema.applied())]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), names))


def _fill(table: Table, entry: _TableEntry, archive: zipfile.ZipFile) -> None:
    """Insert the backup's rows into the empty table."""
    fields_by_column = {field.column: field for field in table._meta.fields}
    fields = [fields_by_column[column] for column in entry.columns]
    to_convert = {place: field for place, field in enumerate(fields) if _needs_converting(field)}
    decoder = msgspec.json.Decoder(list)
    row_count = 0
    with archive.open(f"{table._meta.db_table}.jsonl") as member:
        stream = io.BufferedReader(member)  # type: ignore[type-var]
        for lines in chunks(stream, bytes, characters=bulk.CHUNK_CHARACTERS, rows=bulk.CHUNK_ROWS):
            page = [decoder.decode(line) for line in lines]
            for place, field in to_convert.items():
                for row in page:
                    row[place] = field.get_db_prep_save(field.to_python(row[place]), connection)
            bulk.insert(table, entry.columns, page)
            row_count += len(page)
    if row_count != entry.rows:
        raise zipfile.BadZipFile
    _set_last_id(table._meta.db_table, entry.last_id)


def _needs_converting(field: models.Field) -> bool:
    """Return whether the database takes the field's values in another form than JSON gives them."""
    return isinstance(field, models.JSONField | models.BinaryField | models.DateField)
