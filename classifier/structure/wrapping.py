"""Hard-wrapped text: lines that were broken at a fixed width, wherever the sentence had got to."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import islice, pairwise
from typing import NamedTuple

_SAMPLE_LINES = 1_000
_MIN_WIDTH, _MAX_WIDTH = 24, 250  # in columns, of which a Han character takes two
_MIN_FULL_SHARE = 0.4
_FEW_BREAKS, _SLACK = 4, 2
_ENDS_IN_A_WORD = re.compile(r"[^\W_]$")
_INNER_STOP = re.compile(r"[。！？︒﹒][”’」』]?[^\W_]|[.!?]\s+[A-Z]")
_ENDS_A_SENTENCE = re.compile(r"[。！？︒﹒.!?：:…—”’」』）)\"']$")


def _width(line: str) -> int:
    line = line.rstrip().expandtabs(4)
    return 2 * len(line) - len(line.encode("latin-1", "ignore"))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


class Wrap(NamedTuple):
    full_width: int  # A line this wide, or wider, goes on in the next.
    margin: int  # A line with any deeper indent opens a paragraph.
    spacing: int  # blank lines between those of one paragraph

    def paragraphs(self, lines: Iterable[str], *, longest: int) -> Iterator[list[tuple[int, str]]]:
        """The lines that belong together, with their places from 0, and without the blank ones."""
        group: list[tuple[int, str]] = []
        for place, line in enumerate(lines):
            if not line.strip():
                continue
            if group and not (
                place - group[-1][0] == self.spacing + 1
                and _width(group[-1][1]) >= self.full_width
                and _indent(line) <= self.margin
                and len(group) * self.full_width <= longest  # so that memory is bounded
            ):
                yield group
                group = []
            group.append((place, line))
        if group:
            yield group


def find_wrap(lines: Iterable[str]) -> Wrap | None:
    """None for verse, whose lines end with their clauses, and for one text a line, whose widths vary."""
    sample = [line.rstrip() for line in islice(lines, _SAMPLE_LINES)]
    widths = {place: width for place, line in enumerate(sample) if (width := _width(line))}
    if len(widths) < 3:
        return None
    widest = sorted(widths.values())[len(widths) * 19 // 20]
    # Words are moved down whole. In Chinese only a mark or two may hang over, or be pulled down.
    is_spaced = sum(sample[place].isascii() for place in widths) > len(widths) / 2
    full_width = widest * 4 // 5 if is_spaced else widest - max(4, widest // 12)
    full = [place for place, width in widths.items() if width >= full_width]
    if not _MIN_WIDTH <= widest <= _MAX_WIDTH or len(full) < max(2, _MIN_FULL_SHARE * len(widths)):
        return None
    spacing = int(sum(place + 1 in widths for place in full) < len(full) / 4)
    breaks = [(sample[place], sample[at]) for place in full if (at := place + spacing + 1) in widths]
    last_lines = [after for _, after in breaks if _width(after) < full_width]
    if not last_lines and len(breaks) <= _FEW_BREAKS:
        last_lines = [sample[max(widths)]]
    if not (
        len(breaks) > 1
        and _share(_ENDS_IN_A_WORD, [before for before, _ in breaks]) > 1 / 2
        and not _follow_a_template(breaks)
        and _share(_INNER_STOP, [before for before, _ in breaks]) >= 1 / 6
        and _share(_ENDS_A_SENTENCE, last_lines) >= 2 / 3
        and (_are_word_wrapped(breaks, widest) if is_spaced else _are_even(breaks))
    ):
        return None
    return Wrap(full_width, Counter(_indent(after) for _, after in breaks).most_common(1)[0][0], spacing)


def _share(pattern: re.Pattern[str], lines: list[str]) -> float:
    return sum(bool(pattern.search(line)) for line in lines) / len(lines) if lines else 1


def _follow_a_template(breaks: list[tuple[str, str]]) -> bool:
    """Records and numbered lines may be of one width too, but they open alike."""
    ((_, commonest),) = Counter(after.lstrip()[0] for _, after in breaks).most_common(1)
    return commonest > max(_FEW_BREAKS, len(breaks) / 2)


def _are_word_wrapped(breaks: list[tuple[str, str]], widest: int) -> bool:
    """The next word would not have fitted, and it seldom opens a sentence."""
    words = [(len(before), after.split()[0]) for before, after in breaks]
    forced = sum(length + len(word) + _SLACK >= widest for length, word in words)
    return forced >= 0.8 * len(words) and sum(word[0].islower() for _, word in words) >= len(words) / 2


def _are_even(breaks: list[tuple[str, str]]) -> bool:
    """A few lines may be of much the same width by chance, so they have to agree more closely."""
    widths, lengths = ([measure(before) for before, _ in breaks] for measure in (_width, len))
    return len(breaks) > _FEW_BREAKS or max(widths) - min(widths) <= _SLACK or len(set(lengths)) == 1


def joint(before: str, after: str) -> str:
    """What stands for a line break between these: a space, unless the script has none."""
    return " " if before[-1:] < "\u2018" and after[:1] < "\u2018" else ""


def joined(lines: Iterable[str]) -> str:
    parts: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        parts += [joint(parts[-1], line), line] if parts else [line]
    return "".join(parts)


class Unwrapped:
    """Texts as one, with a line break between them and without their hard wraps."""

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
        return place + self._removed[bisect_right(self._places, place)]

    def original_end(self, place: int) -> int:
        return place + self._removed[bisect_left(self._places, place)]

    def _unwrapped(self, text: str) -> str:
        if not (wrap := find_wrap(StringIO(text, newline=""))):
            return text
        lines, starts = StringIO(text, newline="").readlines(), [0]
        for line in lines:
            starts.append(starts[-1] + len(line))
        parts, done, size = [], 0, self.bounds[-1]
        for group in wrap.paragraphs(lines, longest=2 * len(text)):
            for (first, before), (second, after) in pairwise(group):
                end, start = starts[first] + len(before.rstrip()), starts[second] + _indent(after)
                between = joint(before.rstrip(), after.lstrip())
                parts.append(text[done:end] + between)
                done, size = start, size + len(parts[-1])
                self._places.append(size)
                self._removed.append(self._removed[-1] + start - end - len(between))
        return "".join(parts) + text[done:]
