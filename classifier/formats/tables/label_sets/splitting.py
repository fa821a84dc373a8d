"""Which marks in a column's cells stand between labels, and which belong to a label's name."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from classifier.common.label_sets import LabelSet
from classifier.formats.tables.column_names import is_short_phrase
from classifier.formats.tables.label_sets.lists import bare_list, tidied, written_list

NO_SEPARATOR = "none"
_SPELLED_OUT = {"space": r"\s", "tab": r"\t", "\\t": r"\t", "newline": r"[\r\n]", "\\n": r"[\r\n]"}

# A mark inside brackets, as in 其他（甲、乙）, belongs to the name. The reach is short to keep this linear.
_OUTSIDE_BRACKETS = r"(?![^()（）]{0,100}[)）])"
# Matches a mark that seldom stands inside a name. The # of C# or of #tag is not one.
_BAR = re.compile(r"(?:[|｜;；\t\r\n]|(?<=[^\s,，、#])#+(?=[^\s,，、;；|#/+&.])|\s#\s)" + _OUTSIDE_BRACKETS)
_COMMA = re.compile(r"[,，、]" + _OUTSIDE_BRACKETS)
# Each matches a mark that often stands inside a name, as in Sci/Tech, R&D or "very good".
_DOUBTFUL_MARKS = re.compile(r"[/／]"), re.compile(r"[+＋]"), re.compile(r"&"), re.compile(r"\s")
# Matches a space between Chinese words, which no name needs.
_CHINESE_SPACE = re.compile(r"(?<=[\u3400-\u9fff])\s+(?=[\u3400-\u9fff])")

Parts = dict[str, list[str]]  # each cell's parts, as far as it has been split


def plain_parts(cell: str) -> LabelSet:
    """Return a cell's labels as far as it shows them by itself, without the column's other cells."""
    for listed in (written_list(cell), bare_list(cell)):
        if listed is not None:
            return listed
    return tidied(name for part in _BAR.split(cell) for name in _COMMA.split(part))


def holds_lists(cells: Sequence[str]) -> bool:
    """Say whether a column's cells are lists of a few short names, rather than clauses."""
    sets = list(map(plain_parts, cells))
    names = [name for labels in sets for name in labels]
    has_several = any(len(labels) > 1 for labels in sets)
    return has_several and len(set(names)) <= 0.6 * len(names) and all(map(is_short_phrase, set(names)))


def hidden_lists(cells: set[str]) -> set[str]:
    """Return the cells, such as 体育/财经, that only the other cells show to be lists."""
    parts = {cell: [cell] for cell in cells}
    for mark in _DOUBTFUL_MARKS:
        if _separates(mark, cells):
            parts = _split(parts, mark, keep=())
    return {cell for cell in cells if len(set(parts[cell])) > 1}


def label_sets_of(cells: Iterable[str], known: set[str], separator: str | None) -> dict[str, LabelSet]:
    """Return the labels of each of a column's cells. `known` holds names that real lists have given."""
    listed = {}
    parts: Parts = {}
    for cell in cells:
        labels = written_list(cell)
        if labels is None and not separator and cell not in known:
            labels = bare_list(cell)
        if labels is None:
            parts[cell] = [cell]
        else:
            listed[cell] = labels
    if not separator:
        parts = _split_as_evident(parts, known.union(*listed.values()))
    elif separator.lower() != NO_SEPARATOR:
        parts = _split(parts, re.compile(_SPELLED_OUT.get(separator.lower(), re.escape(separator))), keep=())
    return listed | {cell: tidied(names) for cell, names in parts.items()}


def _split_as_evident(parts: Parts, known: set[str]) -> Parts:
    parts = _split(parts, _BAR, keep=known)
    # Where bars part the labels, "Arts, Culture" is one name unless Arts or Culture turns up without it.
    with_commas = _inseparable(_COMMA, _names(parts) | known) if _has_several(parts) else set()
    parts = _split(parts, _COMMA, keep=known | with_commas)
    for mark in _DOUBTFUL_MARKS:
        names = _names(parts) | known
        if _separates(mark, names):
            # Beside another separator, this mark parts only names that are labels by themselves.
            doubtful = names - _made_of_others(mark, names) if _has_several(parts) else set()
            parts = _split(parts, mark, keep=known | doubtful)
    return parts if _has_several(parts) else _split(parts, _CHINESE_SPACE, keep=known)


def _split(parts: Parts, mark: re.Pattern[str], keep: Collection[str]) -> Parts:
    pieces = {name: [name] if name in keep else _pieces(mark, name) for name in _names(parts)}
    return {cell: [piece for name in names for piece in pieces[name]] for cell, names in parts.items()}


def _pieces(mark: re.Pattern[str], name: str) -> list[str]:
    if mark in _DOUBTFUL_MARKS and (mark.match(name) or mark.match(name[-1:])):
        return [name]  # such as C++
    return [piece.strip() for piece in mark.split(name) if piece.strip()]


def _names(parts: Parts) -> set[str]:
    return {name for names in parts.values() for name in names}


def _has_several(parts: Parts) -> bool:
    return any(len(names) > 1 for names in parts.values())


def _lists(mark: re.Pattern[str], names: set[str]) -> Parts:
    """Return the pieces of each name that the mark would split."""
    split = {name: _pieces(mark, name) for name in names}
    return {name: pieces for name, pieces in split.items() if len(pieces) > 1}


def _made_of_others(mark: re.Pattern[str], names: set[str]) -> set[str]:
    return {name for name, pieces in _lists(mark, names).items() if names.issuperset(pieces)}


def _inseparable(mark: re.Pattern[str], names: set[str]) -> set[str]:
    """Return the names with this mark of which no piece occurs in any other name."""
    uses = Counter(piece for name in names for piece in set(_pieces(mark, name)))
    return {name for name, pieces in _lists(mark, names).items() if all(uses[piece] == 1 for piece in pieces)}


def _separates(mark: re.Pattern[str], names: set[str]) -> bool:
    """Say whether a doubtful mark makes lists: of labels that also stand alone, or that mix freely."""
    lists = _lists(mark, names).values()
    if not lists:
        return False
    if 2 * len(_made_of_others(mark, names)) >= len(lists):
        return True
    firsts = {pieces[0] for pieces in lists}
    others = {piece for pieces in lists for piece in pieces[1:]}
    # The words of "strongly agree" and "slightly disagree" mix too, but each keeps its place.
    return len(lists) >= len(firsts | others) and not firsts.isdisjoint(others)
