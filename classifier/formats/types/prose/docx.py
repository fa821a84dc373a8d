"""A Word document's text, with the documents that are embedded in it."""

from collections.abc import Iterable, Iterator
from functools import partial
from io import BytesIO
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from classifier.common.messages import FileMessage, Message
from classifier.formats import problems
from classifier.formats.base import InputFile
from classifier.formats.files.archives import open_member
from classifier.formats.files.budget import UnpackBudget
from classifier.formats.files.packages import index_part, open_package, related_part, related_parts
from classifier.formats.files.sources import Source
from classifier.formats.files.text_file import with_line_feeds
from classifier.formats.options import ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.types.prose.docx_body import BodyReader, Piece
from classifier.formats.types.prose.html import Html
from classifier.formats.types.prose.plain import DocumentFormat
from classifier.formats.types.prose.rtf import Rtf
from classifier.formats.types.prose.web_archive import WebArchive
from classifier.formats.types.prose.word_styles import Numbering, Styles
from classifier.formats.types.prose.word_xml import WordXml

_USUAL_BODY = "word/document.xml"
_MAX_NESTING = 3


class Docx(DocumentFormat):
    suffixes = (".docx",)

    def matches(self, file: InputFile) -> bool:
        return file.main_part.root == "document" or _USUAL_BODY in file.zip_members

    def extract(self, file: InputFile) -> Iterator[str]:
        return (piece.text for piece in located_pieces(file))


def located_pieces(file: InputFile) -> Iterator[Piece]:
    """Yield the document's text in pieces, each with the element that it came from."""
    return _Document(file, _EmbeddingBudget(file), nesting=0).pieces()


class _EmbeddingBudget(UnpackBudget):
    """Counts an embedded document each time it is used, since a small file may use one very often."""

    def __init__(self, file: InputFile) -> None:
        super().__init__(file.name, file.limits)
        self._uses = 0

    def spend(self, size: int) -> None:
        self._uses += 1
        self.check_file_count(self._uses)
        self.record(self._uses, size)


class _Document:
    def __init__(self, file: InputFile, budget: _EmbeddingBudget, nesting: int) -> None:
        self._file = file
        self._budget = budget
        self._nesting = nesting
        self._body = file.main_part.name or _USUAL_BODY

    def pieces(self) -> Iterator[Piece]:
        file = self._file
        with open_package(file.source, file.limits) as archive, open_member(archive, self._body) as body:
            if self._nesting:
                self._budget.spend(sum(member.file_size for member in archive.infolist()))
            links = related_parts(archive, "aFChunk", of=self._body)
            reader = BodyReader(
                Styles(self._definitions(archive, "styles")),
                Numbering(self._definitions(archive, "numbering")),
                lambda link: self._embedded(archive, links[link]) if link in links else None,
                reads_every_number=file.plan.options.plain == "chapters",
            )
            yield from reader.pieces(iterparse(body, ("start", "end")))
        reader.omissions.report(file)

    def _definitions(self, archive: ZipFile, kind: str) -> Iterable[Element]:
        part = related_part(archive, kind, of=self._body)
        return index_part(archive, part) if part else ()

    def _embedded(self, archive: ZipFile, part: str) -> Iterator[str]:
        """Yield the text of a document that Word merges in on opening the file, and pass on its notices."""
        name = f"{self._file.name}/{part}"
        self._budget.spend(archive.getinfo(part).file_size)
        content = Source(name, partial(open_member, archive, part)).whole()
        plan = Plan(ReadOptions(plain=self._file.plan.options.plain), is_document=True)
        inner = InputFile(Source(name, partial(BytesIO, content)), plan, self._file.limits)
        if not Docx().matches(inner):
            yield from _text_of(inner)
        elif self._nesting < _MAX_NESTING:
            yield from (piece.text for piece in _Document(inner, self._budget, self._nesting + 1).pieces())
        else:
            raise problems.damaged(name)
        for notice in inner.notices.values():
            self._file.note(Message(FileMessage.ABOUT_FILE, file=part, notice=notice))


def _text_of(file: InputFile) -> Iterable[str]:
    for file_format in (Rtf(), WebArchive(), WordXml(), Html()):
        if file_format.matches(file):
            return file_format.extract(file)
    if file.source.suffix != ".txt" and file.decoded.head.lstrip().startswith("<"):
        return Html().extract(file)
    return (with_line_feeds(block) for _, block in file.decoded.blocks())
