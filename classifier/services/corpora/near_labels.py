"""Finds the label that a typed one may be a slip for."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from classifier.engine.text.normalise import normalise

_LIKENESS = 0.8


def near_label(typed: str, labels: Collection[str]) -> str | None:
    """差評 is near 差评, and postive near positive, but grade 1 is not near grade 2."""
    if not typed or typed in labels:
        return None
    own = _bare(typed)
    others = {_bare(each): each for each in labels if each and _numbers(each) == _numbers(typed)}
    return next((others[each] for each in get_close_matches(own, others, 1, _LIKENESS)), None)


def _bare(label: str) -> str:
    return re.sub(r"[\W_]", "", normalise(label)) or label


def _numbers(label: str) -> list[str]:
    return re.findall(r"-?\d+", normalise(label))
