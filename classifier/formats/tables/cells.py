"""Cells and rows of cells. Typed values from workbooks and JSON become the text that the user saw."""

import json
from datetime import datetime, time
from typing import TypeGuard

ABSENT = object()  # a field that one JSON row lacks
# Opens a cell that holds a list or an object as JSON. No text that can be stored has this lone surrogate.
NESTED = "\udc01"


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\0", "")
    if value is None or value is ABSENT or value != value:  # pandas writes NaN for a missing value
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, bytes):  # Older programs store Parquet's strings so.
        return value.decode(errors="backslashreplace").replace("\0", "")
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    return str(value)


def text_of(value: object) -> str:
    """Return the text in a row's text column, where a list holds paragraphs."""
    if is_list_of_strings(value):
        return cell_text("\n".join(value))
    if isinstance(value, list) and all(isinstance(item, str | bytes | None) for item in value):
        return "\n".join(cell_text(item) for item in value if item is not None)
    return cell_text(value)


def is_list_of_strings(value: object) -> TypeGuard[list[str]]:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def cell_at(row: list[str], column: int) -> str:
    """Return the cell in this column, or "" if the row is too short to have one."""
    return row[column] if column < len(row) else ""


def count_filled(row: list[str]) -> int:
    return len(row) - row.count("")


def padded(row: list[str], width: int) -> list[str]:
    """Return the row with `width` cells, adding empty ones or dropping the last."""
    return row[:width] + [""] * (width - len(row))
