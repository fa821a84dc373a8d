"""Typed values from workbooks and JSON, as the text that the user saw."""

import json
from datetime import datetime, time

ABSENT = object()  # a field that one JSON row lacks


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
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)
