"""A book's lines, and how much text lies between them."""

import re
import unicodedata
from io import StringIO
from itertools import accumulate

from classifier.structure.headings.heading import Heading

MAX_HEADING_LENGTH = 80
DECORATION = "【】[]〖〗*=_●○◎☆★◆ \t\u3000"
SENTENCE_MARK = re.compile("[，。；！？]")
MARKDOWN_MARK = re.compile(r"(#{1,6})\s+")
_NO_TEXT = f"{DECORATION}-—\r\n0123456789"  # A rule or a page number is no text.


def heading_text(line: str) -> str:
    """Return the line without its indent or Markdown's marks."""
    line = line.strip()
    mark = MARKDOWN_MARK.match(line)
    return line[mark.end() :].rstrip("# \t\u3000") if mark else line


def closed_up(text: str) -> str:
    """Return the text as it is compared: with no spaces, and with full-width forms made plain."""
    return "".join(unicodedata.normalize("NFKC", text).split())


class BookLines:
    def __init__(self, text: str) -> None:
        self.raw = StringIO(text, newline="").readlines()
        self.texts = [heading_text(line) for line in self.raw]
        self._size_before = [0, *accumulate(len(line.strip(_NO_TEXT)) for line in self.raw)]

    def size(self, start: int = 0, stop: int | None = None) -> int:
        """Return how many characters of text these lines have."""
        return self._size_before[-1 if stop is None else stop] - self._size_before[start]

    def size_under(self, heading: Heading, following: Heading | None) -> int:
        """Return how many characters stand between a heading and the following one, or the book's end."""
        in_own_line = len(self.raw[heading.line]) - heading.span[1] if heading.span else 0
        return in_own_line + max(0, self.size(heading.line + 1, following.line if following else None))

    def sizes_under(self, headings: list[Heading]) -> list[int]:
        return list(map(self.size_under, headings, [*headings[1:], None]))
