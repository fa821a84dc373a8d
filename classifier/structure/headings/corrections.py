"""Applies the user's corrections to a book's headings, and says which of them did nothing."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from classifier.common.messages import Message, StudyMessage
from classifier.structure.headings.heading import Heading
from classifier.structure.headings.lines import (
    DECORATION,
    MAX_HEADING_LENGTH,
    SENTENCE_MARK,
    BookLines,
    closed_up,
)
from classifier.structure.headings.places import (
    MAX_OFFERED,
    NEARBY_LINES,
    heading_at,
    is_above_its_like,
    offer,
)

# Adding stops after so much reading, in characters, so that time stays linear.
_MAX_READING = 100_000_000
_READING_PER_LINE = 50
_READING_PER_PLACE = 2_000
_MAX_NOTICES = 40
_MAX_PLACES = 10_000  # for one entry
_OPENING = 2 * MAX_HEADING_LENGTH  # as much of a line as is compared
_LINE_AND_TEXT = re.compile(r"(?P<line>\d{1,8})\s+(?P<text>.+)")


class Corrections:
    """An entry is a heading's opening or text, perhaps after its line's number: `第七回` or `212 第七回`."""

    def __init__(self, book: BookLines, found: list[Heading]) -> None:
        self._book = book
        self._found = [heading for heading in found if heading.number is not None and heading.is_chapter]
        self._by_position = {heading.position: heading for heading in found}
        self._reading = 0
        self._notices: list[Message] = []
        self.dropped_lines: set[int] = set()

    @property
    def notices(self) -> list[Message]:
        return self._notices[:_MAX_NOTICES]

    def headings(self) -> list[Heading]:
        """Return the headings in order. Of two that overlap, the first stands."""
        headings: list[Heading] = []
        for position, heading in sorted(self._by_position.items()):
            last = headings[-1] if headings else None
            if not last or last.line < heading.line or (last.span and last.span[1] <= position[1]):
                headings.append(heading)
        return headings

    def add(self, entries: Sequence[str]) -> None:
        for entry in dict.fromkeys(entries):
            if self._reading > _MAX_READING:
                self._notices.insert(0, Message(StudyMessage.TOO_MANY_CORRECTIONS, entry=entry[:_OPENING]))
                return
            chosen = self._in_named_line(entry) or self._chosen_places(entry)
            self._by_position.update((heading.position, heading) for heading in chosen)

    def drop(self, entries: Sequence[str]) -> None:
        wanted = {closed_up(entry): entry for entry in entries}
        used = set()
        for position, heading in list(self._by_position.items()):
            names = {closed_up(heading.text), closed_up(f"{heading.line + 1}{heading.text}")} & wanted.keys()
            if names:
                del self._by_position[position]
                self.dropped_lines.add(heading.line)
                used |= names
        for name, entry in wanted.items():
            if name not in used:
                self._notices.append(Message(StudyMessage.NO_HEADING_TO_DROP, entry=entry[:_OPENING]))

    def _in_named_line(self, entry: str) -> list[Heading]:
        named = _LINE_AND_TEXT.fullmatch(entry)
        if not named or not 0 < int(named["line"]) <= len(self._book.raw):
            return []
        line = int(named["line"]) - 1
        self._reading += len(self._book.raw[line])
        found = _pattern_of(named["text"]).search(self._book.raw[line])
        return [heading_at(self._book, line, *found.span())] if found else []

    def _chosen_places(self, entry: str) -> list[Heading]:
        """Return the places that the entry must mean. Where that is unclear, offer them instead."""
        places = list(islice(self._opening_lines(entry), _MAX_PLACES))
        if not any(map(self._is_likely, places)):
            places += islice(self._inside_lines(entry), _MAX_PLACES)
        self._reading += len(places) * _READING_PER_PLACE
        if not places:
            self._notices.append(Message(StudyMessage.NO_PLACE_FOR_HEADING, entry=entry[:_OPENING]))
            return []
        likely = list(filter(self._is_likely, places))
        whole_lines = [place for place in likely if not place.span]
        likely = whole_lines or likely
        numbers = {place.number for place in likely}
        # One opening may be meant for many lines, but not for two that have the same number.
        if len(likely) == 1 or (whole_lines and (None in numbers or len(numbers) == len(likely))):
            return likely
        self._notices.append(Message(StudyMessage.UNCLEAR_HEADING, entry=entry[:_OPENING]))
        self._notices += [offer(place, self._book) for place in (likely or places)[:MAX_OFFERED]]
        return []

    @cached_property
    def _openings(self) -> list[tuple[str, int]]:
        """Return each line's opening with its line, sorted for searching."""
        return sorted(
            (closed_up(text[:_OPENING].lstrip(DECORATION)), line)
            for line, text in enumerate(self._book.texts)
            if text
        )

    def _opening_lines(self, entry: str) -> Iterator[Heading]:
        wanted = closed_up(entry.lstrip(DECORATION))
        if not wanted:  # The entry is itself a decoration, such as ◆.
            yield from (place for place in self._inside_lines(entry) if not place.span)
            return
        for index in range(bisect_left(self._openings, (wanted, 0)), len(self._openings)):
            opening, line = self._openings[index]
            if not opening.startswith(wanted):
                return
            self._reading += len(self._book.raw[line])
            yield heading_at(self._book, line, 0, _end_of(wanted, self._book.raw[line]))

    def _inside_lines(self, entry: str) -> Iterator[Heading]:
        """Yield the places where the entry stands inside a line, as at the end of the paragraph before."""
        self._reading += sum(len(raw) + _READING_PER_LINE for raw in self._book.raw)
        pattern = _pattern_of(entry)
        is_decoration = not entry.strip(DECORATION)
        for line, raw in enumerate(self._book.raw):
            for found in pattern.finditer(raw):
                place = heading_at(self._book, line, *found.span())
                if is_decoration or place.position[1]:
                    yield place

    def _is_likely(self, place: Heading) -> bool:
        start = place.position[1]
        is_inside_sentence = start > 0 and self._book.raw[place.line][start - 1].isalnum()
        return not is_inside_sentence and self._is_in_order(place) and not self._is_listed(place)

    def _is_in_order(self, place: Heading) -> bool:
        """Say whether the place's number fits between those of the headings round it."""
        if place.number is None or not self._found or place.shape != self._found[0].shape:
            return True
        index = bisect_left(self._found, place.line, key=lambda heading: heading.line)
        before = (self._found[index - 1].number or 0) if index else -1
        if index == len(self._found):
            return before <= place.number
        after = self._found[index].number or 0
        return after <= before or before <= place.number <= after

    def _is_listed(self, place: Heading) -> bool:
        """Say whether the place looks like an entry in a table of contents."""
        if place.span:
            return False
        if is_above_its_like(place, self._book):
            return True
        texts = self._book.texts
        above = list(filter(None, texts[max(0, place.line - NEARBY_LINES) : place.line]))
        below = list(filter(None, texts[place.line + 1 : place.line + 1 + NEARBY_LINES]))
        wanted = closed_up(place.text.lstrip(DECORATION))
        index = bisect_left(self._openings, (wanted, place.line + 1))
        comes_again = index < len(self._openings) and self._openings[index][0] == wanted
        is_among_titles = _are_titles(below[:1]) or (len(above) > 1 and _are_titles(above[-2:]))
        return comes_again and is_among_titles


def _are_titles(texts: list[str]) -> bool:
    return all(len(text) <= MAX_HEADING_LENGTH and not SENTENCE_MARK.search(text) for text in texts)


def _pattern_of(text: str) -> re.Pattern[str]:
    """Return a pattern that matches the text however it is spaced."""
    return re.compile(r"\s*".join(map(re.escape, "".join(text[:_OPENING].split()))))


def _end_of(opening: str, raw: str) -> int:
    """Return where a closed-up opening ends in its line."""
    end = len(raw) - len(raw.lstrip(f"#{DECORATION}"))
    length = 0
    while length < len(opening) and end < len(raw):
        length += len(closed_up(raw[end]))
        end += 1
    return end
