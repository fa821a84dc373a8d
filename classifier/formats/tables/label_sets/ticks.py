"""Columns that say yes or no for one label each: 1 and 0, TRUE and FALSE, 是 and 否, or √ and a blank."""

import re
from collections.abc import Iterable

from classifier.formats.tables.column_names import BOOKKEEPING, NUMBER, fold
from classifier.formats.tables.columns import Columns

_TICKS = {"√", "✓", "✔", "✔️", "☑", "✅", "●"}
_YES = [*_TICKS, *"1 1.0 1.00 true t yes y wahr vrai 是 有 对 對 真".split()]  # noqa: SIM905
_NO = "0 0.0 0.00 false f no n falsch faux 否 不是 无 無 没有 沒有 错 錯 假 × ✗ ✘ ☐ ❌ - — /".split()  # noqa: SIM905
_MEANINGS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_CROSS = "x"  # It says no beside a tick, and yes where nothing else does.
# Matches the folded name of a column of stars or scores.
_RATING = re.compile(r"(.*[ _.])?(stars?|ratings?|scores?)|.*(星级|星級|评分|評分|得分|分数|分數)")
# Matches a folded name that says that a column holds labels, and so is no label itself.
_LABEL_WORD = re.compile(r"labels?|class|category|target|y|标签|標籤|类别|類別|分类|分類")


def meanings(cells: Iterable[str]) -> dict[str, bool]:
    """Return whether each folded cell says yes, in a table that has these cells."""
    has_yes = any(_MEANINGS.get(fold(cell)) for cell in set(cells))
    return _MEANINGS | {_CROSS: not has_yes}


def are_ticks(cells: list[str]) -> bool:
    """Say whether the cells say yes or no. A few slips may be among them, but no other number."""
    folded = list(map(fold, cells))
    # Beside a letter or a number, such as y, the cross is a letter too.
    known = _MEANINGS.keys() | {_CROSS} if set(folded) <= {_CROSS, *_TICKS} else _MEANINGS.keys()
    odd = [cell for cell in folded if cell not in known]
    return len(odd) <= len(cells) / 10 and not any(map(NUMBER.fullmatch, odd))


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
    said = set(map(meanings(cells).get, cells))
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
