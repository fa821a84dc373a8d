"""The body text of a Word document, as it reads with tracked changes accepted."""

from collections.abc import Iterator
from typing import BinaryIO
from xml.etree import ElementTree

from classifier.formats import problems
from classifier.formats.base import InputFile
from classifier.formats.files.archives import UnpackBudget, open_member, open_zip
from classifier.formats.types.plain import DocumentFormat

_BODY = "word/document.xml"
_CHARACTERS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Pinyin above the line, text that was deleted or moved away, tab stops, and a text box's second copy.
_NOT_READ = {"rt", "del", "moveFrom", "pPr", "Fallback"}


class Docx(DocumentFormat):
    suffixes = (".docx",)

    def matches(self, file: InputFile) -> bool:
        return _BODY in file.zip_members

    def extract(self, file: InputFile) -> str:
        pieces, size, budget = [], 0, UnpackBudget(file.name, file.limits)
        with file.source.open() as stream, open_zip(file.name, stream, budget) as archive:
            try:
                with open_member(archive, archive.getinfo(_BODY)) as body:
                    for piece in _pieces(body):
                        pieces.append(piece)
                        size += len(piece)
                        if size > file.limits.text_characters + 1:
                            raise problems.too_long(file.name, 1, file.limits)
            except (ElementTree.ParseError, LookupError) as error:
                raise problems.damaged(file.name) from error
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
