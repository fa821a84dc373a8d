"""A place in the text where a heading may stand, for the user to choose."""

import re

from classifier.common.messages import Message, StudyMessage
from classifier.structure.headings.heading import Heading
from classifier.structure.headings.lines import DECORATION, MAX_HEADING_LENGTH, SENTENCE_MARK, BookLines
from classifier.structure.headings.shapes import possible_heading, read_shape

MAX_OFFERED = 5  # places for one heading
NEARBY_LINES = 4
_CONTEXT_BEFORE = 10
_CONTEXT_AFTER = 40
# Matches the words of a title that spaces set apart from the paragraph.
_TITLE_WORDS = re.compile(r"(?:\s+\w{1,20}(?=\s)){0,3}")


def heading_at(book: BookLines, line: int, start: int, end: int) -> Heading:
    """Return the heading that opens with these characters of the line. A paragraph beside it stays text."""
    raw = book.raw[line]
    if start <= MAX_HEADING_LENGTH and not raw[:start].strip(f"#{DECORATION}"):
        start = 0
    if len(raw) - start <= 2 * MAX_HEADING_LENGTH and _is_title(raw[end:]):
        end = len(raw)
    elif title := _TITLE_WORDS.match(raw, end):
        end = title.end()
    is_whole_line = (start, end) == (0, len(raw))
    text = book.texts[line] if is_whole_line else raw[start:end].strip()
    heading = read_shape(line, text) or Heading(line, text)
    return heading._replace(span=None if is_whole_line else (start, end))


def _is_title(text: str) -> bool:
    return len(text.strip()) <= MAX_HEADING_LENGTH and not SENTENCE_MARK.search(text)


def is_above_its_like(place: Heading, book: BookLines) -> bool:
    """Say whether a line of the same shape comes next, as it does in a table of contents."""
    below = next(filter(None, book.texts[place.line + 1 : place.line + 1 + NEARBY_LINES]), "")
    following = possible_heading(0, below)
    return not place.span and following is not None and following.shape == place.shape


def offer(place: Heading, book: BookLines) -> Message:
    """Return a notice with the place's context, and the correction that would make it a heading."""
    start = place.position[1]
    context = book.raw[place.line][max(0, start - _CONTEXT_BEFORE) : start + _CONTEXT_AFTER].strip()
    line = place.line + 1
    return Message(StudyMessage.POSSIBLE_HEADING, line=line, context=context, entry=f"{line} {place.text}")
