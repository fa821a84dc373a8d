"""The body of a Word document, as it reads with tracked changes accepted."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from classifier.common.messages import DocumentMessage
from classifier.formats.files.packages import local_name
from classifier.formats.types.prose.omissions import MISSING_CHARACTER, Omissions, pictured_character
from classifier.formats.types.prose.plain import HeadingEnd
from classifier.formats.types.prose.word_fields import MAX_INSTRUCTION, base_text
from classifier.formats.types.prose.word_styles import (
    Numbering,
    Styles,
    attribute,
    is_on,
    is_title_label,
    outline_level,
    whole_number,
)

_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_DELETIONS = {"del", "moveFrom"}
# Pinyin above the line, tab stops and earlier formatting, and then what Word 2003 XML has beside its text.
_NOT_READ = {
    "rt",
    "tabs",
    "rPrChange",
    "pPrChange",
    "styles",
    "lists",
    "hdr",
    "ftr",
    "footnotePr",
    "endnotePr",
}
_NOTES = {"footnoteReference", "endnoteReference", "commentReference", "footnote", "endnote"}
_PARAGRAPH_PROPERTIES = {"pStyle", "outlineLvl", "numId", "ilfo", "ilvl"}
_BOXES = {"txbxContent", "txBody"}
_MAX_DEPTH = 500
_MAX_CHARACTER_SIZE = 24 * 12_700  # 24 points, in the unit of a drawing's extent
# Matches a character's code in four hex digits, such as F081, unless it is a surrogate's.
_CHARACTER_CODE = re.compile(r"(?![dD][89a-fA-F]..)[0-9a-fA-F]{4}")
_WINGDINGS_ONE = 0xF081


class Piece(NamedTuple):
    text: str
    element: int  # that gave it, counting the body's elements in order from 0


@dataclass
class _Field:
    instruction: str = ""
    is_replaced: bool = False  # Its own result is then not read.


@dataclass
class _Paragraph:
    level: int = 0  # if it is a heading
    list_id: str = ""
    list_depth: int = 0
    stored_label: str = ""  # Word 2003 XML keeps each automatic number as it was shown.
    is_mark_deleted: bool = False  # It then runs on into the next.


class BodyReader:
    """Streams a document's text, and counts what it leaves out.

    `embedded` gives the text of an embedded document by its relationship's id, or None if it cannot.
    The numbers of plain lists are read only with `reads_every_number`, since they are no part of a text.
    """

    def __init__(
        self,
        styles: Styles,
        numbering: Numbering,
        embedded: Callable[[str], Iterable[str] | None] = lambda link: None,
        *,
        reads_every_number: bool = False,
    ) -> None:
        self.omissions = Omissions()
        self._styles = styles
        self._numbering = numbering
        self._embedded = embedded
        self._reads_every_number = reads_every_number
        self._paragraph = _Paragraph()
        self._is_line_open = False
        self._shows_placeholder = False  # of the content control in hand
        self._is_picture_small = False
        self._picture_description = ""
        self._ready: list[Piece] = []
        self._boxed: list[Piece] = []  # held back until the paragraph ends, so as not to split its sentence
        self._fields: list[_Field] = []
        self._unread_depth = 0  # how many of the open elements are not read
        self._box_depth = 0
        self._written = 0  # characters so far, the hidden ones too
        self._element = 0  # the number of the element in hand
        self._before_choice: list[int] = []  # `_written` at the start of each open AlternateContent
        self._is_run_hidden = self._is_paragraph_hidden = False

    def pieces(self, events: Iterable[tuple[str, Element]]) -> Iterator[Piece]:
        """Yield the text, given an XML parser's "start" and "end" events."""
        parents: list[tuple[Element, int]] = []
        numbers = count()
        for event, element in events:
            name = local_name(element.tag)
            if event == "start":
                self._element = next(numbers)
                if self._unread_depth or self._leaves_out(name, element, parents):
                    self._unread_depth += 1
                else:
                    self._start(name, element)
                parents.append((element, self._element))
                if len(parents) > _MAX_DEPTH or len(self._fields) > _MAX_DEPTH:
                    raise ParseError
                continue
            _, self._element = parents.pop()
            if self._unread_depth:
                self._unread_depth -= 1
            elif name == "altChunk":
                yield from self._embedded_pieces(attribute(element, "id"))
            else:
                self._end(name, element)
            if parents:
                parent, _ = parents[-1]
                parent.remove(element)  # so that the tree never grows
            yield from self._ready
            self._ready.clear()
        yield from self._boxed

    def _leaves_out(self, name: str, element: Element, parents: list[tuple[Element, int]]) -> bool:
        """Say whether an element is not read, and take note of what follows from that."""
        change = attribute(element, "type") if name == "annotation" else ""  # in Word 2003 XML
        if name in _DELETIONS or change == "Word.Deletion":
            if [local_name(parent.tag) for parent, _ in parents[-2:]] == ["pPr", "rPr"]:
                self._paragraph.is_mark_deleted |= not self._box_depth
            return True
        if name in _NOTES or change == "Word.Comment":
            self.omissions[DocumentMessage.NOTES_LEFT_OUT] += 1
            return True
        if name == "sdtContent" and self._shows_placeholder:
            self.omissions[DocumentMessage.PLACEHOLDERS_LEFT_OUT] += 1
            return True
        if name == "part":  # of a whole docx that is saved as one XML file
            return not attribute(element, "contentType").endswith("main+xml")
        return name in _NOT_READ or change == "Word.Formatting" or self._is_second_copy(name)

    def _embedded_pieces(self, link: str) -> Iterator[Piece]:
        texts = self._embedded(link)
        if texts is None:
            self.omissions[DocumentMessage.EMBEDDED_LEFT_OUT] += 1
            return
        last = "\n"
        for text in filter(None, texts):
            last = text
            yield Piece(text, self._element)
        if not last.endswith("\n"):
            yield Piece("\n", self._element)

    def _is_second_copy(self, name: str) -> bool:
        """Say whether this element repeats one that has already given text.

        Word gives some things twice. A text box is in both copies, and an emoji only in the fallback.
        """
        return name in ("Choice", "Fallback") and self._before_choice[-1:] != [self._written]

    def _start(self, name: str, element: Element) -> None:
        if name == "AlternateContent":
            self._before_choice.append(self._written)
        elif name in _BOXES:
            self._box_depth += 1
            self.omissions[DocumentMessage.TEXT_BOXES] += 1
        elif name == "p":
            self._is_run_hidden = self._is_paragraph_hidden = False
        elif name == "r":
            self._is_run_hidden = self._is_paragraph_hidden
        elif name == "fldSimple":
            self._fields.append(_Field(attribute(element, "instr")))
            self._show_field()

    def _end(self, name: str, element: Element) -> None:
        if name in ("t", "sym") or name in _CHARACTERS:
            self._write_text(name, element)
        elif name == "p":
            self._end_paragraph()
        elif name == "pPr" and not self._box_depth:
            self._write_number()
        elif name in ("vanish", "rStyle") or name in _PARAGRAPH_PROPERTIES:
            self._apply_formatting(name, element)
        elif name in ("fldChar", "instrText", "fldSimple"):
            self._field_step(attribute(element, "fldCharType") or name, element.text or "")
        elif name in ("extent", "docPr", "pic", "imagedata"):
            self._picture_step(name, element)
        elif name == "showingPlcHdr":
            self._shows_placeholder = is_on(element)
        else:
            self._end_container(name)

    def _end_container(self, name: str) -> None:
        if name == "AlternateContent":
            self._before_choice.pop()
        elif name in _BOXES:
            self._box_depth -= 1
        elif name == "sdt":
            self._shows_placeholder = False
        elif name == "tc" and self._is_line_open and not self._box_depth:
            self._end_paragraph()  # A deleted mark does not join two cells.

    def _write_text(self, name: str, element: Element) -> None:
        if name == "sym":
            self._write(_symbol(element))
        elif name in ("br", "cr") and self._paragraph.level and not self._box_depth:
            self._write(" ")  # A heading is one line.
        elif name in _CHARACTERS:
            self._write(_CHARACTERS[name])
        elif element.text:
            self._write(element.text)
        else:
            self._paragraph.stored_label = attribute(element, "val")

    def _apply_formatting(self, name: str, element: Element) -> None:
        """Note whether the text in hand is hidden, and whether its paragraph is a heading."""
        value = attribute(element, "val")
        if name == "vanish":
            self._is_run_hidden = is_on(element)
        elif name in ("rStyle", "pStyle") and self._styles.is_hidden(value):
            self._is_run_hidden = True
            if name == "pStyle":
                self._is_paragraph_hidden = True
        if self._box_depth:
            return
        paragraph = self._paragraph
        if name == "pStyle":
            paragraph.level = self._styles.heading_level(value)
            paragraph.list_id = self._styles.value(value, "numId") or self._styles.value(value, "ilfo")
            paragraph.list_depth = whole_number(self._styles.value(value, "ilvl"))
        elif name == "outlineLvl":
            paragraph.level = outline_level(value)
        elif name in ("numId", "ilfo"):
            paragraph.list_id = value
        elif name == "ilvl":
            paragraph.list_depth = whole_number(value)

    def _write_number(self) -> None:
        paragraph = self._paragraph
        if paragraph.is_mark_deleted:
            return
        label = paragraph.stored_label or self._numbering.next_label(paragraph.list_id, paragraph.list_depth)
        is_wanted = paragraph.level or self._reads_every_number or is_title_label(label)
        if is_wanted and any(map(str.isalnum, label)) and not self._is_line_open:
            self._write(label.strip() + " ")

    def _picture_step(self, name: str, element: Element) -> None:
        """Follow a picture through its size, its description and itself. A small one is a character."""
        if name == "extent":
            sizes = whole_number(element.get("cx", "")), whole_number(element.get("cy", ""))
            self._is_picture_small = 0 < max(sizes) <= _MAX_CHARACTER_SIZE
        elif name == "docPr":
            self._picture_description = element.get("descr", "")
        elif name == "pic" and self._is_picture_small:
            self._write(pictured_character(self._picture_description) or MISSING_CHARACTER)
            self.omissions[DocumentMessage.PICTURED_CHARACTERS] += 1
        else:
            self._written += 1  # so that its fallback is not counted too
            self.omissions[DocumentMessage.PICTURES_LEFT_OUT] += 1

    def _end_paragraph(self) -> None:
        if self._box_depth:
            self._boxed.append(Piece("\n", self._element))
            return
        paragraph, self._paragraph = self._paragraph, _Paragraph()
        self._fields.clear()  # An overlay never spans paragraphs, and a broken one must hide nothing.
        if not paragraph.is_mark_deleted:
            line_end = HeadingEnd("\n", paragraph.level) if paragraph.level else "\n"
            self._ready.append(Piece(line_end, self._element))
            self._ready.extend(self._boxed)
            self._boxed.clear()
            self._is_line_open = False

    def _field_step(self, step: str, text: str) -> None:
        """Follow a field through its steps: "begin", its instruction, "separate" and "end"."""
        if step == "begin":
            self._fields.append(_Field())
        elif self._fields and step == "instrText":
            self._fields[-1].instruction = (self._fields[-1].instruction + text)[:MAX_INSTRUCTION]
        elif self._fields:
            self._show_field()
            if step != "separate":
                self._fields.pop()

    def _show_field(self) -> None:
        """Write the base text of the open field, if it is an overlay."""
        field = self._fields[-1]
        text = "" if field.is_replaced else base_text(field.instruction)
        if text:
            self._write(text)
            field.is_replaced = True

    def _write(self, text: str) -> None:
        self._written += len(text)
        if self._is_run_hidden:
            self.omissions[DocumentMessage.HIDDEN_TEXT] += len(text)
        elif not (self._fields and self._fields[-1].is_replaced):
            pieces = self._boxed if self._box_depth else self._ready
            pieces.append(Piece(text, self._element))
            self._is_line_open |= not self._box_depth


def _symbol(element: Element) -> str:
    """Return the character for a <sym> element, with ① to ⑩ for Wingdings' circled numbers."""
    code = attribute(element, "char")
    point = int(code, 16) if _CHARACTER_CODE.fullmatch(code) else 0xFFFD
    if attribute(element, "font") == "Wingdings" and 0 <= point - _WINGDINGS_ONE < 10:
        return chr(ord("①") + point - _WINGDINGS_ONE)
    return chr(point)
