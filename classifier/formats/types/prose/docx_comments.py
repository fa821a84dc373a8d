"""Puts Word comments on stretches of a document's text, and changes nothing else in it."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from io import BytesIO
from itertools import accumulate, count
from typing import Any, NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from classifier.common.checkpoints import checkpoint
from classifier.formats.base import InputFile
from classifier.formats.files.archives import open_member
from classifier.formats.files.packages import local_name, open_package, resolved
from classifier.formats.types.prose.docx import located_pieces
from classifier.formats.types.prose.docx_body import Piece

_MAX_XML_BYTES = 2**24  # The parts are held as trees, which take many times as much.
# Matches a character that XML cannot hold, such as NUL or a form feed.
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_PRESERVE = "{http://www.w3.org/XML/1998/namespace}space"


class Comment(NamedTuple):
    """Holds a comment on the text from start to end, in the offsets that `read_text` gives."""

    start: int
    end: int
    author: str
    text: str


class CannotCommentError(Exception):
    """Says that a document can be read but not written back, as with Strict Open XML."""


def plain_docx(text: str) -> bytes:
    """Return a Word file of the text. It reads back at the same offsets if each line end is one character."""
    import docx
    from docx.oxml.ns import qn

    document = docx.Document()
    usual = document.styles["Normal"]
    usual.font.size = docx.shared.Pt(14)
    usual.paragraph_format.line_spacing = 1.5
    usual.element.get_or_add_rPr().get_or_add_rFonts().set(qn("w:eastAsia"), "SimSun")
    document.core_properties.author = document.core_properties.comments = ""
    for line in re.split("[\r\n]", _NOT_IN_XML.sub(" ", text)):
        document.add_paragraph(line)
    return _saved(document)


def commented(file: InputFile, comments: Sequence[Comment]) -> bytes:
    """Return the Word file with the comments added."""
    from docx.opc.constants import RELATIONSHIP_TYPE

    document = _opened(file)
    text = _Text(document.element, [piece for piece in located_pieces(file) if piece.text])
    text.split_at({edge for comment in comments for edge in (comment.start, comment.end)})
    # python-docx's add_comment reads every comment again to find a new id, which takes quadratic time.
    all_comments = document.part.part_related_by(RELATIONSHIP_TYPE.COMMENTS).element
    taken_ids = {existing.comment_id for existing in document.comments}
    free_ids = (number for number in count() if number not in taken_ids)
    for comment, comment_id in zip(comments, free_ids, strict=False):
        checkpoint()
        _append_comment(all_comments, comment, comment_id)
        _mark_range(text.run_at(comment.start), text.run_at(comment.end - 1), comment_id)
    return _saved(document)


def realigned(comments: Sequence[Comment], old_text: str, new_text: str) -> list[Comment]:
    """Return the comments on the same words in another reading of their document."""
    from rapidfuzz.distance import Indel

    if old_text == new_text:
        return list(comments)
    new_places = {
        block.a + step: block.b + step
        for block in Indel.opcodes(old_text, new_text).as_matching_blocks()
        for step in range(block.size)
    }
    try:
        return [
            comment._replace(start=new_places[comment.start], end=new_places[comment.end - 1] + 1)
            for comment in comments
        ]
    except KeyError as error:
        raise CannotCommentError from error


def _mark_range(first_run: Any, last_run: Any, comment_id: int) -> None:
    from lxml.etree import SubElement

    with_id = {f"{_W}id": str(comment_id)}
    reference = last_run.makeelement(f"{_W}r")
    SubElement(SubElement(reference, f"{_W}rPr"), f"{_W}rStyle", {f"{_W}val": "CommentReference"})
    SubElement(reference, f"{_W}commentReference", with_id)
    first_run.addprevious(first_run.makeelement(f"{_W}commentRangeStart", with_id))
    last_run.addnext(reference)
    last_run.addnext(last_run.makeelement(f"{_W}commentRangeEnd", with_id))


def _append_comment(all_comments: Any, comment: Comment, comment_id: int) -> None:
    from lxml.etree import SubElement

    attributes = {
        f"{_W}id": str(comment_id),
        f"{_W}author": _NOT_IN_XML.sub(" ", comment.author),
        f"{_W}date": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
    }
    element = SubElement(all_comments, f"{_W}comment", attributes)
    for number, line in enumerate(_NOT_IN_XML.sub(" ", comment.text).split("\n")):
        paragraph = SubElement(element, f"{_W}p")
        SubElement(SubElement(paragraph, f"{_W}pPr"), f"{_W}pStyle", {f"{_W}val": "CommentText"})
        if number == 0:
            SubElement(SubElement(paragraph, f"{_W}r"), f"{_W}annotationRef")
        SubElement(SubElement(paragraph, f"{_W}r"), f"{_W}t", {_PRESERVE: "preserve"}).text = line


def _saved(document: Any) -> bytes:
    out = BytesIO()
    document.save(out)
    return out.getvalue()


def _opened(file: InputFile) -> Any:
    import docx
    from docx.exceptions import PythonDocxError
    from lxml.etree import LxmlError

    with open_package(file.source, file.limits) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith(("ml", ".rels"))]
        if sum(part.file_size for part in parts) > _MAX_XML_BYTES:
            raise CannotCommentError
        content = _with_sound_links(archive)
    try:
        document = docx.Document(content)
        document.comments  # noqa: B018  # Reading the existing ones may fail too.
    except (KeyError, ValueError, AttributeError, PythonDocxError, LxmlError) as error:
        raise CannotCommentError from error
    return document


def _with_sound_links(archive: ZipFile) -> BytesIO:
    """Return a copy in which a link to no part, such as ../NULL or #_top, is marked as external.

    Word opens a file with such links, but python-docx does not.
    """
    names = set(archive.namelist())
    content = BytesIO()
    with ZipFile(content, "w") as copy:
        for name in names:
            with open_member(archive, name) as stream:
                part = stream.read()
            copy.writestr(name, _mended_links(name, part, names) if name.endswith(".rels") else part)
    return content


def _mended_links(name: str, part: bytes, names: set[str]) -> bytes:
    links = ElementTree.fromstring(part)
    for link in links:
        if link.get("TargetMode") != "External":
            # The links in word/_rels/document.xml.rels start from word/.
            target = resolved(link.get("Target", "").replace("\\", "/"), beside=posixpath.dirname(name))
            if target in names:
                link.set("Target", f"/{target}")
            else:
                link.set("TargetMode", "External")
    return bytes(ElementTree.tostring(links))


class _Text:
    """Holds the elements that give a document's text, and where in it each one starts."""

    def __init__(self, root: Any, pieces: list[Piece]) -> None:
        elements = list(root.iter("*"))
        self._starts = [0, *accumulate(len(piece.text) for piece in pieces)][:-1]
        self._elements = [elements[piece.element] for piece in pieces]

    def run_at(self, place: int) -> Any:
        """Return the outermost run at a place. Word takes no comment in a text box or phonetic guide."""
        from docx.oxml import OxmlElement
        from docx.oxml.ns import qn

        element = self._elements[bisect_right(self._starts, place) - 1]
        if local_name(element.tag) == "altChunk":  # Its words are in another file, which takes no comments.
            raise CannotCommentError
        runs = list(element.iterancestors(qn("w:r")))
        if runs:
            return runs[-1]
        element = next(
            (ancestor for ancestor in element.iterancestors() if local_name(ancestor.tag) == "r"), element
        )
        empty = OxmlElement("w:r")  # beside a formula's run or a field, or at the end of a paragraph
        if local_name(element.tag) == "p":
            element.append(empty)
        else:
            element.addnext(empty)
        return empty

    def split_at(self, places: set[int]) -> None:
        """Make a run begin at each of these places, where the document allows it."""
        for place in _middle_first(sorted(places)):
            number = bisect_right(self._starts, place) - 1
            element = self._elements[number]
            inside = place - self._starts[number]
            run = element.getparent()
            if local_name(element.tag) == "altChunk" or (local_name(element.tag) != "t" and inside):
                continue
            if run is not self.run_at(place) or inside >= len(element.text or " "):
                continue
            if inside:
                element = self._split_text(number, inside)
            _split_run(run, before=element)

    def _split_text(self, number: int, inside: int) -> Any:
        """Cut a text element in two after `inside` characters, and return the second half."""
        element = self._elements[number]
        element.set(_PRESERVE, "preserve")
        rest = deepcopy(element)
        rest.text = element.text[inside:]
        element.text = element.text[:inside]
        element.addnext(rest)
        self._starts.insert(number + 1, self._starts[number] + inside)
        self._elements.insert(number + 1, rest)
        return rest


def _middle_first(places: list[int]) -> Iterator[int]:
    """Yield the places so that each cut halves a run. From left to right, each would copy all the rest."""
    if places:
        middle = len(places) // 2
        yield places[middle]
        yield from _middle_first(places[:middle])
        yield from _middle_first(places[middle + 1 :])


def _split_run(run: Any, *, before: Any) -> None:
    """Cut a run in two before one of its elements. Both halves keep the run's formatting."""
    if all(local_name(sibling.tag) == "rPr" for sibling in before.itersiblings("*", preceding=True)):
        return
    second = run.makeelement(run.tag, run.attrib)
    second.extend([*map(deepcopy, run.iterchildren("{*}rPr")), before, *before.itersiblings()])
    run.addnext(second)
