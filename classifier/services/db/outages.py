"""Tells a full disk or a lost database from a fault in Wenbai."""

import errno
import sqlite3

from django.db import InterfaceError, OperationalError

from classifier.common.messages import Message, SiteMessage

NO_ROOM = Message(SiteMessage.NO_ROOM)
_SYSTEM_CODES = {errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EFBIG, errno.EACCES}
_SQLITE_CODES = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN}
_POSTGRESQL_CODES = {"53100", "25006"}  # disk_full, read_only_sql_transaction


def is_storage_fault(error: BaseException | None) -> bool:
    """Return whether the error, or one that led to it, comes from a disk that is full or cannot be written.

    Cleaning up after such a fault often fails too, which is why the earlier errors count.
    """
    if error is None:
        return False
    sqlite_code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # The higher bits only add detail.
    return (
        getattr(error, "errno", None) in _SYSTEM_CODES
        or sqlite_code in _SQLITE_CODES
        or getattr(error, "sqlstate", None) in _POSTGRESQL_CODES
        or is_storage_fault(error.__cause__ or error.__context__)
    )


def is_outage(error: BaseException | None) -> bool:
    """Return whether the error means that the database could not be reached or used."""
    return isinstance(error, OperationalError | InterfaceError)
