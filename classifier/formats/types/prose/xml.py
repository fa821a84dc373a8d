"""An XML file's text, whether it is TEI or not."""

import re
from collections.abc import Iterator, Mapping

from classifier.common.messages import DocumentMessage, Message
from classifier.formats.base import InputFile
from classifier.formats.types.prose.markup import MarkupText, Role
from classifier.formats.types.prose.plain import DocumentFormat
from classifier.formats.types.prose.tei import TeiText

# Matches how an XML or TEI file opens, such as <?xml version="1.0"?> or <TEI>.
_OPENING = re.compile(r"\s*<(\?xml\s|TEI\b|teiCorpus\b)")
# Matches the root tag of a TEI file, such as <TEI> or <tei:teiCorpus>.
_TEI_ROOT = re.compile(r"<(\w+:)?(TEI|teiCorpus)\b")
_OTHER_XML = Message(DocumentMessage.NOT_TEI)


class _AnyText(MarkupText):
    is_html = False

    def role(self, name: str, attributes: Mapping[str, str], parent: str) -> Role:
        """Return "inline" for an element in the middle of a text, and "block" for any other."""
        return "inline" if any(map(str.strip, self._line[:3])) else "block"


class Xml(DocumentFormat):
    suffixes = ".xml", ".tei"
    is_binary = False

    def matches(self, file: InputFile) -> bool:
        head = file.decoded.head
        return bool(_OPENING.match(head)) or (
            file.source.suffix in self.suffixes and head.lstrip()[:1] == "<"
        )

    def extract(self, file: InputFile) -> Iterator[str]:
        is_tei = _TEI_ROOT.search(file.decoded.head)
        text = TeiText() if is_tei else _AnyText()
        yield from text.pieces(file.decoded)
        if not is_tei:
            file.note(_OTHER_XML)
        text.omissions.report(file)
