"""A web page's text."""

import re
from collections.abc import Iterator, Mapping

from classifier.common.messages import DocumentMessage, Message
from classifier.formats.base import InputFile
from classifier.formats.types.prose.markup import MarkupText, Role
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


class HtmlText(MarkupText):
    def role(self, name: str, attributes: Mapping[str, str], parent: str) -> Role:
        if attributes:
            declared = f"{attributes.get('epub:type', '')} {attributes.get('role', '')}"
            kinds = declared.replace("doc-", "").split()
            if {"footnote", "endnote", "rearnote"}.intersection(kinds):
                return "note"
            is_mark = {"noteref", "pagebreak"}.intersection(kinds)
            if is_mark or "hidden" in attributes or _INVISIBLE.search(attributes.get("style", "")):
                return "unread"
        return _ROLES.get(name, "inline")


class Html(DocumentFormat):
    suffixes = ".html", ".htm", ".xhtml"
    is_binary = False

    def matches(self, file: InputFile) -> bool:
        is_named = file.source.suffix in self.suffixes
        return is_named or is_disguised_page(file) or bool(_WHOLE_PAGE.match(file.decoded.head))

    def extract(self, file: InputFile) -> Iterator[str]:
        page = HtmlText()
        yield from page.pieces(file.decoded)
        if page.notes:
            file.note(Message(DocumentMessage.NOTES_LEFT_OUT, count=page.notes))


def is_disguised_page(file: InputFile) -> bool:
    """Say whether the file is HTML under a spreadsheet's name, as many sites' "export to Excel" gives."""
    head = file.decoded.head
    suffix = file.source.suffix
    if suffix == ".csv":  # whose first cell may well hold tags
        return bool(_WHOLE_PAGE.match(head) or (_FRAGMENT.match(head) and "<table" in head[:2_000].lower()))
    is_markup = _WHOLE_PAGE.match(head) or _FRAGMENT.match(head) or head.lstrip().startswith("MIME-Version:")
    return suffix in _SPREADSHEET_SUFFIXES and bool(is_markup)
