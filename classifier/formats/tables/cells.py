"""Typed values from workbooks and JSON, as the text that the user saw."""

import json
from datetime import datetime, time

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
    """For the text's own cell, in which a list holds paragraphs."""
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return cell_text("\n".join(value))
    return cell_text(value)
