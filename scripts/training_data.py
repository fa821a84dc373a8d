"""The rows that the built-in models learn from. See docs/model-card.md."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from classifier.engine.examples import Example
from classifier.engine.training.sampling import shuffled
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


def examples_in(folders: Iterable[str | Path], *, most_in_a_file: int | None = None) -> list[Example]:
    examples = []
    for path in (path for folder in folders for path in sorted(Path(folder).iterdir())):
        rows = [(row.label, row.text) for row in read(path_sources([path])) if isinstance(row, Record)]
        examples += shuffled(rows)[:most_in_a_file]
    return examples


def default_examples(folders: Iterable[str | Path]) -> list[Example]:
    return relabelled(examples_in(folders), DEFAULT_LABELS)


def register_examples(folders: Iterable[str | Path]) -> list[Example]:
    """The translations of histories would otherwise drown every other genre."""
    return relabelled(examples_in(folders, most_in_a_file=250_000), REGISTER_LABELS)


def relabelled(examples: Iterable[Example], labels: Mapping[str, str]) -> list[Example]:
    return [(labels[label], text) for label, text in examples if label in labels]
