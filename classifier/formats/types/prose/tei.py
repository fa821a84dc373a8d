"""The text of TEI, the scholars' markup for editions, which CBETA uses too."""

import re
import sys
import unicodedata
from collections.abc import Mapping

from classifier.common.messages import DocumentMessage
from classifier.formats.files.packages import local_name
from classifier.formats.types.prose.markup import MarkupText, Role
from classifier.formats.types.prose.omissions import MISSING_CHARACTER

_DIVISIONS = {"div", *(f"div{depth}" for depth in range(1, 8))}
_BLOCKS = """ab argument back body byline cell closer dateline entry epigraph front
    head item jhead juan l lg list opener p row salute signed sp speaker stage text titlePart trailer u"""
# The catalogue entry, and what stands around the page's text.
_UNREAD = "teiHeader facsimile standOff fw figDesc rt mulu docNumber"
_ROLES: dict[str, Role] = {
    **dict.fromkeys([*_BLOCKS.split(), *_DIVISIONS], "block"),
    **dict.fromkeys(_UNREAD.split(), "unread"),
    "note": "note",
}
_VARIANTS = {"rdg", "rdgGrp", "del"}
_SUPERSEDED = {"sic", "abbr", "orig"}  # in a <choice>, beside the editor's reading
_MAY_BE_MISSING = {"g", "unclear", "gap"}
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
# Matches a code point, such as U+4E00, and captures its digits.
_CODE_POINT = re.compile(r"U\+([0-9A-Fa-f]{4,6})")


class TeiText(MarkupText):
    is_html = False

    def __init__(self) -> None:
        super().__init__()
        self._depth = 0  # in divisions
        # These two hold what the header gives for each rare character, by its id.
        self._mappings: dict[str, str] = {}
        self._usual_forms: dict[str, str] = {}
        self._declared_id = ""
        self._declared_text: list[str] = []
        # For each open element that may be missing: its reference, and where it starts in the line.
        self._doubtful: list[tuple[str, int]] = []

    def role(self, name: str, attributes: Mapping[str, str], parent: str) -> Role:
        kind = attributes.get("type", "")
        if name in _DIVISIONS and (kind in ("apparatus", "notes") or kind.endswith("-notes")):
            return "note list"
        is_in_list = self._open_roles["note list"]
        stands_apart = name == "app" and ("from" in attributes or is_in_list)  # and repeats the text's words
        if name in _VARIANTS or stands_apart or (parent == "choice" and name in _SUPERSEDED):
            self.omissions[DocumentMessage.APPARATUS_LEFT_OUT] += 1
            return "unread"
        if name == "head" and is_in_list:
            return "unread"
        if kind == "apparatus" or (name == "t" and attributes.get("place") == "foot"):
            return "note"
        if name == "caesura":
            self.data(" ")
        elif name == "graphic":
            self.omissions[DocumentMessage.PICTURES_LEFT_OUT] += 1
        return _ROLES.get(name, "inline")

    def heading_level(self, name: str, parent: str) -> int:
        return self._depth if name == "head" and parent in _DIVISIONS else 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        super().start(tag, attributes)
        name = local_name(tag)
        self._declared_text.clear()
        if name in _DIVISIONS:
            self._depth += 1
        elif name in ("char", "glyph"):
            self._declared_id = attributes.get(_XML_ID, "")
        elif name in _MAY_BE_MISSING:
            self._doubtful.append((attributes.get("ref", "").removeprefix("#"), len(self._line)))

    def data(self, text: str) -> None:
        super().data(text)
        if self._declared_id:
            self._declared_text.append(text)

    def end(self, tag: str) -> None:
        name = local_name(tag)
        if name in _DIVISIONS:
            self._depth -= 1
        elif name in ("char", "glyph"):
            self._declared_id = ""
        elif name in ("mapping", "value") and self._declared_id:
            self._declare("".join(self._declared_text).strip(), is_mapping=name == "mapping")
        elif name in _MAY_BE_MISSING:
            self._fill_in(*self._doubtful.pop())
        super().end(tag)

    def _declare(self, text: str, *, is_mapping: bool) -> None:
        """Keep a rare character's first mapping, or else a property that is one character."""
        code = _CODE_POINT.fullmatch(text)
        if code and int(code[1], 16) <= sys.maxunicode:
            text = chr(int(code[1], 16))
        if len(text) == 1 and not text.isascii() and _is_standard(text):
            known = self._mappings if is_mapping else self._usual_forms
            known.setdefault(self._declared_id, text)

    def _fill_in(self, reference: str, start: int) -> None:
        """Put a character for an element that held none, or only one for private use."""
        text = "".join(self._line[start:]).strip()
        if not self.is_reading or any(map(_is_standard, text)):
            return
        character = self._mappings.get(reference) or self._usual_forms.get(reference)
        self._line[start:] = [character or MISSING_CHARACTER]
        if not character:
            self.omissions[DocumentMessage.UNREADABLE_CHARACTERS] += 1


def _is_standard(character: str) -> bool:
    return unicodedata.category(character) not in ("Co", "Cs")
