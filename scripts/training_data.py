"""The rows that the built-in models learn from. See docs/model-card.md."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress, pairwise
from pathlib import Path

from classifier.engine.examples import Example
from classifier.engine.training.presets import FAST
from classifier.engine.training.sampling import shuffled
from classifier.engine.training.trainers import train
from classifier.formats import Record, path_sources, read
from classifier.workflows import built_in

# Each maps the corpora's labels to a model's. The default leaves 近代白话 out, since it lies between its two.
DEFAULT_LABELS = {"文言": "文言", "白话": "白话", "现代白话": "白话", "粤语": "白话"}
REGISTER_LABELS = {
    "文言": "文言",
    "近代白话": "近代白话",
    "白话": "现代白话",
    "现代白话": "现代白话",
    "粤语": "粤语",
}
_MOST_IN_A_FILE = 250_000
# All its sentences are labelled modern, but many quote or parody the classics.
_QUOTING_SOURCE = "MozTW"


def examples_in(folders: Iterable[str | Path]) -> list[Example]:
    return [(row.label, row.text) for rows in files_in(folders) for row in rows]


def default_examples(files: Iterable[list[Example]]) -> list[Example]:
    return relabelled(chain.from_iterable(files), DEFAULT_LABELS)


def register_examples(files: Iterable[list[Example]]) -> list[Example]:
    """Return the rows of the `registers` model.

    Each file is capped, or the translations of histories would drown every other genre.
    """
    capped = (shuffled(rows)[:_MOST_IN_A_FILE] for rows in files)
    return relabelled(chain.from_iterable(capped), REGISTER_LABELS)


def files_in(folders: Iterable[str | Path]) -> list[list[Record]]:
    paths = (path for folder in folders for path in sorted(Path(folder).iterdir()))
    return [[row for row in read(path_sources([path])) if isinstance(row, Record)] for path in paths]


def training_files(folders: Iterable[str | Path]) -> list[list[Example]]:
    """Return each file's rows, less the quoting source's that a model of the other sources takes for 文言."""
    files = files_in(folders)
    records = list(chain.from_iterable(files))
    others = ((row.label, row.text) for row in records if row.source != _QUOTING_SOURCE)
    judge = train(relabelled(others, DEFAULT_LABELS), FAST)
    suspects = [(row.label, row.text) for row in records if row.source == _QUOTING_SOURCE]
    verdicts = judge.classify([text for _, text in suspects])
    quotations = {row for row, verdict in zip(suspects, verdicts, strict=True) if verdict.label == "文言"}
    return [
        [(row.label, row.text) for row in rows if (row.label, row.text) not in quotations] for rows in files
    ]


def relabelled(examples: Iterable[Example], labels: Mapping[str, str]) -> list[Example]:
    return [(labels[label], text) for label, text in examples if label in labels]


def translated_pairs(rows: Iterable[Record]) -> list[tuple[Record, Record]]:
    """Return each 文言 sentence that its translation follows, with that translation."""
    return [
        (first, second)
        for first, second in pairwise(rows)
        if (first.label, second.label) == ("文言", "白话") and first.source == second.source
    ]


def without_vernacular(rows: Sequence[Record]) -> list[Record]:
    """Leave out the rows that the default model takes for 白话, since 文言 books quote speech."""
    probabilities = built_in.load(built_in.DEFAULT).predict([row.text for row in rows]).probabilities
    return list(compress(rows, probabilities[:, 1] < 0.5))
