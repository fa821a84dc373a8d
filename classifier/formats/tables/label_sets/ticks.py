"""Columns that say yes or no for one label each: 1 and 0, TRUE and FALSE, 是 and 否, or √ and a blank."""

import re
from collections import Counter
from collections.abc import Iterable

from classifier.formats.tables.column_names import BOOKKEEPING, fold
from classifier.formats.tables.columns import Columns
from classifier.formats.tables.numbers import as_number, looks_numeric

_TICKS = {"√", "✓", "✔", "✔️", "☑", "✅", "●"}
_YES = [*_TICKS, *"1 true t yes y wahr vrai 是 有 对 對 真".split()]  # noqa: SIM905
_NO = "0 false f no n falsch faux 否 不是 无 無 没有 沒有 错 錯 假 × ✗ ✘ ☐ ❌ - — /".split()  # noqa: SIM905
_MEANINGS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_CROSS = "x"  # It says no beside a tick, and yes where nothing else does.
# Matches the folded name of a column of stars or scores.
_RATING = re.compile(r"(.*[ _.])?(stars?|ratings?|scores?)|.*(星级|星級|评分|評分|得分|分数|分數)")
# Matches a folded name that says that a column holds labels, and so is no label itself.
_LABEL_WORD = re.compile(r"labels?|class|category|target|y|标签|標籤|类别|類別|分类|分類")


def meaning(cell: str, *, cross: bool | None) -> bool | None:
    """Return whether the cell says yes, or None if it says neither. `cross` is what an x says."""
    folded = fold(cell)
    if folded == _CROSS:
        return cross
    if folded in _MEANINGS:
        return _MEANINGS[folded]
    number = as_number(folded)
    return bool(number) if number in (0, 1) else None


def meaning_of_cross(cells: Iterable[str]) -> bool:
    """Return whether an x says yes in a table that has these cells."""
    return not any(meaning(cell, cross=None) for cell in set(cells))


def are_ticks(cells: list[str]) -> bool:
    """Say whether the cells say yes or no. A few slips may be among them, which reading then names."""
    counts = Counter(map(fold, cells))
    # Beside a letter or a number, such as y, the cross is a letter too.
    cross = False if counts.keys() <= {_CROSS, *_TICKS} else None
    slips = Counter({cell: count for cell, count in counts.items() if meaning(cell, cross=cross) is None})
    # More other numbers than this make a column of counts or grades.
    number_count = sum(count for cell, count in slips.items() if looks_numeric(cell))
    return slips.total() <= len(cells) / 4 and number_count <= max(1, len(cells) / 200)


def is_rating(name: str) -> bool:
    return bool(_RATING.fullmatch(fold(name)))


def tick_columns(columns: Columns, taken: set[int]) -> list[int]:
    """Return the places of the columns that are named for a label and say yes or no."""
    places = [
        place
        for place, name in enumerate(columns.header)
        if place not in taken and _may_name_label(name) and are_ticks(columns.values[place])
    ]
    filled = [place for place in places if columns.values[place]]
    cells = {fold(cell) for place in filled for cell in columns.values[place]}
    cross = meaning_of_cross(cells)
    said = {meaning(cell, cross=cross) for cell in cells}
    if True not in said:
        return []
    # Where a blank means no, a rare label's column may be empty in all the rows that were looked at.
    if False not in said and len(filled) > 1:
        return places
    return [place for place in places if filled[0] <= place <= filled[-1]]


def _may_name_label(name: str) -> bool:
    folded = fold(name)
    is_other = BOOKKEEPING.fullmatch(folded) or _LABEL_WORD.fullmatch(folded) or is_rating(name)
    return bool(name) and not is_other


def label_names(names: list[str]) -> list[str]:
    """Return the columns' labels. The fields of one JSON object, such as tags.口味, lose its name."""
    parents = {name.partition(".")[0] for name in names}
    if len(names) > 1 and len(parents) == 1 and all("." in name for name in names):
        return [name.partition(".")[2] for name in names]
    return names
