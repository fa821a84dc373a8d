"""A web page's text."""

import re
from collections.abc import Iterator, Mapping
from html import escape

from classifier.common.messages import DocumentMessage
from classifier.formats.base import InputFile
from classifier.formats.files.text_file import TextFile
from classifier.formats.types.prose.markup import MarkupText, Role
from classifier.formats.types.prose.omissions import MISSING_CHARACTER, pictured_character
from classifier.formats.types.prose.plain import DocumentFormat

# Matches what may stand before a page's first tag: white space, <?xml ...?> and <!-- comments -->.
_PROLOGUE = r"(?is)\s*+(?:(?:<\?xml[^>]*+>|<!--.*?-->)\s*+)*+"
# Matches the opening of a whole page, such as <!DOCTYPE html> or <body>.
_WHOLE_PAGE = re.compile(_PROLOGUE + r"<(?:!doctype html|html|head|body|meta)\b")
# Matches a text that opens with any tag, such as <table>.
_FRAGMENT = re.compile(_PROLOGUE + r"<[a-z]")
_BLOCKS = """address article aside blockquote body br caption center dd details div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p section summary table
    td th tr ul"""
_UNREAD = "title script style template noscript iframe svg select button rt rp rtc xml"
_ROLES: dict[str, Role] = {
    **dict.fromkeys(_BLOCKS.split(), "block"),
    **dict.fromkeys(_UNREAD.split(), "unread"),
    "pre": "preformatted",
}
# Matches the style that hides an element, "display: none".
_INVISIBLE = re.compile(r"(?i)display\s*:\s*none")
_SPREADSHEET_SUFFIXES = ".xls", ".xlsx", ".csv", ".et"
_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
# These are values of epub:type, role and class. Duokan, QQ Reader, LibreOffice and CBETA have their own.
_NOTES = {"footnote", "endnote", "rearnote", "duokan-footnote-item", "qqreader-footnote", "sdfootnote"}
_NOTE_LISTS = {"footnotes", "endnotes", "rearnotes", "duokan-footnote-content"}
_MARKS = {"noteref", "duokan-footnote", "footnote-ref", "sdfootnoteanc", "noteAnchor"}
_TRACKED_DELETION = "msoDel"
_LIST_ENTRIES = ("li", "aside", "p", "dd")
# Matches the style that Word gives a note in a web page, such as "mso-element:footnote".
_WORD_NOTE = re.compile(r"mso-element:\s*(?:footnote|endnote|comment)(?!-)")
# Matches the style that Word gives a note's mark, such as "mso-footnote-id:ftn1".
_WORD_MARK = re.compile(r"mso-(?:foot|end)note-id")
# Matches either end of a CDATA section, and captures it.
_CDATA_EDGE = re.compile(r"(<!\[CDATA\[|\]\]>)")
# Matches what may be the start of such an end, cut off by the end of a block, such as <![CD.
_CUT_EDGE = re.compile(r"(?:<[!\[CDAT]{0,7}|\]{1,2})\Z")


class _Picture(str):
    """Holds a picture's alt text in a line, until the line's end shows whether it is a character."""


class HtmlText(MarkupText):
    def role(self, name: str, attributes: Mapping[str, str], parent: str) -> Role:
        role = _declared_role(name, attributes) if attributes else None
        if role:
            return role
        if self._open_roles["note list"] and name in _LIST_ENTRIES:
            return "note"
        if name == "br" and self.level:
            self.data(" ")
            return "inline"
        if name in ("img", "svg") and self.is_reading:
            self._line.append(_Picture(attributes.get("alt", "")))
        return _ROLES.get(name, "inline")

    def heading_level(self, name: str, parent: str) -> int:
        return _HEADING_LEVELS.get(name, 0)

    def blocks(self, file: TextFile) -> Iterator[tuple[int, str]]:
        """Yield the markup with XHTML's CDATA sections as escaped text, since an HTML parser drops them."""
        is_in_section = False
        held = ""
        for line, block in file.blocks():
            text = held + block
            cut = _CUT_EDGE.search(text[-8:])
            held = cut[0] if cut else ""
            parts = []
            for part in _CDATA_EDGE.split(text.removesuffix(held)):
                if part == ("]]>" if is_in_section else "<![CDATA["):
                    is_in_section = not is_in_section
                else:
                    parts.append(escape(part) if is_in_section else part)
            yield line, "".join(parts)
        if held:
            yield line, held

    def end_line(self) -> None:
        if _Picture in map(type, self._line):
            self._replace_pictures()
        super().end_line()

    def _replace_pictures(self) -> None:
        """Read a picture as a character if its alt text is one, or if it has text on both sides."""
        parts = list(enumerate(self._line))
        text_places = [place for place, part in parts if part.strip() and not isinstance(part, _Picture)]
        for place, part in parts:
            if not isinstance(part, _Picture):
                continue
            character = pictured_character(part)
            if not character and text_places and text_places[0] < place < text_places[-1]:
                character = MISSING_CHARACTER
            self._line[place] = character
            template = DocumentMessage.PICTURED_CHARACTERS if character else DocumentMessage.PICTURES_LEFT_OUT
            self.omissions[template] += 1


def _declared_role(name: str, attributes: Mapping[str, str]) -> Role | None:
    """Return the role of an element whose attributes say that it is no part of the running text."""
    types = f"{attributes.get('epub:type', '')} {attributes.get('role', '')}".replace("doc-", "").split()
    kinds = {*types, *attributes.get("class", "").split()}
    style = attributes.get("style", "")
    is_link = name in ("a", "sup")
    if kinds & _NOTE_LISTS:
        return "note list"
    if _TRACKED_DELETION in kinds:
        return "hidden"
    if kinds & _MARKS or "pagebreak" in types or (is_link and (kinds & _NOTES or _WORD_MARK.search(style))):
        return "unread"
    if kinds & _NOTES or "zy-footnote" in attributes or _WORD_NOTE.search(style):
        return "note"
    is_line_number = name == "span" and "lb" in kinds and "id" in attributes  # as CBETA's pages have
    if is_line_number or "hidden" in attributes or _INVISIBLE.search(style):
        return "unread" if _ROLES.get(name) == "unread" else "hidden"
    return None


def page_pieces(file: InputFile, markup: TextFile) -> Iterator[str]:
    """Yield the text of a page, which is the file or a part of it."""
    page = HtmlText()
    yield from page.pieces(markup)
    page.omissions.report(file)


class Html(DocumentFormat):
    suffixes = ".html", ".htm", ".xhtml"
    is_binary = False

    def matches(self, file: InputFile) -> bool:
        is_named = file.source.suffix in self.suffixes
        return is_named or is_disguised_page(file) or bool(_WHOLE_PAGE.match(file.decoded.head))

    def extract(self, file: InputFile) -> Iterator[str]:
        return page_pieces(file, file.decoded)


def is_disguised_page(file: InputFile) -> bool:
    """Say whether the file is HTML under a spreadsheet's name, as many sites' "export to Excel" gives."""
    head = file.decoded.head
    suffix = file.source.suffix
    if suffix == ".csv":  # whose first cell may well hold tags
        return bool(_WHOLE_PAGE.match(head) or (_FRAGMENT.match(head) and "<table" in head[:2_000].lower()))
    is_markup = _WHOLE_PAGE.match(head) or _FRAGMENT.match(head) or head.lstrip().startswith("MIME-Version:")
    return suffix in _SPREADSHEET_SUFFIXES and bool(is_markup)
