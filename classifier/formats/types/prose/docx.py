"""A Word document's text."""

from collections.abc import Iterator
from zipfile import ZipFile

from classifier.common.messages import DocumentMessage, Message
from classifier.formats import problems
from classifier.formats.base import InputFile
from classifier.formats.files.archives import open_member
from classifier.formats.files.packages import (
    OLD_OFFICE_SIGNATURE,
    has_password,
    index_part,
    open_package,
    related_part,
)
from classifier.formats.types.prose.docx_body import BodyReader, Piece, Styles
from classifier.formats.types.prose.plain import DocumentFormat

_USUAL_BODY = "word/document.xml"


class Docx(DocumentFormat):
    suffixes = (".docx",)

    def matches(self, file: InputFile) -> bool:
        is_old = file.signature == OLD_OFFICE_SIGNATURE and file.source.suffix in self.suffixes
        return is_old or file.main_part.root == "document" or _USUAL_BODY in file.zip_members

    def extract(self, file: InputFile) -> Iterator[str]:
        return (piece.text for piece in located_pieces(file))


def located_pieces(file: InputFile) -> Iterator[Piece]:
    """Yield the document's text in pieces, each with the element that it came from."""
    if not file.zip_members:
        raise problems.locked(file.name) if has_password(file.source) else problems.unsupported(file.name)
    part = file.main_part.name or _USUAL_BODY
    with open_package(file.source, file.limits) as archive, open_member(archive, part) as body:
        reader = BodyReader(_styles(archive, part))
        yield from reader.pieces(body)
    for template, count in (
        (DocumentMessage.NOTES_LEFT_OUT, reader.notes),
        (DocumentMessage.HIDDEN_TEXT, reader.hidden),
        (DocumentMessage.TEXT_BOXES, reader.boxes),
    ):
        if count:
            file.note(Message(template, count=f"{count:,}"))


def _styles(archive: ZipFile, body: str) -> Styles:
    part = related_part(archive, "styles", of=body)
    return Styles(index_part(archive, part) if part else ())
