"""The text of HTML or XML, with a line for each block."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from classifier.common.errors import InputError
from classifier.common.messages import DocumentMessage
from classifier.formats.files.packages import local_name
from classifier.formats.files.text_file import TextFile
from classifier.formats.types.prose.plain import HeadingEnd
from classifier.structure.wrapping import joined

Role = Literal["inline", "block", "preformatted", "note", "unread"]
_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
# Matches a run of spaces and tabs, which a browser shows as one space.
_SPACES = re.compile(r"[ \t]+")
_MAX_DEPTH = 10_000


class _OpenElement(NamedTuple):
    name: str
    role: Role


class MarkupText:
    """Collects text as the target of one of lxml's parsers. A subclass says what each element is."""

    is_html = True

    def __init__(self) -> None:
        self.notes = 0
        self._open: list[_OpenElement] = []
        # These two count the open elements that are unread, and that are preformatted.
        self._unread = 0
        self._preformatted = 0
        self._line: list[str] = []
        self._ready: list[str] = []

    def role(self, name: str, attributes: Mapping[str, str], parent: str) -> Role:
        raise NotImplementedError

    def pieces(self, file: TextFile) -> Iterator[str]:
        from lxml import etree

        options: dict[str, Any] = {"target": self, "encoding": "utf-8", "no_network": True}
        parser = (
            etree.HTMLParser(huge_tree=True, **options)
            if self.is_html
            else etree.XMLParser(resolve_entities="internal", **options)
        )
        try:
            for line, block in file.blocks():
                if line == 1 and not self._open:  # Nothing may stand before an XML declaration.
                    block = block.lstrip()
                parser.feed(block.encode(errors="replace"))
                if len(self._open) > _MAX_DEPTH:
                    raise etree.XMLSyntaxError("too deep", 0, line, 0)
                yield from self._ready
                self._ready.clear()
            parser.close()
        except etree.XMLSyntaxError as error:
            raise InputError(DocumentMessage.BROKEN_MARKUP, file=file.name, line=error.lineno or 1) from error
        yield from self._ready

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = local_name(tag)
        parent = self._open[-1].name if self._open else ""
        role = "unread" if self._unread else self.role(name, attributes, parent)
        if role in ("block", "preformatted"):
            self.end_line()
        self._open.append(_OpenElement(name, role))
        if role == "note":
            self.notes += 1
        if role in ("note", "unread"):
            self._unread += 1
        elif role == "preformatted":
            self._preformatted += 1

    def end(self, tag: str) -> None:
        if not self._open:
            return
        role = self._open[-1].role
        if role in ("block", "preformatted"):
            self.end_line()
        self._open.pop()
        if role in ("note", "unread"):
            self._unread -= 1
        elif role == "preformatted":
            self._preformatted -= 1

    def data(self, text: str) -> None:
        if not self._unread:
            self._line.append(text)

    def close(self) -> None:
        self.end_line()

    def end_line(self) -> None:
        text = "".join(self._line)
        self._line.clear()
        # A line break in the source only lays out the markup.
        text = text.strip("\r\n") if self._preformatted else _SPACES.sub(" ", joined(text.splitlines()))
        if text.strip():
            self.add_line(text)

    def add_line(self, text: str) -> None:
        levels = (_HEADING_LEVELS[name] for name, _ in self._open[-4:] if name in _HEADING_LEVELS)
        level = next(levels, 0) if self.is_html else 0
        self._ready.append(HeadingEnd(text + "\n", level) if level else text + "\n")
