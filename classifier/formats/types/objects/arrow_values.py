"""Arrow's arrays as Python's values, including the times that Python's own types cannot hold."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

_DIGITS = {"s": 0, "ms": 3, "us": 6, "ns": 9}
_TIME_ERRORS = pa.ArrowException, ValueError, OverflowError, KeyError  # The last is an unknown time zone.


def has_type(data_type: pa.DataType, is_wanted: Callable[[pa.DataType], bool]) -> bool:
    """Say whether a type, or one at any depth inside it, is of the wanted kind."""
    if isinstance(data_type, pa.BaseExtensionType):
        return has_type(data_type.storage_type, is_wanted)
    inner_types = (data_type.field(place).type for place in range(data_type.num_fields))
    return is_wanted(data_type) or any(has_type(inner, is_wanted) for inner in inner_types)


def leaves(array: pa.Array) -> Iterator[pa.Array]:
    """Yield the arrays inside this one that are not nested."""
    if isinstance(array, pa.ExtensionArray):
        yield from leaves(array.storage)
    elif isinstance(array, pa.StructArray):
        for child in array.flatten():
            yield from leaves(child)
    elif array.type.num_fields:
        yield from leaves(array.values)
    else:
        yield array


def python_rows(batch: pa.RecordBatch) -> list[dict[str, Any]]:
    names = batch.schema.names
    columns = map(python_values, batch.columns)
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def python_values(array: pa.Array) -> list[Any]:
    """Return the array's values. A time that is too fine or too distant for Python becomes ISO 8601 text."""
    if not has_type(array.type, pa.types.is_temporal):
        return array.to_pylist()
    if isinstance(array, pa.ExtensionArray):
        return python_values(array.storage)
    if pa.types.is_temporal(array.type):
        return _times(array)
    are_present = array.is_valid().to_pylist()
    if isinstance(array, pa.StructArray):
        rows = python_rows(pa.RecordBatch.from_arrays(array.flatten(), array.type.names))
        return [row if is_present else None for row, is_present in zip(rows, are_present, strict=True)]
    if isinstance(array, pa.MapArray):
        entries = python_values(array.view(pa.list_(array.type.field(0))))
        return [pairs and [tuple(pair.values()) for pair in pairs] for pairs in entries]
    items = iter(python_values(array.flatten()))
    lengths = array.value_lengths().to_pylist()
    return [None if length is None else list(islice(items, length)) for length in lengths]


def _times(array: pa.Array) -> list[Any]:
    try:
        return _in_microseconds(array).to_pylist()
    except _TIME_ERRORS:
        counts = array.view(pa.int64() if array.type.bit_width == 64 else pa.int32()).to_pylist()
        return [None if count is None else _iso_text(count, array.type) for count in counts]


def _in_microseconds(array: pa.Array) -> pa.Array:
    """Return the times in a unit that Python has. This fails if one would be rounded."""
    if getattr(array.type, "unit", None) != "ns":
        return array
    if pa.types.is_timestamp(array.type):
        return array.cast(pa.timestamp("us", array.type.tz))
    return array.cast(pa.duration("us") if pa.types.is_duration(array.type) else pa.time64("us"))


def _iso_text(count: int, data_type: pa.DataType) -> str:
    if pa.types.is_duration(data_type):
        seconds = Decimal(abs(count)).scaleb(-_DIGITS[data_type.unit])
        return f"{'-' if count < 0 else ''}PT{seconds:f}S"
    if pa.types.is_date(data_type):
        return str(np.datetime64(count, "D" if pa.types.is_date32(data_type) else "ms"))
    text = str(np.datetime64(count, data_type.unit))
    if pa.types.is_time(data_type):
        return text.partition("T")[2]
    return f"{text}Z" if data_type.tz else text
