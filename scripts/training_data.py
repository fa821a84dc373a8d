"""The rows that the built-in models learn from. See docs/model-card.md."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from classifier.engine.examples import Example
from classifier.formats import Record, path_sources, read

# Each maps the corpora's labels to a model's. The default leaves 近代白话 out, since it lies between its two.
DEFAULT_LABELS = {"文言": "文言", "白话": "白话", "现代白话": "白话", "粤语": "白话"}
REGISTER_LABELS = {
    "文言": "文言",
    "近代白话": "近代白话",
    "白话": "现代白话",
    "现代白话": "现代白话",
    "粤语": "粤语",
}


def examples_in(folders: Iterable[str | Path]) -> list[Example]:
    rows = read(path_sources([Path(folder) for folder in folders]))
    return [(row.label, row.text) for row in rows if isinstance(row, Record)]


def relabelled(examples: Iterable[Example], labels: Mapping[str, str]) -> list[Example]:
    return [(labels[label], text) for label, text in examples if label in labels]
