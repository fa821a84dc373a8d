"""The labels of a row that may have any number of them."""

from collections.abc import Iterable

# The labels are sorted and distinct. An empty set means that the row has none of the labels.
LabelSet = tuple[str, ...]
# A row's labels, or None if nobody has labelled it yet, and its text.
LabelSetExample = tuple[LabelSet | None, str]


def label_set(names: Iterable[str]) -> LabelSet:
    return tuple(sorted(set(names)))
