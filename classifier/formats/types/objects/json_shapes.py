"""Where the rows are, in the shapes that programs give to JSON."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from classifier.formats.files.text_file import TextFile
from classifier.formats.plan import Plan
from classifier.formats.tables.column_names import SPLIT_NAMES, fold, role_of
from classifier.formats.types.objects.annotation_tools import is_task
from classifier.formats.types.objects.json_values import json_values

_WRAPPERS = {"data", "rows", "items", "records", "result", "results", "examples", "dataset"}
_MAX_DEPTH = 4


def json_items(file: TextFile, plan: Plan) -> Iterator[tuple[int, Any]]:
    """Each row with its line."""
    values = json_values(file)
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(first[0][1], dict):
        line, whole = first[0]
        found: Iterator[tuple[int, Any]] = (
            (line, item) for item in _rows(whole, plan.options.text_column or "")
        )
    else:
        found = chain(first, values)
    return ((line, row) for line, item in found for row in _from_spacy(item))


def _from_spacy(item: Any) -> list[Any]:
    """spaCy pairs a text with its annotations, or lists a document's paragraphs."""
    if isinstance(item, dict):
        parts = item.get("paragraphs")
        if isinstance(parts, list) and parts and all(isinstance(p, dict) and "raw" in p for p in parts):
            shared = {key: value for key, value in item.items() if key != "paragraphs"}
            return [
                shared | {"text" if key == "raw" else key: value for key, value in p.items()} for p in parts
            ]
    elif isinstance(item, list) and list(map(type, item)) == [str, dict]:
        return [{"text": item[0]} | item[1]]
    return [item]


def _rows(whole: Any, text_name: str, depth: int = 0) -> list[Any]:
    """Of a file that is one object."""
    if isinstance(whole, list):
        return whole
    if not isinstance(whole, dict) or not whole or is_task(whole) or depth > _MAX_DEPTH:
        return [whole]
    names, data = whole.get("columns"), whole.get("data")
    if isinstance(names, list) and isinstance(data, list) and all(isinstance(row, list) for row in data):
        return _from_pandas_split(list(map(str, names)), data, whole.get("index"))
    splits = {key: value for key, value in whole.items() if fold(key) in SPLIT_NAMES}
    if splits and all(isinstance(value, list | dict) for value in splits.values()):
        parts = {key: value for key, value in whole.items() if key in splits or _is_table(value)}
        return [_with(row, "split", key) for key in parts for row in _rows(parts[key], text_name, depth + 1)]
    texts = [
        v for key, v in whole.items() if fold(key) == fold(text_name) or (role_of(key) or "?")[0] == "text"
    ]
    if found := _by_column(whole, texts):
        return found
    if any(isinstance(text, str) for text in texts) and (
        isinstance(whole.get("text"), str) or not any(map(_is_table, whole.values()))
    ):
        return [whole]
    return _grouped(whole, text_name, depth) or _keyed(whole, has_text=bool(texts)) or [whole]


def _from_pandas_split(names: list[str], data: list[list[Any]], index: Any) -> list[Any]:
    rows = [dict(zip(names, row, strict=True)) if len(row) == len(names) else row for row in data]
    if isinstance(index, list) and len(index) == len(rows) and index != list(range(len(rows))):
        return [_with(row, "index", key) for row, key in zip(rows, index, strict=True)]
    return rows


def _by_column(whole: dict[str, Any], texts: list[Any]) -> list[Any]:
    lists = {key: value for key, value in whole.items() if isinstance(value, list)}
    is_even = (
        texts and isinstance(texts[0], list) and {len(each) for each in lists.values()} == {len(texts[0])}
    )
    if (
        is_even
        and not _is_table(texts[0])
        and (len(lists) > 1 or len(whole) == 1 or "paragraphs" not in whole)
    ):
        shared = {key: value for key, value in whole.items() if key not in lists}
        return [shared | dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if all(isinstance(column, dict) for column in whole.values()):  # as pandas writes by default
        indexes = texts[0] if texts else next(iter(whole.values()))
        is_flat = not any(isinstance(cell, dict) for cell in indexes.values())
        if texts or (is_flat and all(map(str.isdecimal, indexes))):
            return [{key: column.get(index) for key, column in whole.items()} for index in indexes]
    return []


def _grouped(whole: dict[str, Any], text_name: str, depth: int) -> list[Any]:
    tables = {key: value for key, value in whole.items() if _is_table(value)}
    wrapped = [
        value for key, value in whole.items() if fold(key) in _WRAPPERS and isinstance(value, list | dict)
    ]
    if len(tables) == 1:
        return next(iter(tables.values()))
    if len(wrapped) == 1 and (rows := _rows(wrapped[0], text_name, depth + 1)) != wrapped:
        return rows
    return [_with(row, "group", key) for key, rows in tables.items() for row in rows]


def _keyed(whole: dict[str, Any], *, has_text: bool) -> list[Any]:
    values = whole.values()
    if has_text:
        return []
    if all(isinstance(value, list) for value in values):  # {"label": [texts]}
        return [
            {"label": key if len(whole) > 1 else "", "text": text} for key in whole for text in whole[key]
        ]
    if all(isinstance(value, dict) for value in values):
        return [_with(row, "id", key) for key, row in whole.items()]
    if (
        len(whole) > 2
        and not any(isinstance(each, list | dict) for each in values)
        and not any(map(role_of, whole))
    ):
        if sum(map(len, whole)) > sum(len(str(value)) for value in values):
            return [{"text": key, "label": value} for key, value in whole.items()]
        return [{"id": key, "text": value} for key, value in whole.items()]
    return []


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _with(row: Any, name: str, key: Any) -> Any:
    """The key that a row stood under is kept with it."""
    if isinstance(row, str):
        row = {"text": row}
    if not isinstance(row, dict) or row.get(name) == key:
        return row
    return {f"outer_{name}" if name in row else name: key} | row
