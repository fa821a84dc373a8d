"""Models made as a user makes them: written to a file by the `train` command, and opened by the library."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

import classifier
from benchmarks.measuring import percent, run_python
from classifier.engine.examples import Example
from classifier.engine.text.positions import TITLE_END
from classifier.library.classifiers import Classifier


def single_label(name: str | Path) -> Classifier:
    """Return the built-in model of this name, or the model in this file, which must be single-label."""
    model = classifier.load(name)
    assert isinstance(model, Classifier)
    return model


def trained(rows: Sequence[Example], *flags: str) -> Classifier:
    """Return the model that `train` saves with these flags. A row with an empty label is unlabelled."""
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "rows.jsonl"), Path(folder, "model.wenbai")
        source.write_bytes(msgspec.json.Encoder().encode_lines(map(_as_record, rows)))
        run_python(["manage.py", "train", source, "--out", out, *flags])
        return single_label(out)


def right_rows(model: Classifier, texts: Sequence[str], labels: Sequence[str]) -> np.ndarray:
    """Return which texts favour their label. One with no evidence counts as wrong."""
    return model.predict(texts).labels == labels


def accuracy(model: Classifier, texts: Sequence[str], labels: Sequence[str]) -> float:
    return percent(right_rows(model, texts, labels))


def accuracy_on(model: Classifier, rows: Sequence[Example]) -> float:
    return accuracy(model, [text for _, text in rows], [label for label, _ in rows])


def _as_record(row: Example) -> dict[str, str]:
    label, whole_text = row
    title, _, text = whole_text.rpartition(TITLE_END)
    return {"label": label, "title": title, "text": text}
