"""The model-written list of everyday words, which the translations of histories lack or render oddly."""

from collections.abc import Mapping
from typing import NamedTuple

ACCEPTED = "accepted"  # the heading of the words that are never marked
_DELETE = "-"


class EverydayWord(NamedTuple):
    cause: str  # the heading that it stands under
    replacements: tuple[str, ...]  # An empty one means "delete it".


def parse_everyday_words(text: str) -> dict[str, EverydayWord]:
    """Return the entry of each word in the list. The list's first lines describe its form."""
    entries = {}
    cause = ""
    for line in text.splitlines():
        if line.startswith("["):
            cause = line.strip("[]")
        elif line and not line.startswith("#"):
            words, listed = line.split(":")
            replacements = tuple("" if word == _DELETE else word for word in listed.split())
            entries.update(dict.fromkeys(words.split(), EverydayWord(cause, replacements)))
    return entries


def recommended(everyday: Mapping[str, EverydayWord]) -> set[str]:
    """Return the replacements, such as 祖父. A pupil who takes the advice must not be marked for it."""
    return {word for listed in everyday.values() for word in listed.replacements} - set(everyday)
