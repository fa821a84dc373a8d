"""Typed values from workbooks and JSON, as the text that the user saw."""

from datetime import datetime, time


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\0", "")
    if value is None or value != value:  # pandas writes NaN for a missing value
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)
