"""Hard-wrapped text: lines that were broken at a fixed width, wherever the sentence had got to."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

_SAMPLE_LINES = 1_000
# Widths are in columns, of which a Han character takes two.
_MIN_WIDTH = 24
_MAX_WIDTH = 250
_MIN_FULL_SHARE = 0.4
_FEW_BREAKS = 4
_SLACK = 2
_FIRST_UNSPACED = "\u2018"  # The scripts that put spaces between words come before this character.
# Matches a line that ends in a letter, a digit or a Han character, as 学而时 does.
_ENDS_IN_A_WORD = re.compile(r"[^\W_]$")
# Matches a line that ends in a comma, as 学而时习之， does.
_ENDS_IN_A_COMMA = re.compile(r"[，、,]$")
# Matches a mark that ends a clause.
_CLAUSE_END = re.compile(r"[，。！？；]")
# Matches the end of a sentence that another follows on the same line, as in 乎。有 or "it. The".
_INNER_STOP = re.compile(r"[。！？︒﹒][”’」』]?[^\W_]|[.!?]\s+[A-Z]")
# Matches a line that ends in a stop, a closing quotation mark or the like, as 不亦说乎？ does.
_ENDS_A_SENTENCE = re.compile(r"[。！？︒﹒.!?：:…—”’」』）)\"']$")


def _width(line: str) -> int:
    """Return the columns that a line takes: one for a Latin-1 character, and two for any other."""
    line = line.rstrip().expandtabs(4)
    return 2 * len(line) - len(line.encode("latin-1", "ignore"))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


class WrappedLine(NamedTuple):
    place: int  # among the text's lines, from 0
    text: str


class _Break(NamedTuple):
    """Holds a full line, and the line that would carry it on."""

    before: str
    after: str


class Wrap(NamedTuple):
    full_width: int  # A line this wide, or wider, goes on in the next.
    margin: int  # A line with any deeper indent opens a paragraph.
    spacing: int  # blank lines between those of one paragraph

    def paragraphs(self, lines: Iterable[str], *, longest: int) -> Iterator[list[WrappedLine]]:
        """Yield the lines that belong together, without the blank ones."""
        paragraph: list[WrappedLine] = []
        for place, text in enumerate(lines):
            if not text.strip():
                continue
            line = WrappedLine(place, text)
            is_too_long = len(paragraph) * self.full_width > longest  # so that memory is bounded
            if paragraph and (is_too_long or not self._carries_on(paragraph[-1], line)):
                yield paragraph
                paragraph = []
            paragraph.append(line)
        if paragraph:
            yield paragraph

    def _carries_on(self, previous: WrappedLine, line: WrappedLine) -> bool:
        return (
            line.place - previous.place == self.spacing + 1
            and _width(previous.text) >= self.full_width
            and _indent(line.text) <= self.margin
        )


def find_wrap(lines: Iterable[str]) -> Wrap | None:
    """Return how the lines are wrapped, or None if they are not.

    Verse is not, since its lines end with their clauses. Nor is one text a line, whose widths vary.
    """
    sample = [line.rstrip() for line in islice(lines, _SAMPLE_LINES)]
    widths = {place: _width(line) for place, line in enumerate(sample) if line}
    if len(widths) < 3:
        return None
    widest = sorted(widths.values())[len(widths) * 19 // 20]  # leaving out the widest twentieth
    # Words are moved down whole. In Chinese only a mark or two may hang over, or be pulled down.
    is_spaced = sum(sample[place].isascii() for place in widths) > len(widths) / 2
    full_width = widest * 4 // 5 if is_spaced else widest - max(4, widest // 12)
    full_places = [place for place, width in widths.items() if width >= full_width]
    if not _MIN_WIDTH <= widest <= _MAX_WIDTH or len(full_places) < max(2, _MIN_FULL_SHARE * len(widths)):
        return None
    is_double_spaced = sum(place + 1 in widths for place in full_places) < len(full_places) / 4
    spacing = 1 if is_double_spaced else 0
    step = spacing + 1
    breaks = [_Break(sample[place], sample[place + step]) for place in full_places if place + step in widths]
    last_lines = [after for _, after in breaks if _width(after) < full_width]
    if not last_lines and len(breaks) <= _FEW_BREAKS:
        last_lines = [sample[max(widths)]]
    if not _are_inside_prose(breaks, last_lines):
        return None
    is_regular = _are_word_wrapped(breaks, widest) if is_spaced else _are_even(breaks)
    if not is_regular:
        return None
    [(margin, _count)] = Counter(_indent(after) for _, after in breaks).most_common(1)
    return Wrap(full_width, margin, spacing)


def _are_inside_prose(breaks: list[_Break], last_lines: list[str]) -> bool:
    """Say whether full lines end in the middle of sentences, and paragraphs at the end of one."""
    full_lines = [before for before, _ in breaks]
    return (
        len(breaks) > 1
        and _end_inside_sentences(full_lines)
        and not _follow_a_template(breaks)
        and _share(_INNER_STOP, full_lines) >= 1 / 6
        and _share(_ENDS_A_SENTENCE, last_lines) >= 2 / 3
    )


def _end_inside_sentences(lines: list[str]) -> bool:
    """Say whether the lines end in a word or at a comma. In verse, a comma is a line's proper end."""
    clause_lengths = {len(clause) for line in lines for clause in _CLAUSE_END.split(line.strip()) if clause}
    is_metrical = len(clause_lengths) <= 2
    at_commas = 0 if is_metrical else _share(_ENDS_IN_A_COMMA, lines)
    unfinished = _share(_ENDS_IN_A_WORD, lines) + at_commas
    is_exact = len(set(map(len, lines))) == 1
    return unfinished > 1 / 2 or (unfinished == 1 / 2 and at_commas > 0 and is_exact)


