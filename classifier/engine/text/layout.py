"""Layout: what stands between Han characters without parting them, such as OCR's spaces or pinyin.

Stored models depend on these rules, so they must never change.
"""

import re
import sys
from functools import cache

import numpy as np
from numpy.typing import NDArray

from classifier.engine.arrays import Flags, Integers, as_spans, covered, true_runs
from classifier.engine.text.normalise import Kind, as_text, character_tables, code_points

_NARROW_SPACES = " \t\xa0\u2000\u2002\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f"
_WIDE_SPACES = "\u2001\u2003\u3000"
# Ranges, with both ends, of zero-width characters, marks of direction, soft hyphens and variation selectors.
_INVISIBLE = (
    (0xAD, 0xAD),
    (0x34F, 0x34F),
    (0x180B, 0x180E),
    (0x200B, 0x200F),
    (0x202A, 0x202E),
    (0x2060, 0x206F),
    (0xFE00, 0xFE0F),
    (0xFEFF, 0xFEFF),
    (0xE0000, 0xE01EF),
)
_UNSEEN = -1  # as the width of an invisible character

# Spaces are layout where the runs of characters around them are shorter than any clause is, on average.
_SHORTEST_CLAUSE = 2.5
_RUNS_EACH_SIDE = 4
# Among such spaces, one that is this much wider than the rest still stands for punctuation.
_WIDER = 1.5

_HAN = "[\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
_SPACE = f"[{_NARROW_SPACES}{_WIDE_SPACES}]"
_TONED = "āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜńňǹḿ\u0300\u0301\u0304\u030c\u3105-\u312fˉˊˇˋ˙"  # with zhuyin
_PLAIN = "a-zɑɡüê\u0308"
_LETTER = f"[{_PLAIN}{_TONED}]"
_TONED_WORD = f"(?<!{_LETTER})[{_PLAIN}]*+[{_TONED}]{_LETTER}*+"
_SYLLABLE = "(?:[zcs]h|[gk]w|ng|[b-df-hj-np-twx-z])?(?:y?[aɑeiouüv]{1,3}+)(?:ng|[nrmptk])?[0-6]?"
_BRACKETED = rf"[(\[{{<【〔〈]/?(?: ?{_LETTER}++[0-6]?[,/'·-]?){{1,16}}+ ?[)\]}}>】〕〉]"
_AFTER_HAN = f"{_BRACKETED}|{_TONED_WORD}|(?:/[a-z]{{1,4}}+|(?:{_SYLLABLE}){{1,4}})(?!{_LETTER})"
_READING = re.compile(
    f"(?={_SPACE}|{_LETTER}|[(\\[{{<【〔〈/])"  # Rules out most places at one look.
    "(?:</?(?:ruby|rb)>|<r[tp]>[^<\n]{0,40}+</r[tp]>"
    f"|(?<={_HAN})(?:{_SPACE}(?:{_AFTER_HAN}){_SPACE}?|{_AFTER_HAN})|{_TONED_WORD})"
)
_FROM_FIRST_LETTER = re.compile(f"{_LETTER}[^\n]*")  # Every reading has one, and this is far quicker to find.


@cache
def _widths() -> NDArray[np.int8]:
    """Return, by code point, the width of each space in columns. Every visible character has 0."""
    widths = np.zeros(sys.maxunicode + 1, np.int8)
    widths[code_points(_NARROW_SPACES)] = 1
    widths[code_points(_WIDE_SPACES)] = 2
    for first, last in _INVISIBLE:
        widths[first : last + 1] = _UNSEEN
    return widths


def layout_positions(points: NDArray, kinds: NDArray[np.uint8]) -> Integers:
    """Return the sorted positions of layout. `points` end with a line break, and each line is read alone."""
    remaining = _lines_to_look_at(points, kinds)
    points = points.take(remaining)
    kinds = kinds.take(remaining)
    layout = [np.empty(0, np.int64)]
    # Each step reads what the steps before it have left.
    for find in (_invisible, _readings, _spacing):
        if not len(remaining):
            break
        is_layout = find(points, kinds)
        if is_layout.any():
            layout.append(remaining[is_layout])
            is_kept = ~is_layout
            remaining, points, kinds = remaining[is_kept], points[is_kept], kinds[is_kept]
    return np.sort(np.concatenate(layout))


