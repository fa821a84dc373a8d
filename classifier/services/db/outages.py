"""Tells a full disk or a lost database from a fault in Wenbai."""

import errno
import sqlite3

from django.db import InterfaceError, OperationalError

from classifier.common.messages import Message, SiteMessage

NO_ROOM = Message(SiteMessage.NO_ROOM)
_SYSTEM = {errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EFBIG, errno.EACCES}
_SQLITE = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN}
_POSTGRESQL = {"53100", "25006"}


def is_storage_fault(error: BaseException | None) -> bool:
    """Cleaning up after one often fails too, so the errors behind this one count."""
    if error is None:
        return False
    return (
        getattr(error, "errno", None) in _SYSTEM
        or getattr(error, "sqlite_errorcode", 0) & 0xFF in _SQLITE
        or getattr(error, "sqlstate", None) in _POSTGRESQL
        or is_storage_fault(error.__cause__ or error.__context__)
    )


def is_outage(error: BaseException | None) -> bool:
    return isinstance(error, OperationalError | InterfaceError)
