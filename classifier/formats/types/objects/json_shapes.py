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
_MNBVC_KEYS = {"文件名", "段落"}  # Such an object is one document, and its paragraphs are not rows.
_MAX_DEPTH = 4


def json_items(file: TextFile, plan: Plan) -> Iterator[tuple[int, Any]]:
    """Yield each row with its line."""
    values = json_values(file)
    opening = list(islice(values, 2))
    is_one_value = len(opening) == 1
    for line, value in chain(opening, values):
        if is_one_value and isinstance(value, dict):
            items = _rows(value, plan.options.text_column or "")
        else:
            items = [value]
        for item in items:
            for row in _from_spacy(item):
                yield line, row


def _from_spacy(item: Any) -> list[Any]:
    """Return an item's rows. spaCy pairs a text with its annotations, or lists a document's paragraphs."""
    if isinstance(item, dict):
        paragraphs = item.get("paragraphs")
        if isinstance(paragraphs, list) and paragraphs and all(map(_is_spacy_paragraph, paragraphs)):
            shared = {key: value for key, value in item.items() if key != "paragraphs"}
            return [shared | _with_raw_as_text(paragraph) for paragraph in paragraphs]
    elif isinstance(item, list) and list(map(type, item)) == [str, dict]:
        text, annotations = item
        return [{"text": text} | annotations]
    return [item]


def _is_spacy_paragraph(value: Any) -> bool:
    return isinstance(value, dict) and "raw" in value


def _with_raw_as_text(paragraph: dict[str, Any]) -> dict[str, Any]:
    return {"text" if key == "raw" else key: value for key, value in paragraph.items()}


def _rows(whole: Any, text_name: str, depth: int = 0) -> list[Any]:
    """Return the rows of a file that is one object, trying each known shape in turn."""
    if isinstance(whole, list):
        return whole
    if not isinstance(whole, dict) or not whole or is_task(whole) or depth > _MAX_DEPTH:
        return [whole]
    if _MNBVC_KEYS.issubset(whole):
        return [whole]
    names = whole.get("columns")
    data = whole.get("data")
    if isinstance(names, list) and isinstance(data, list) and all(isinstance(row, list) for row in data):
        return _from_pandas_split(list(map(str, names)), data, whole.get("index"))
    splits = {key: value for key, value in whole.items() if fold(key) in SPLIT_NAMES}
    if splits and all(isinstance(value, list | dict) for value in splits.values()):
        parts = {key: value for key, value in whole.items() if key in splits or _is_table(value)}
        return [
            _with_key(row, "split", key) for key in parts for row in _rows(parts[key], text_name, depth + 1)
        ]
    texts = [value for key, value in whole.items() if _names_text(key, text_name)]
    rows = _from_lists(whole, texts) or _from_pandas_columns(whole, texts)
    if rows:
        return rows
    has_tables = any(map(_is_table, whole.values()))
    has_one_text = any(isinstance(text, str) for text in texts)
    if has_one_text and (isinstance(whole.get("text"), str) or not has_tables):
        return [whole]
    rows = _grouped(whole, text_name, depth)
    if not rows and not texts:
        rows = _keyed(whole)
    return rows or [whole]


def _names_text(key: str, text_name: str) -> bool:
    known = role_of(key)
    return fold(key) == fold(text_name) or (known is not None and known.role == "text")


def _from_pandas_split(names: list[str], data: list[list[Any]], index: Any) -> list[Any]:
    """Return the rows of {"columns": [...], "data": [[...]]}, with any index that is not 0, 1, 2."""
    rows = [dict(zip(names, row, strict=True)) if len(row) == len(names) else row for row in data]
    if isinstance(index, list) and len(index) == len(rows) and index != list(range(len(rows))):
        return [_with_key(row, "index", key) for row, key in zip(rows, index, strict=True)]
    return rows


def _from_lists(whole: dict[str, Any], texts: list[Any]) -> list[Any]:
    """Return the rows of {"text": [...], "label": [...]}, or none if that is not the object's shape."""
    if not texts or not isinstance(texts[0], list) or _is_table(texts[0]):
        return []
    lists = {key: value for key, value in whole.items() if isinstance(value, list)}
    are_even = all(len(values) == len(texts[0]) for values in lists.values())
    is_one_document = "paragraphs" in whole and len(lists) == 1 and len(whole) > 1
    if not are_even or is_one_document:
        return []
    shared = {key: value for key, value in whole.items() if key not in lists}
    return [shared | dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]


def _from_pandas_columns(whole: dict[str, Any], texts: list[Any]) -> list[Any]:
    """Return the rows of {"text": {"0": ...}, "label": {"0": ...}}, which pandas writes by default."""
    if not all(isinstance(column, dict) for column in whole.values()):
        return []
    indexes = texts[0] if texts else next(iter(whole.values()))
    is_flat = not any(isinstance(cell, dict) for cell in indexes.values())
    if texts or (is_flat and all(map(str.isdecimal, indexes))):
        return [{key: column.get(index) for key, column in whole.items()} for index in indexes]
    return []


def _grouped(whole: dict[str, Any], text_name: str, depth: int) -> list[Any]:
    """Return the rows of the lists of objects in this one, or of a wrapper such as {"data": ...}."""
    tables = {key: value for key, value in whole.items() if _is_table(value)}
    wrapped = [
        value for key, value in whole.items() if fold(key) in _WRAPPERS and isinstance(value, list | dict)
    ]
    if len(tables) == 1:
        return next(iter(tables.values()))
    if len(wrapped) == 1:
        inner_rows = _rows(wrapped[0], text_name, depth + 1)
        if inner_rows != wrapped:  # or else the wrapper had no rows inside it
            return inner_rows
    return [_with_key(row, "group", key) for key, rows in tables.items() for row in rows]


def _keyed(whole: dict[str, Any]) -> list[Any]:
    """Return the rows of an object whose keys are data: labels, ids or the texts themselves."""
    values = whole.values()
    if all(isinstance(value, list) for value in values):  # {"label": [texts]}
        return [
            {"label": key if len(whole) > 1 else "", "text": text} for key in whole for text in whole[key]
        ]
    if all(isinstance(value, dict) for value in values):
        return [_with_key(row, "id", key) for key, row in whole.items()]
    is_flat = not any(isinstance(value, list | dict) for value in values)
    if len(whole) > 2 and is_flat and not any(map(role_of, whole)):
        are_keys_longer = sum(map(len, whole)) > sum(len(str(value)) for value in values)
        if are_keys_longer:
            return [{"text": key, "label": value} for key, value in whole.items()]
        return [{"id": key, "text": value} for key, value in whole.items()]
    return []


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _with_key(row: Any, name: str, key: Any) -> Any:
    """Return the row with the key that it stood under, as the field `name`."""
    if isinstance(row, str):
        row = {"text": row}
    if not isinstance(row, dict) or row.get(name) == key:
        return row
    return {f"outer_{name}" if name in row else name: key} | row
