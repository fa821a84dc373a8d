"""The base of the values that are stored as JSON."""

from typing import Annotated

from msgspec import Meta, Struct

Probability = Annotated[float, Meta(ge=0, le=1)]


class Frozen(Struct, frozen=True, forbid_unknown_fields=True):
    """A value that is stored as JSON, and checked against its annotations when it is read back."""
