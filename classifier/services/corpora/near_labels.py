"""Finds slips in a typed label: the label that it is nearly, or the labels that it lists."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from classifier.engine.text.normalise import normalise
from classifier.formats.tables.label_sets.splitting import plain_parts

_LIKENESS = 0.8


def near_label(typed: str, labels: Collection[str]) -> str | None:
    """Return the label that the typed one is nearly, if it is not one of them itself.

    差評 is near 差评, and postive is near positive, but grade 1 is not near grade 2.
    """
    if not typed or typed in labels:
        return None
    by_bare_form = {_bare(label): label for label in labels if label and _numbers(label) == _numbers(typed)}
    closest = get_close_matches(_bare(typed), by_bare_form, 1, _LIKENESS)
    return by_bare_form[closest[0]] if closest else None


def lists_labels(typed: str, labels: Collection[str]) -> bool:
    """Say whether a new name, such as 口味,配送, is a list with some of these labels in it."""
    parts = plain_parts(typed)
    return typed not in labels and len(parts) > 1 and any(part in labels for part in parts)


def _bare(label: str) -> str:
    return re.sub(r"[\W_]", "", normalise(label)) or label


def _numbers(label: str) -> list[str]:
    return re.findall(r"-?\d+", normalise(label))
