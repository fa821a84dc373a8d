"""The body of a Word document, as it reads with tracked changes accepted."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import BinaryIO, NamedTuple
from xml.etree.ElementTree import Element, ParseError, iterparse

from classifier.formats.files.packages import local_name
from classifier.formats.types.prose.plain import HeadingEnd

_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Pinyin above the line, text that was deleted or moved away, tab stops, and earlier formatting.
_NOT_READ = {"rt", "del", "moveFrom", "tabs", "rPrChange", "pPrChange"}
_NOTES = {"footnoteReference", "endnoteReference", "commentReference"}
_BOXES = {"txbxContent", "txBody"}
_MAX_DEPTH = 500
_MAX_INSTRUCTION = 2_000
# Matches a field that prints one thing over another, and captures both. Word's phonetic guide is
# EQ \* jc2 \o\ad(\s\up 9(yuè),说), and a circled character is EQ \o\ac(○,注).
_OVERLAY = re.compile(r"(?is)\s*eq\b.*?\\o\s*(?:\\a\w\s*)?\((.*)\)")
# Matches the part of such a field that is raised or lowered, such as \s\up 9(yuè).
_READING = re.compile(r"(?i)\\s\s*\\(?:up|do)\s*-?\d*\s*\([^()]*\)")
# Matches a switch, bracket or enclosing shape in such a field, such as \up 9 or ○.
_OVERLAY_MARKUP = re.compile(r"\\(?:up|do) ?-?\d*|\\[a-z]+|[(),;○□△◇]")
# Matches the name of a heading's style, such as "heading 2", and captures its level.
_HEADING_STYLE = re.compile(r"(?i)heading (\d)")
# Matches a character's code in four hex digits, such as F081, unless it is a surrogate's.
_CHARACTER_CODE = re.compile(r"(?![dD][89a-fA-F]..)[0-9a-fA-F]{4}")
_HEADING_LEVELS = {str(level - 1): level for level in range(1, 10)}  # Word counts from 0, and 9 is body text.
_WINGDINGS_ONE = 0xF081


class Piece(NamedTuple):
    text: str
    element: int  # that gave it, counting the body's elements in order from 0


@dataclass
class _Field:
    instruction: str = ""
    is_replaced: bool = False  # Its own result is then not read.


class Styles:
    """Reads each style when it is first met, since a document has hundreds and uses a few."""

    def __init__(self, elements: Iterable[Element]) -> None:
        self._elements = {attribute(style, "styleId"): style for style in elements}
        self._properties = cache(self._read)

    def _read(self, style_id: str) -> dict[str, Element]:
        style = self._elements.get(style_id)
        return {} if style is None else {local_name(element.tag): element for element in style.iter()}

    def is_hidden(self, style_id: str) -> bool:
        properties = self._properties(style_id)
        return "vanish" in properties and is_on(properties["vanish"])

    def heading_level(self, style_id: str) -> int:
        """Return a style's level by its name or its outline level. Chinese Word's ids are mere numbers."""
        named = _HEADING_STYLE.fullmatch(self._value(style_id, "name"))
        return int(named[1]) if named else _outline_level(self._value(style_id, "outlineLvl"))

    def _value(self, style_id: str, name: str) -> str:
        element = self._properties(style_id).get(name)
        return "" if element is None else attribute(element, "val")


class BodyReader:
    """Streams a document's text, and counts the notes, hidden characters and text boxes that it meets."""

    def __init__(self, styles: Styles) -> None:
        self.notes = self.hidden = self.boxes = 0
        self._styles = styles
        self._level = 0  # of the paragraph, if it is a heading
        self._ready: list[Piece] = []
        self._boxed: list[Piece] = []  # held back until the paragraph ends, so as not to split its sentence
        self._fields: list[_Field] = []
        self._unread_depth = 0  # how many of the open elements are not read
        self._box_depth = 0
        self._written = 0  # characters so far, the hidden ones too
        self._element = 0  # the number of the element in hand
        self._before_choice: list[int] = []  # `_written` at the start of each open AlternateContent
        self._is_run_hidden = self._is_paragraph_hidden = False

    def pieces(self, body: BinaryIO) -> Iterator[Piece]:
        parents: list[tuple[Element, int]] = []
        numbers = count()
        for event, element in iterparse(body, ("start", "end")):
            name = local_name(element.tag)
            if event == "start":
                self._element = next(numbers)
                if self._unread_depth or name in _NOT_READ or self._is_second_copy(name):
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
            else:
                self._end(name, element)
            if parents:
                parent, _ = parents[-1]
                parent.remove(element)  # so that the tree never grows
            yield from self._ready
            self._ready.clear()
        yield from self._boxed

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
            self.boxes += 1
        elif name == "p":
            self._is_run_hidden = self._is_paragraph_hidden = False
        elif name == "r":
            self._is_run_hidden = self._is_paragraph_hidden
        elif name == "fldSimple":
            self._fields.append(_Field(attribute(element, "instr")))
            self._show_field()

    def _end(self, name: str, element: Element) -> None:
        if name == "t" or name in _CHARACTERS:
            self._write(_CHARACTERS.get(name) or element.text or "")
        elif name == "p":
            self._end_paragraph()
        elif name == "sym":
            self._write(_symbol(element))
        elif name in ("vanish", "rStyle", "pStyle", "outlineLvl"):
            self._apply_formatting(name, element)
        elif name in ("fldChar", "instrText", "fldSimple"):
            self._field_step(attribute(element, "fldCharType") or name, element.text or "")
        elif name == "AlternateContent":
            self._before_choice.pop()
        elif name in _BOXES:
            self._box_depth -= 1
        elif name in _NOTES:
            self.notes += 1

    def _apply_formatting(self, name: str, element: Element) -> None:
        """Note whether the text in hand is hidden, and whether its paragraph is a heading."""
        value = attribute(element, "val")
        if name == "vanish":
            self._is_run_hidden = is_on(element)
        elif name in ("rStyle", "pStyle") and self._styles.is_hidden(value):
            self._is_run_hidden = True
            if name == "pStyle":
                self._is_paragraph_hidden = True
        if name in ("pStyle", "outlineLvl") and not self._box_depth:
            self._level = self._styles.heading_level(value) if name == "pStyle" else _outline_level(value)

    def _end_paragraph(self) -> None:
        if self._box_depth:
            self._boxed.append(Piece("\n", self._element))
        else:
            line_end = HeadingEnd("\n", self._level) if self._level else "\n"
            self._ready.append(Piece(line_end, self._element))
            self._ready.extend(self._boxed)
            self._level = 0
            self._boxed.clear()
            self._fields.clear()  # An overlay never spans paragraphs, and a broken one must hide nothing.

    def _field_step(self, step: str, text: str) -> None:
        """Follow a field through its steps: "begin", its instruction, "separate" and "end"."""
        if step == "begin":
            self._fields.append(_Field())
        elif self._fields and step == "instrText":
            self._fields[-1].instruction = (self._fields[-1].instruction + text)[:_MAX_INSTRUCTION]
        elif self._fields:
            self._show_field()
            if step != "separate":
                self._fields.pop()

    def _show_field(self) -> None:
        """Write the base text of the open field, if it is an overlay."""
        field = self._fields[-1]
        overlay = None if field.is_replaced else _OVERLAY.match(field.instruction)
        if overlay:
            base = _READING.sub("", overlay[1])
            # With nothing left, it is two short lines set in the height of one.
            text = _OVERLAY_MARKUP.sub("", base).strip() or _OVERLAY_MARKUP.sub("", overlay[1]).strip()
            self._write(text)
            field.is_replaced = bool(text)

    def _write(self, text: str) -> None:
        self._written += len(text)
        if self._is_run_hidden:
            self.hidden += len(text)
        elif not (self._fields and self._fields[-1].is_replaced):
            pieces = self._boxed if self._box_depth else self._ready
            pieces.append(Piece(text, self._element))


def _symbol(element: Element) -> str:
    """Return the character for a <sym> element, with ① to ⑩ for Wingdings' circled numbers."""
    code = attribute(element, "char")
    point = int(code, 16) if _CHARACTER_CODE.fullmatch(code) else 0xFFFD
    if attribute(element, "font") == "Wingdings" and 0 <= point - _WINGDINGS_ONE < 10:
        return chr(ord("①") + point - _WINGDINGS_ONE)
    return chr(point)


def _outline_level(value: str) -> int:
    """Return the heading level for Word's outline level, or 0 for body text."""
    return _HEADING_LEVELS.get(value, 0)


def attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.attrib.items() if local_name(key) == name), "")


def is_on(element: Element) -> bool:
    return attribute(element, "val") not in ("0", "false", "off")