def without_layout(text: str) -> tuple[str, Integers]:
    """Return the text without its layout, and the offset in `text` of each character that is left."""
    points = code_points(text + "\n")
    kept = np.delete(np.arange(len(text)), layout_positions(points, character_tables().kinds.take(points)))
    return as_text(points.take(kept)), kept


def _lines_to_look_at(points: NDArray, kinds: NDArray[np.uint8]) -> Integers:
    """Return all positions of the lines that have Han characters and may have layout. Most have none."""
    spaces = np.flatnonzero(kinds == Kind.SPACE)
    space_points = points.take(spaces)
    line_ends = spaces[space_points == ord("\n")] + 1
    widths = _widths().take(space_points)
    # Layout needs an invisible character, a space after a Han character, or a letter.
    is_suspect = (widths == _UNSEEN) | ((widths > 0) & (kinds.take(spaces - 1) == Kind.HAN))
    suspects = np.concatenate([spaces[is_suspect], np.flatnonzero(kinds == Kind.LETTER)])
    lines = np.flatnonzero(np.bincount(np.searchsorted(line_ends, suspects, "right")))
    # Lay those lines' positions end to end. Line i then ends at stops[i].
    sizes = np.diff(line_ends, prepend=0).take(lines)
    stops = np.cumsum(sizes)
    places = np.repeat(line_ends.take(lines) - stops, sizes) + np.arange(sizes.sum())
    has_han = np.logical_or.reduceat(kinds.take(places) == Kind.HAN, stops - sizes)
    return places[np.repeat(has_han, sizes)]


def _invisible(points: NDArray, kinds: NDArray[np.uint8]) -> Flags:
    return _widths().take(points) == _UNSEEN


def _readings(points: NDArray, kinds: NDArray[np.uint8]) -> Flags:
    """Mark pinyin, Jyutping, zhuyin, glosses in brackets, and tags such as /n."""
    folded = as_text(np.where(points == ord("˙"), points, character_tables().folds.take(points)))
    spans = [
        match.span()
        for line in _FROM_FIRST_LETTER.finditer(folded)
        for match in _READING.finditer(folded, folded.rfind("\n", 0, line.start()) + 1, line.end())
    ]
    return covered(*as_spans(spans), len(points))


def _spacing(points: NDArray, kinds: NDArray[np.uint8]) -> Flags:
    """Mark the spaces that stand between characters or words, and not for punctuation."""
    # Gap i lies between runs i and i + 1 of Han characters. It is blank if it holds only spaces.
    starts, ends = true_runs(kinds == Kind.HAN)
    widths = _widths().take(points)
    visible = _running(widths == 0)
    columns = _running(widths)
    is_blank = visible[starts[1:]] == visible[ends[:-1]]
    gap_widths = np.where(is_blank, columns[starts[1:]] - columns[ends[:-1]], 0)
    gaps = np.flatnonzero(is_blank)

    # Each blank gap is judged by the runs from `first` up to `stop`, which are around it on its own line.
    lines = np.searchsorted(np.flatnonzero(points == ord("\n")), starts)
    first = np.maximum(gaps + 1 - _RUNS_EACH_SIDE, np.searchsorted(lines, lines[gaps]))
    stop = np.minimum(gaps + 1 + _RUNS_EACH_SIDE, np.searchsorted(lines, lines[gaps], "right"))
    characters = _running(ends - starts)
    has_short_runs = characters[stop] - characters[first] < _SHORTEST_CLAUSE * (stop - first)
    blanks = _running(is_blank)
    blank_columns = _running(gap_widths)
    usual_width = (blank_columns[stop - 1] - blank_columns[first]) / (blanks[stop - 1] - blanks[first])
    gaps = gaps[has_short_runs & (gap_widths[gaps] < _WIDER * usual_width)]
    return covered(ends[gaps], starts[gaps + 1], len(points))


def _running(values: NDArray) -> Integers:
    """Return, at each place, the sum of the values before it."""
    return np.concatenate([[0], np.cumsum(values, dtype=np.int64)])
