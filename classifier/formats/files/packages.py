"""The parts of a docx, xlsx or EPUB file, which are zips of XML."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

from classifier.common.limits import Limits
from classifier.formats import problems
from classifier.formats.files.archives import open_member, open_zip
from classifier.formats.files.budget import UnpackBudget
from classifier.formats.files.sources import Source

OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_MAX_INDEX_BYTES = 2**24
_MAX_SHARED_BYTES = 2**19
# Documents from one template have the same styles, which take longer to parse than a composition does.
_shared_tree = lru_cache(maxsize=3)(ElementTree.fromstring)


@contextmanager
def open_package(source: Source, limits: Limits) -> Iterator[ZipFile]:
    with source.open() as stream, open_zip(source.name, stream, UnpackBudget(source.name, limits)) as archive:
        try:
            yield archive
        except (ElementTree.ParseError, LookupError) as error:
            raise problems.damaged(source.name) from error


def has_password(source: Source) -> bool:
    """Say whether an Office file is encrypted. Office wraps such a file in its old container."""
    with source.open() as stream:
        return stream.read(4) == OLD_OFFICE_SIGNATURE and _ENCRYPTED_STREAM in stream.read()


def index_part(archive: ZipFile, name: str) -> ElementTree.Element:
    """Parse a part that lists others, and so is small. Files may share the tree, so do not change it."""
    with open_member(archive, name) as stream:
        xml = stream.read(_MAX_INDEX_BYTES)
    return _shared_tree(xml) if len(xml) <= _MAX_SHARED_BYTES else ElementTree.fromstring(xml)


def resolved(link: str, *, beside: str) -> str:
    """Return the name of the part that a link in the part `beside` leads to."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(beside), unquote(link))).lstrip("/")


def related_part(archive: ZipFile, kind: str, *, of: str = "") -> str | None:
    """Return the part that an Office file's relationships name for a kind, such as "officeDocument"."""
    return next(iter(related_parts(archive, kind, of=of).values()), None)


def related_parts(archive: ZipFile, kind: str, *, of: str = "") -> dict[str, str]:
    """Return every part of a kind that exists, by its relationship's id."""
    folder, name = posixpath.split(of)
    index = posixpath.join(folder, "_rels", f"{name}.rels")
    members = set(archive.namelist())
    if index not in members:
        return {}
    parts = {
        link.get("Id", ""): resolved(link.get("Target", ""), beside=of)
        for link in index_part(archive, index)
        if link.get("Type", "").endswith(f"/{kind}")
    }
    return {link: part for link, part in parts.items() if part in members}


def root_name(archive: ZipFile, part: str) -> str:
    with open_member(archive, part) as stream:
        _event, root = next(ElementTree.iterparse(stream, ("start",)))
        return local_name(root.tag)


def local_name(tag: str) -> str:
    """Return an XML tag without its namespace."""
    return tag.rpartition("}")[2]
