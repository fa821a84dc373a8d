"""Mandoku, the text files of the Kanseki Repository (Kanripo), which follow a woodblock's columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from classifier.common.messages import DocumentMessage, Message
from classifier.formats.base import InputFile
from classifier.formats.types.prose.plain import DocumentFormat

_SIGN = re.compile(r"\A\s*#.*mode: *mandoku|^<pb:[^>\n]*>|\A\s*#\+\w+:[\s\S]*¶", re.MULTILINE)
_MARKS = re.compile(r"<(?:pb|md|img):[^>]*>|¶")
_PROPERTY = re.compile(r"#|\s*:[A-Za-z_]+:")
_HEADING = re.compile(r"\*+ ")
_DOUBLE_COLUMN = re.compile(r"\(([^()/]*)/([^()/]*)\)")  # a commentary, in two columns of small type
_RARE_CHARACTER = re.compile(r"&[A-Z][\w-]{2,20};")
_SLACK = 2


class Mandoku(DocumentFormat):
    is_binary = False

    def matches(self, file: InputFile) -> bool:
        return bool(_SIGN.search(file.decoded.head))

    def extract(self, file: InputFile) -> Iterator[str]:
        widths = Counter(_width(line) for line in _columns(file.decoded.head_lines) if line)
        full = max(widths, key=lambda width: widths[width] * width, default=0) - _SLACK
        has_stops, rare, goes_on, indent, is_first = "。" in file.decoded.head, 0, False, 0, True
        for line in _columns(file.decoded.lines()):
            text, count = _RARE_CHARACTER.subn("□", _DOUBLE_COLUMN.sub(r"(\1\2)", line).strip())
            rare += count
            is_heading, depth = _HEADING.match(text), len(line) - len(line.lstrip())
            if text:
                breaks = not is_first and (is_heading or not goes_on or depth > indent)
                yield "\n" * bool(breaks) + text[is_heading.end() if is_heading else 0 :]
                is_first = False
            is_unfinished = text.endswith(tuple("，、；：")) or (
                _width(line) >= full and not (has_stops and text.endswith(tuple("。！？」』”")))
            )
            goes_on, indent = bool(text) and is_unfinished and not is_heading, depth
        if rare:
            file.note(Message(DocumentMessage.RARE_CHARACTERS, count=f"{rare:,}"))


def _columns(lines: Iterable[str]) -> Iterator[str]:
    """A page mark's line is no break in the text, but a blank one is."""
    for line in lines:
        text = _MARKS.sub("", line).rstrip()
        if not _PROPERTY.match(line) and (text or "<" not in line):
            yield text


def _width(line: str) -> int:
    return len(_RARE_CHARACTER.sub("□", _DOUBLE_COLUMN.sub(r"\1", line)))
