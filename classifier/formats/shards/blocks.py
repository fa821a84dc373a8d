"""A shard is a JSON Lines or Parquet file of any size. It is read once, a block of rows at a time."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from classifier.formats.types.objects.fields import Keys

BLOCK_BYTES = 2**21
Added = dict[str, list[Any]]  # new columns, with a value for each row that is taken


class Rows(ABC):
    """A block's rows. They are given back exactly as they came, apart from what is added."""

    numbers: Sequence[int]  # of their lines
    bad_lines: list[tuple[int, bytes]]  # which are no rows

    @abstractmethod
    def values(self, keys: Keys) -> list[Any]:
        """None for a row that lacks the field."""

    @abstractmethod
    def taken(self, places: list[int], added: Added, replaced: tuple[Keys, list[str]] | None = None) -> Any:
        """Lines as bytes, or an Arrow table."""


class Block(ABC):
    """It is small, and not yet parsed, so that another process can do that."""

    @abstractmethod
    def parsed(self, fields: Sequence[Keys]) -> Rows: ...


def value_at(value: Any, keys: Keys) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
