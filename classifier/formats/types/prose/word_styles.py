"""A Word document's styles and automatic numbers."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from classifier.formats.files.packages import local_name

# Matches the name of a heading's style, such as "heading 2" or "Heading_20_2", and captures its level.
_HEADING_STYLE = re.compile(r"(?i)heading(?: |_20_)(\d)")
_HEADING_LEVELS = {str(level - 1): level for level in range(1, 10)}  # Word counts from 0, and 9 is body text.
_MAX_ANCESTORS = 10
# Matches the place for a level's number in a label, such as the %1 of 第%1章, and captures the level.
_NUMBER_PLACE = re.compile(r"%([1-9])")
# Matches a word in a label, such as 章, 一 or Chapter, but not the letter of "a)".
_WORD = re.compile(r"[一-鿿]|[A-Za-z]{4}")
_CHINESE_FORMATS = ("chinese", "taiwanese", "japanese", "ideograph")
# Word 2003 XML gives a number's format as a code.
_FORMAT_CODES = {"23": "bullet", "255": "none"} | {str(code): "chinese" for code in (10, 11, *range(33, 41))}
_DIGITS = "零一二三四五六七八九"
_MAX_LABEL_LENGTH = 100


class Styles:
    """Reads each style when it is first met, since a document has hundreds and uses a few."""

    def __init__(self, elements: Iterable[Element]) -> None:
        self._elements = {attribute(style, "styleId"): style for style in elements}
        self._properties = cache(self._read)

    def _read(self, style_id: str) -> dict[str, Element]:
        """Return a style's properties, with those of the styles that it is based on."""
        properties: dict[str, Element] = {}
        for _ in range(_MAX_ANCESTORS):
            style = self._elements.get(style_id)
            if style is None:
                break
            own = {local_name(element.tag): element for element in style.iter()}
            named = _HEADING_STYLE.fullmatch(attribute(own["name"], "val")) if "name" in own else None
            if named:
                own["outlineLvl"] = Element("outlineLvl", val=str(int(named[1]) - 1))
            properties = own | properties
            if "basedOn" not in own:
                break
            style_id = attribute(own["basedOn"], "val")
        return properties

    def is_hidden(self, style_id: str) -> bool:
        properties = self._properties(style_id)
        return "vanish" in properties and is_on(properties["vanish"])

    def heading_level(self, style_id: str) -> int:
        """Return a style's level by its name or its outline level. Chinese Word's ids are mere numbers."""
        return outline_level(self.value(style_id, "outlineLvl"))

    def value(self, style_id: str, name: str) -> str:
        element = self._properties(style_id).get(name)
        return "" if element is None else attribute(element, "val")


class _Level(NamedTuple):
    start: int
    number_format: str
    label: str  # such as 第%1章


class Numbering:
    """Counts the paragraphs of each list, as Word does when it shows them."""

    def __init__(self, elements: Iterable[Element]) -> None:
        children = list(elements)
        # The second name of each pair is Word 2003 XML's.
        self._definitions = {
            attribute(child, "abstractNumId") or attribute(child, "listDefId"): _levels(child)
            for child in children
            if local_name(child.tag) in ("abstractNum", "listDef")
        }
        self._lists = {
            attribute(child, "numId") or attribute(child, "ilfo"): child
            for child in children
            if local_name(child.tag) in ("num", "list")
        }
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)  # Lists with one definition count on.
        self._begun: dict[str, tuple[str, dict[int, _Level]]] = {}

    def next_label(self, list_id: str, depth: int) -> str:
        """Return the label of a list's next paragraph, such as 第三章, or "" if it has no number."""
        if list_id not in self._lists:
            return ""
        if list_id not in self._begun:
            self._begin(list_id)
        definition, levels = self._begun[list_id]
        if depth not in levels or levels[depth].number_format == "bullet":
            return ""
        counts = self._counts[definition]
        counts[depth] = counts.get(depth, levels[depth].start - 1) + 1
        for deeper in [each for each in counts if each > depth]:
            del counts[deeper]

        def number(place: re.Match[str]) -> str:
            shown = int(place[1]) - 1
            level = levels.get(shown, levels[depth])
            return _written(counts.get(shown, level.start), level.number_format)

        return _NUMBER_PLACE.sub(number, levels[depth].label)

    def _begin(self, list_id: str) -> None:
        element = self._lists[list_id]
        definition = _child_value(element, "abstractNumId") or _child_value(element, "ilst")
        self._begun[list_id] = definition, self._definitions.get(definition, {}) | _levels(element)
        for override in element.iterfind("{*}lvlOverride"):
            start = _child_value(override, "startOverride")
            if start:
                depth = whole_number(attribute(override, "ilvl"))
                self._counts[definition][depth] = whole_number(start) - 1


def is_title_label(label: str) -> bool:
    """Say whether an automatic number is part of a title, as 第一章 is, and not a mere 1. in a list."""
    return bool(_WORD.search(label))


def _levels(definition: Element) -> dict[int, _Level]:
    return {
        whole_number(attribute(level, "ilvl")): _Level(
            whole_number(_child_value(level, "start") or "1"),
            _child_value(level, "numFmt") or _FORMAT_CODES.get(_child_value(level, "nfc"), ""),
            _child_value(level, "lvlText")[:_MAX_LABEL_LENGTH],
        )
        for level in definition.findall(".//{*}lvl")[:9]
    }


def _written(number: int, number_format: str) -> str:
    """Return a number in Chinese if its format is Chinese, and otherwise in digits."""
    if number_format == "none":
        return ""
    if not number_format.startswith(_CHINESE_FORMATS) or not 0 < number < 10_000:
        return str(number)
    digits = zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
    text = "".join("零" if digit == "0" else _DIGITS[int(digit)] + unit for digit, unit in digits)
    text = text.strip("零").replace("零零", "零")
    return text.removeprefix("一") if 10 <= number < 20 else text


def _child_value(element: Element, name: str) -> str:
    child = element.find(f".//{{*}}{name}")
    return "" if child is None else attribute(child, "val")


def whole_number(value: str) -> int:
    return int(value) if value.isdecimal() and len(value) < 12 else 0


def outline_level(value: str) -> int:
    """Return the heading level for Word's outline level, or 0 for body text."""
    return _HEADING_LEVELS.get(value, 0)


def attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.attrib.items() if local_name(key) == name), "")


def is_on(element: Element) -> bool:
    return attribute(element, "val") not in ("0", "false", "off")
