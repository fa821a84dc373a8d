"""Labels that are given as a list: a real one in JSON or Parquet, or one that is written out in a cell."""

import ast
import json
import re
from collections.abc import Iterable
from typing import Any

from classifier.common.label_sets import LabelSet, label_set
from classifier.formats.tables.cells import NESTED, cell_text

# Matches a name in quotation marks, as Python, JSON or a word processor writes it.
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|“[^”]*+”|‘[^’]*+’"""
_QUOTED_NAME = re.compile(_QUOTED)
# Matches such names in brackets: Python's ['a', 'b'] or ('a',), numpy's ['a' 'b'], or R's c("a", "b").
_QUOTED_LIST = re.compile(rf"(?:[\[{{(]|c\()\s*(?:(?:{_QUOTED})[\s,，、]*+)++[\]}})]")
# Matches bare names in brackets, such as [a, b] or PostgreSQL's {a,b}, and captures what is inside.
_BARE_LIST = re.compile(r"[\[{]([^][{}:]*)[\]}]")
# Matches a list of two flags, such as [0, 1] or [true, false], and captures them.
_FLAG_PAIR = re.compile(r"(?i)\[\s*(0|1|true|false)(?:\.0?)?[\s,]+(0|1|true|false)(?:\.0?)?\s*\]")
_COMMA = re.compile(r"[,，、]")
_OPENINGS = "[", "{", "(", "c(", NESTED


class ListedCell(str):
    """Is the text of a cell that was a list in its file, and remembers that list."""

    items: list[Any]

    def __new__(cls, text: str, items: list[Any]) -> "ListedCell":
        cell = super().__new__(cls, text)
        cell.items = items
        return cell


def tidied(names: Iterable[str]) -> LabelSet:
    """Return the set of these names, trimmed, with a line break inside one as a space."""
    one_line = (name.strip() if name.isprintable() else " ".join(name.split()) for name in names)
    return label_set(filter(None, one_line))


def is_choices(value: Any) -> bool:
    """Say whether a value is Label Studio's {"choices": [...]}."""
    return isinstance(value, dict) and len(value) == 1 and isinstance(value.get("choices"), list)


def labels_in(value: Any) -> LabelSet | None:
    """Return the labels in a JSON value, or None if it is not a list of plain values."""
    items = value["choices"] if is_choices(value) else value
    if not isinstance(items, list) or any(isinstance(item, list | dict) for item in items):
        return None
    if len(items) > 2 and all(item in (0, 1) for item in items):
        # Only a vector with a 0 or 1 for each label repeats them. Its labels are the places of the 1s.
        return label_set(str(place) for place, item in enumerate(items) if item)
    return tidied(map(cell_text, items))


def written_list(cell: str) -> LabelSet | None:
    """Return the labels in a cell such as ["a", "b"] or ['a'], or None if it is no such list."""
    if not cell.startswith(_OPENINGS):
        return None
    try:
        value = json.loads(cell.removeprefix(NESTED))
    except (ValueError, RecursionError):
        is_list = _QUOTED_LIST.fullmatch(cell)
        return tidied(map(_unquoted, _QUOTED_NAME.findall(cell))) if is_list else None
    if isinstance(value, dict) and all(flag in (0, 1) for flag in value.values()):
        return tidied(name for name, flag in value.items() if flag)
    return labels_in(value)


def flag_pair(cell: str) -> LabelSet | None:
    """Return the places of the 1s in a cell such as [0, 1], or None if it is no such pair.

    By itself, that cell could as well list the labels 0 and 1. Only its column can tell.
    """
    match = _FLAG_PAIR.fullmatch(cell.removeprefix(NESTED).strip())
    if not match:
        return None
    return label_set(str(place) for place, flag in enumerate(match.groups()) if flag.lower() in ("1", "true"))


def bare_list(cell: str) -> LabelSet | None:
    """Return the labels in a cell such as [a, b], or None. With one name, the brackets may be its own."""
    match = _BARE_LIST.fullmatch(cell)
    if not match:
        return None
    words = match[1].split()
    if all(map(str.isdecimal, words)):  # numpy writes [1 4].
        return labels_in([int(word) if word in ("0", "1") else word for word in words])
    return tidied(_COMMA.split(match[1]))


def _unquoted(quoted: str) -> str:
    if "\\" not in quoted:
        return quoted[1:-1]
    try:
        return str(ast.literal_eval(quoted))
    except (ValueError, SyntaxError):
        return quoted[1:-1]


def list_cell(labels: LabelSet | None) -> str:
    """Return a label set as a table's cell. Only a JSON list is safe for every name, and for no name."""
    return "" if labels is None else json.dumps(labels, ensure_ascii=False)