def _share(pattern: re.Pattern[str], lines: list[str]) -> float:
    """Return the share of the lines in which the pattern is found, or 1 if there are no lines."""
    return sum(1 for line in lines if pattern.search(line)) / len(lines) if lines else 1


def _follow_a_template(breaks: list[_Break]) -> bool:
    """Say whether the lines open alike, as records and numbered lines of one width do."""
    openings = Counter(after.lstrip()[0] for _, after in breaks)
    return max(openings.values()) > max(_FEW_BREAKS, len(breaks) / 2)


def _are_word_wrapped(breaks: list[_Break], widest: int) -> bool:
    """Say whether the word after a break would mostly not have fitted, and seldom opens a sentence."""
    forced = lower_case = 0
    for before, after in breaks:
        word = after.split()[0]
        if len(before) + len(word) + _SLACK >= widest:
            forced += 1
        if word[0].islower():
            lower_case += 1
    return forced >= 0.8 * len(breaks) and lower_case >= len(breaks) / 2


def _are_even(breaks: list[_Break]) -> bool:
    """Say whether the full lines are even. A few may be so by chance, so they must agree more closely."""
    widths = [_width(before) for before, _ in breaks]
    lengths = {len(before) for before, _ in breaks}
    return len(breaks) > _FEW_BREAKS or max(widths) - min(widths) <= _SLACK or len(lengths) == 1


def joint(before: str, after: str) -> str:
    """Return what stands for a line break between these: a space, unless the script has none."""
    return " " if before[-1:] < _FIRST_UNSPACED and after[:1] < _FIRST_UNSPACED else ""


def joined(lines: Iterable[str]) -> str:
    """Return the lines as one, without their indents."""
    parts: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        if parts:
            parts.append(joint(parts[-1], line))
        parts.append(line)
    return "".join(parts)


class Unwrapped:
    """Joins texts into one, with a line break between them and without their hard wraps."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._places: list[int] = []  # in `text`, where characters were taken out
        self._removed = [0]  # how many, up to each of those
        self.bounds = [0]  # where each text starts, and one past the end
        parts = []
        for text in texts:
            parts.append(self._unwrapped(text) if text.count("\n") + text.count("\r") > 1 else text)
            self.bounds.append(self.bounds[-1] + len(parts[-1]) + 1)
        self.text = "\n".join(parts)

    def original_start(self, place: int) -> int:
        """Return where a stretch that starts at `place` started before the wraps were taken out."""
        return place + self._removed[bisect_right(self._places, place)]

    def original_end(self, place: int) -> int:
        """Return where a stretch that ends at `place` ended before the wraps were taken out."""
        return place + self._removed[bisect_left(self._places, place)]

    def _unwrapped(self, text: str) -> str:
        """Return the text without its hard wraps, and record where they were."""
        wrap = find_wrap(StringIO(text, newline=""))
        if not wrap:
            return text
        lines = StringIO(text, newline="").readlines()
        line_starts = [0, *accumulate(map(len, lines))]
        parts = []
        copied = 0  # how much of `text` is in `parts`
        size = self.bounds[-1]  # of the result so far, with the earlier texts
        for paragraph in wrap.paragraphs(lines, longest=2 * len(text)):
            for before, after in pairwise(paragraph):
                gap_start = line_starts[before.place] + len(before.text.rstrip())
                gap_end = line_starts[after.place] + _indent(after.text)
                between = joint(before.text.rstrip(), after.text.lstrip())
                parts.append(text[copied:gap_start] + between)
                copied = gap_end
                size += len(parts[-1])
                self._places.append(size)
                self._removed.append(self._removed[-1] + gap_end - gap_start - len(between))
        return "".join(parts) + text[copied:]
