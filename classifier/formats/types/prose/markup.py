"""The text of HTML or XML, with a line for each block."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from classifier.common.errors import InputError
from classifier.common.messages import DocumentMessage
from classifier.formats.files.packages import local_name
from classifier.formats.files.text_file import TextFile
from classifier.formats.types.prose.plain import HeadingEnd
from classifier.structure.wrapping import joined

Role = Literal["inline", "block", "preformatted", "note", "unread"]
_HEADING = re.compile("h[1-6]")
_MAX_DEPTH = 10_000


class MarkupText:
    """A target for lxml's parsers. A subclass says what each element is."""

    is_html = True

    def __init__(self) -> None:
        self.notes = 0
        self._open: list[tuple[str, Role]] = []
        self._unread = self._preformatted = 0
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
                parser.feed(
                    (block.lstrip() if line == 1 and not self._open else block).encode(errors="replace")
                )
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
        role = (
            "unread" if self._unread else self.role(name, attributes, self._open[-1][0] if self._open else "")
        )
        if role in ("block", "preformatted"):
            self.end_line()
        self._open.append((name, role))
        self.notes += role == "note"
        self._unread += role in ("note", "unread")
        self._preformatted += role == "preformatted"

    def end(self, tag: str) -> None:
        _, role = self._open[-1] if self._open else ("", "inline")
        if role in ("block", "preformatted"):
            self.end_line()
        del self._open[-1:]
        self._unread -= role in ("note", "unread")
        self._preformatted -= role == "preformatted"

    def data(self, text: str) -> None:
        if not self._unread:
            self._line.append(text)

    def close(self) -> None:
        self.end_line()

    def end_line(self) -> None:
        text = "".join(self._line)
        self._line.clear()
        # A line break in the source only lays out the markup.
        text = text.strip("\r\n") if self._preformatted else re.sub(r"[ \t]+", " ", joined(text.splitlines()))
        if text.strip():
            self.add_line(text)

    def add_line(self, text: str) -> None:
        levels = (int(name[1]) for name, _ in self._open[-4:] if _HEADING.fullmatch(name))
        level = next(levels, 0) if self.is_html else 0
        self._ready.append(HeadingEnd(text + "\n", level) if level else text + "\n")
