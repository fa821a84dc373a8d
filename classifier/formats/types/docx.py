"""The body text of a Word document, as it reads with tracked changes accepted."""

from collections.abc import Iterator
from typing import BinaryIO
from xml.etree import ElementTree

from classifier.formats import problems
from classifier.formats.files.archives import ZIP_SIGNATURES, UnpackBudget, open_member, open_zip
from classifier.formats.files.sources import Source
from classifier.limits import Limits

_BODY = "word/document.xml"
_CHARACTERS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Pinyin above the line, text that was deleted or moved away, tab stops, and a text box's second copy.
_NOT_READ = {"rt", "del", "moveFrom", "pPr", "Fallback"}


def matches(source: Source) -> bool:
    return source.first_bytes(4) in ZIP_SIGNATURES


def read(source: Source, limits: Limits) -> str:
    pieces, size = [], 0
    with source.open() as stream, open_zip(source.name, stream, UnpackBudget(source.name, limits)) as archive:
        if _BODY not in archive.namelist():
            raise problems.unsupported(source.name)
        try:
            with open_member(archive, archive.getinfo(_BODY)) as body:
                for piece in _pieces(body):
                    pieces.append(piece)
                    size += len(piece)
                    if size > limits.text_characters + 1:
                        raise problems.too_long(source.name, 1, limits)
        except (ElementTree.ParseError, LookupError) as error:
            raise problems.damaged(source.name) from error
    return "".join(pieces).removesuffix("\n")


def _pieces(body: BinaryIO) -> Iterator[str]:
    unread, parents = 0, []
    for event, element in ElementTree.iterparse(body, ("start", "end")):
        name = element.tag.rpartition("}")[2]
        if event == "start":
            unread += name in _NOT_READ
            parents.append(element)
            continue
        if not unread and (piece := element.text if name == "t" else _CHARACTERS.get(name)):
            yield piece
        unread -= name in _NOT_READ
        parents.pop()
        if parents:
            parents[-1].remove(element)
