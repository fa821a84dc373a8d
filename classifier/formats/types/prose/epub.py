"""An EPUB book's text, in its reading order."""

from collections.abc import Iterator
from functools import partial
from zipfile import ZipFile

from classifier.common.errors import InputError
from classifier.common.messages import DocumentMessage, Message
from classifier.formats import problems
from classifier.formats.base import InputFile
from classifier.formats.files.archives import open_member
from classifier.formats.files.packages import index_part, open_package, resolved
from classifier.formats.files.sources import Source
from classifier.formats.types.prose.html import HtmlText
from classifier.formats.types.prose.plain import DocumentFormat

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


class Epub(DocumentFormat):
    suffixes = (".epub",)

    def matches(self, file: InputFile) -> bool:
        return _CONTAINER in file.zip_members

    def extract(self, file: InputFile) -> Iterator[str]:
        notes = 0
        with open_package(file.source, file.limits) as archive:
            for part in _spine(file.name, archive):
                page = HtmlText()
                source = Source(f"{file.name}/{part}", partial(open_member, archive, part))
                yield from page.pieces(file.decode(source))
                notes += page.notes
        if notes:
            file.note(Message(DocumentMessage.NOTES_LEFT_OUT, count=f"{notes:,}"))


def _spine(name: str, archive: ZipFile) -> list[str]:
    """Return the names of the book's pages in reading order, without the table of contents."""
    root = index_part(archive, _CONTAINER).find(".//{*}rootfile")
    if root is None:
        raise problems.damaged(name)
    index = resolved(root.attrib["full-path"], beside="")
    package = index_part(archive, index)
    items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
    listed = (items[reference.get("idref")] for reference in package.iterfind(".//{*}itemref"))
    parts = dict.fromkeys(
        resolved(item.attrib["href"], beside=index)
        for item in listed
        if "nav" not in item.get("properties", "").split()
        and not item.get("media-type", "").startswith("image")
    )
    locked = index_part(archive, _ENCRYPTION).iter() if _ENCRYPTION in archive.namelist() else ()
    if any(
        resolved(element.get("URI", ""), beside="") in parts for element in locked
    ):  # Often only fonts are.
        raise InputError(DocumentMessage.COPY_PROTECTED, file=name)
    return list(parts)
