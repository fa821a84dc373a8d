"""Mandoku, the text files of the Kanseki Repository (Kanripo), which follow a woodblock's columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from classifier.common.messages import DocumentMessage, Message
from classifier.formats.base import InputFile
from classifier.formats.types.prose.plain import DocumentFormat, HeadingEnd

# Matches what only a Mandoku file has: "mode: mandoku", a page mark, or a #+TITLE: line with ¶ after
# it.
_SIGN = re.compile(r"\A\s*#.*mode: *mandoku|^<pb:[^>\n]*>|\A\s*#\+\w+:[\s\S]*¶", re.MULTILINE)
# Matches the mark for a page or a picture, such as <pb:KR1h0004_001-1a>, or the ¶ that ends a column.
_MARKS = re.compile(r"<(?:pb|md|img):[^>]*>|¶")
# Matches the start of a comment or a property, such as #+TITLE: or :PROPERTIES:.
_PROPERTY = re.compile(r"#|\s*:[A-Za-z_]+:")
# Matches the stars before a heading, as in "** 学而第一".
_HEADING = re.compile(r"\*+ ")
# Matches a commentary in two columns of small type, such as (馬曰子者/男子之通稱).
_DOUBLE_COLUMN = re.compile(r"\(([^()/]*)/([^()/]*)\)")
# Matches the code for a character that Unicode lacks, such as &KR0001;.
_RARE_CHARACTER = re.compile(r"&[A-Z][\w-]{2,20};")
_SLACK = 2  # characters by which a full column may fall short
_PAUSES = tuple("，、；：")
_STOPS = tuple("。！？」』”")


class Mandoku(DocumentFormat):
    is_binary = False

    def matches(self, file: InputFile) -> bool:
        return bool(_SIGN.search(file.decoded.head))

    def extract(self, file: InputFile) -> Iterator[str]:
        widths = Counter(_width(line) for line in _columns(file.decoded.head_lines) if line)
        full_width = max(widths, key=lambda width: widths[width] * width, default=0) - _SLACK
        has_stops = "。" in file.decoded.head
        rare_count = 0
        is_first = True
        goes_on = False  # whether the last column left its paragraph unfinished
        last_indent = 0
        line_end = "\n"  # for the paragraph that is open
        for line in _columns(file.decoded.lines()):
            text, count = _RARE_CHARACTER.subn("□", _DOUBLE_COLUMN.sub(r"(\1\2)", line).strip())
            rare_count += count
            stars = _HEADING.match(text)
            indent = len(line) - len(line.lstrip())
            if text:
                opens_paragraph = stars or not goes_on or indent > last_indent
                if opens_paragraph and not is_first:
                    yield line_end
                line_end = HeadingEnd("\n", stars[0].count("*")) if stars else "\n"
                yield text[stars.end() :] if stars else text
                is_first = False
            ends_sentence = has_stops and text.endswith(_STOPS)
            is_unfinished = text.endswith(_PAUSES) or (_width(line) >= full_width and not ends_sentence)
            goes_on = bool(text) and is_unfinished and not stars
            last_indent = indent
        if rare_count:
            file.note(Message(DocumentMessage.RARE_CHARACTERS, count=f"{rare_count:,}"))


def _columns(lines: Iterable[str]) -> Iterator[str]:
    """Yield the woodblock's columns. A page mark's line is no break in the text, but a blank line is."""
    for line in lines:
        text = _MARKS.sub("", line).rstrip()
        if not _PROPERTY.match(line) and (text or "<" not in line):
            yield text


def _width(line: str) -> int:
    """Return how many characters tall a column is."""
    return len(_RARE_CHARACTER.sub("□", _DOUBLE_COLUMN.sub(r"\1", line)))
