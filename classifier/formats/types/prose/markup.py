"""The text of HTML or XML, with a line for each block."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from classifier.common.errors import InputError
from classifier.common.messages import DocumentMessage
from classifier.formats.files.packages import local_name
from classifier.formats.files.text_file import TextFile
from classifier.formats.types.prose.omissions import Omissions
from classifier.formats.types.prose.plain import HeadingEnd
from classifier.structure.wrapping import joined

Role = Literal["inline", "block", "preformatted", "note", "note list", "hidden", "unread"]
_LINE_BREAKING = ("block", "preformatted", "note list")
# Matches a run of spaces and tabs, which a browser shows as one space.
_SPACES = re.compile(r"[ \t]+")
_MAX_DEPTH = 10_000


class _OpenElement(NamedTuple):
    name: str
    role: Role
    level: int  # of the heading that it is, or is in, or else 0


class MarkupText:
    """Collects text as the target of one of lxml's parsers. A subclass says what each element is."""

    is_html = True

    def __init__(self) -> None:
        self.omissions = Omissions()
        self._open: list[_OpenElement] = []
        self._open_roles = Counter[Role]()
        self._line: list[str] = []
        self._ready: list[str] = []

    def role(self, name: str, attributes: Mapping[str, str], parent: str) -> Role:
        raise NotImplementedError

    def heading_level(self, name: str, parent: str) -> int:
        """Return the level of the heading that this element is, or 0 if it is none."""
        return 0

    def blocks(self, file: TextFile) -> Iterator[tuple[int, str]]:
        """Return the markup to parse, in blocks that each come with their first line's number."""
        return file.blocks()

    @property
    def is_reading(self) -> bool:
        """Say whether the text at this point belongs to the document."""
        roles = self._open_roles
        return not (roles["note"] or roles["unread"] or roles["hidden"] or roles["note list"])

    @property
    def level(self) -> int:
        """Return the level of the open heading, or 0 outside one."""
        return self._open[-1].level if self._open else 0

    def pieces(self, file: TextFile) -> Iterator[str]:
        from lxml import etree

        options: dict[str, Any] = {"target": self, "encoding": "utf-8", "no_network": True}
        parser = (
            etree.HTMLParser(huge_tree=True, **options)
            if self.is_html
            else etree.XMLParser(resolve_entities="internal", **options)
        )
        try:
            for line, block in self.blocks(file):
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
        role: Role = "inline"
        if not (self._open_roles["note"] or self._open_roles["unread"]):
            role = self.role(name, attributes, parent)
        if role in _LINE_BREAKING:
            self.end_line()
        elif role == "note":
            self.omissions[DocumentMessage.NOTES_LEFT_OUT] += 1
        self._open.append(_OpenElement(name, role, self.level or self.heading_level(name, parent)))
        self._open_roles[role] += 1

    def end(self, tag: str) -> None:
        if not self._open:
            return
        role = self._open[-1].role
        if role in _LINE_BREAKING:
            self.end_line()
        self._open.pop()
        self._open_roles[role] -= 1

    def data(self, text: str) -> None:
        if self.is_reading:
            self._line.append(text)
        elif not (self._open_roles["note"] or self._open_roles["unread"]):
            self.omissions[DocumentMessage.HIDDEN_TEXT] += len(text.strip())

    def close(self) -> None:
        self.end_line()

    def end_line(self) -> None:
        text = "".join(self._line)
        self._line.clear()
        # A line break in the source only lays out the markup.
        is_preformatted = self._open_roles["preformatted"]
        text = text.strip("\r\n") if is_preformatted else _SPACES.sub(" ", joined(text.splitlines()))
        if text.strip():
            self.add_line(text)

    def add_line(self, text: str) -> None:
        self.write_line(text, self.level)

    def write_line(self, text: str, level: int) -> None:
        self._ready.append(HeadingEnd(text + "\n", level) if level else text + "\n")
