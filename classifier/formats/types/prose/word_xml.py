"""A Word document saved as one XML file, in Word 2003's form or a later one. It is often named .doc."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from classifier.common.errors import InputError
from classifier.common.messages import DocumentMessage
from classifier.formats.base import InputFile
from classifier.formats.files.packages import local_name
from classifier.formats.types.prose.docx_body import BodyReader
from classifier.formats.types.prose.plain import DocumentFormat
from classifier.formats.types.prose.word_styles import Numbering, Styles

# Matches the opening of such a file as far as its root, such as <?xml ...?><w:wordDocument.
_OPENING = re.compile(
    r"(?s)\s*+(?:(?:<\?.*?\?>|<!--.*?-->)\s*+)*+<(?:(?:\w+:)?wordDocument|pkg:package|w:document)\b"
)


class WordXml(DocumentFormat):
    suffixes = (".doc",)
    is_binary = False

    def matches(self, file: InputFile) -> bool:
        return bool(_OPENING.match(file.decoded.head))

    def extract(self, file: InputFile) -> Iterator[str]:
        try:
            found = _definitions(file)
            reader = BodyReader(
                Styles(found.get("styles", ())),
                Numbering(found.get("numbering", found.get("lists", ()))),
                reads_every_number=file.plan.options.plain == "chapters",
            )
            yield from (piece.text for piece in reader.pieces(_events(file)))
        except ParseError as error:
            line, _column = getattr(error, "position", (1, 0))
            raise InputError(DocumentMessage.BROKEN_MARKUP, file=file.name, line=line) from error
        reader.omissions.report(file)


def _definitions(file: InputFile) -> dict[str, Element]:
    """Return the styles and the numbering, which may stand after the text."""
    found: dict[str, Element] = {}
    for event, element in _events(file):
        name = local_name(element.tag)
        if event == "end" and name in ("styles", "numbering", "lists"):
            found.setdefault(name, element)
        elif event == "end" and name in ("r", "p", "binData", "binaryData"):
            element.clear()
    return found


def _events(file: InputFile) -> Iterator[Any]:
    parser: Any = XMLPullParser(("start", "end"))
    for place, (_line, block) in enumerate(file.decoded.blocks()):
        parser.feed(block if place else block.lstrip())  # Nothing may stand before an XML declaration.
        yield from parser.read_events()
    parser.close()
    yield from parser.read_events()
