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
_MAX_DEPTH, _MAX_INSTRUCTION = 500, 2_000
# Word's phonetic guide is the field EQ \* jc2 \o\ad(\s\up 9(yuè),说), and a circled character EQ \o\ac(○,注).
_OVERLAY = re.compile(r"(?is)\s*eq\b.*?\\o\s*(?:\\a\w\s*)?\((.*)\)")
_READING = re.compile(r"(?i)\\s\s*\\(?:up|do)\s*-?\d*\s*\([^()]*\)")
_OVERLAY_MARKUP = re.compile(r"\\(?:up|do) ?-?\d*|\\[a-z]+|[(),;○□△◇]")
_WINGDINGS_ONE = 0xF081


class Piece(NamedTuple):
    text: str
    element: int  # that gave it, counting the body's elements in order from 0


@dataclass
class _Field:
    instruction: str = ""
    is_replaced: bool = False  # Its own result is then not read.


class Styles:
    """A document has hundreds and uses a few, so each is read when it is first met."""

    def __init__(self, elements: Iterable[Element]) -> None:
        self._elements = {attribute(each, "styleId"): each for each in elements}
        self._properties = cache(self._read)

    def _read(self, style_id: str) -> dict[str, Element]:
        style = self._elements.get(style_id)
        return {} if style is None else {local_name(each.tag): each for each in style.iter()}

    def is_hidden(self, style_id: str) -> bool:
        return "vanish" in (own := self._properties(style_id)) and is_on(own["vanish"])

    def heading_level(self, style_id: str) -> int:
        """Chinese Word's ids are mere numbers, so a style is known by its name or its outline level."""
        own = self._properties(style_id)
        name, level = (attribute(own[each], "val") if each in own else "" for each in ("name", "outlineLvl"))
        named = re.fullmatch(r"(?i)heading (\d)", name)
        return int(named[1]) if named else _outline_level(level)


class BodyReader:
    def __init__(self, styles: Styles) -> None:
        self.notes = self.hidden = self.boxes = 0
        self._styles = styles
        self._level = 0  # of the paragraph, if it is a heading
        self._ready: list[Piece] = []
        self._boxed: list[Piece] = []  # held back until the paragraph ends, so as not to split its sentence
        self._fields: list[_Field] = []
        self._unread = self._box_depth = self._written = self._element = 0
        self._before_choice: list[int] = []
        self._is_run_hidden = self._is_paragraph_hidden = False

    def pieces(self, body: BinaryIO) -> Iterator[Piece]:
        parents: list[tuple[Element, int]] = []
        numbers = count()
        for event, element in iterparse(body, ("start", "end")):
            name = local_name(element.tag)
            if event == "start":
                self._element = next(numbers)
                if self._unread or name in _NOT_READ or self._is_second_copy(name):
                    self._unread += 1
                else:
                    self._start(name, element)
                parents.append((element, self._element))
                if len(parents) > _MAX_DEPTH or len(self._fields) > _MAX_DEPTH:
                    raise ParseError
                continue
            self._element = parents.pop()[1]
            if self._unread:
                self._unread -= 1
            else:
                self._end(name, element)
            if parents:
                parents[-1][0].remove(element)
            yield from self._ready
            self._ready.clear()
        yield from self._boxed

    def _is_second_copy(self, name: str) -> bool:
        """Word gives some things twice. A text box is in both copies, and an emoji only in the fallback."""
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
        elif name in ("vanish", "rStyle", "pStyle"):
            is_hidden = (
                is_on(element) if name == "vanish" else self._styles.is_hidden(attribute(element, "val"))
            )
            self._is_paragraph_hidden |= is_hidden and name == "pStyle"
            self._is_run_hidden = is_hidden or (name != "vanish" and self._is_run_hidden)
        elif name in ("fldChar", "instrText", "fldSimple"):
            self._field_step(attribute(element, "fldCharType") or name, element.text or "")
        elif name == "AlternateContent":
            self._before_choice.pop()
        if name in ("pStyle", "outlineLvl") and not self._box_depth:
            value = attribute(element, "val")
            self._level = self._styles.heading_level(value) if name == "pStyle" else _outline_level(value)
        self._box_depth -= name in _BOXES
        self.notes += name in _NOTES

    def _end_paragraph(self) -> None:
        if self._box_depth:
            self._boxed.append(Piece("\n", self._element))
        else:
            self._ready += [
                Piece(HeadingEnd("\n", self._level) if self._level else "\n", self._element),
                *self._boxed,
            ]
            self._level = 0
            self._boxed.clear()
            self._fields.clear()  # An overlay never spans paragraphs, and a broken one must hide nothing.

    def _field_step(self, step: str, text: str) -> None:
        if step == "begin":
            self._fields.append(_Field())
        elif self._fields and step == "instrText":
            self._fields[-1].instruction = (self._fields[-1].instruction + text)[:_MAX_INSTRUCTION]
        elif self._fields:
            self._show_field()
            if step != "separate":
                self._fields.pop()

    def _show_field(self) -> None:
        field = self._fields[-1]
        if not field.is_replaced and (overlay := _OVERLAY.match(field.instruction)):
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
            (self._boxed if self._box_depth else self._ready).append(Piece(text, self._element))


def _symbol(element: Element) -> str:
    code = attribute(element, "char")
    point = int(code, 16) if re.fullmatch(r"(?![dD][89a-fA-F]..)[0-9a-fA-F]{4}", code) else 0xFFFD
    if attribute(element, "font") == "Wingdings" and 0 <= point - _WINGDINGS_ONE < 10:
        return chr(ord("①") + point - _WINGDINGS_ONE)
    return chr(point)


def _outline_level(value: str) -> int:
    """Word counts from 0, and gives body text 9."""
    return int(value) + 1 if re.fullmatch("[0-8]", value) else 0


def attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.attrib.items() if local_name(key) == name), "")


def is_on(element: Element) -> bool:
    return attribute(element, "val") not in ("0", "false", "off")
