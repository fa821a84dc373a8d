"""A shard is a JSON Lines or Parquet file of any size. It is read once, a block of rows at a time."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from classifier.formats.types.objects.paths import Keys, Passages

BLOCK_BYTES = 2**21
Added = dict[str, list[Any]]  # new columns, with a value for each row that is taken


class BadLine(NamedTuple):
    """A line that is not a JSON object."""

    number: int
    content: bytes


class Replacement(NamedTuple):
    """New texts for one field, with one for each row that is taken."""

    keys: Keys
    texts: list[str]
    passages: Sequence[Passages]  # where they stood, by which a list of paragraphs is cut instead


class Rows(ABC):
    """A block's rows. They are given back exactly as they came, apart from what is added."""

    numbers: Sequence[int]  # of their lines
    bad_lines: list[BadLine]

    @abstractmethod
    def values(self, keys: Keys) -> list[Any]:
        """Return each row's value in a field, or None for a row that lacks it."""

    @abstractmethod
    def taken(self, places: list[int], added: Added, replaced: Replacement | None = None) -> Any:
        """Return the rows at these places with their new fields, as lines in bytes or as an Arrow table."""


class Block(ABC):
    """A small part of a shard. It is not yet parsed, so that another process can do that."""

    @abstractmethod
    def parsed(self, fields: Sequence[Keys]) -> Rows:
        """Return the rows, of which only these fields can be read."""
