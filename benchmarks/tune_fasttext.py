"""Chooses fastText's settings on held-out training rows, and writes them to fasttext_settings.json.

Name the data sets to tune (`default` is 文言/白话, and the rest are tasks), or none to tune them all.
No test row is read.
"""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from statistics import mean

import numpy as np

from benchmarks import data, peers
from benchmarks.measuring import percent
from benchmarks.peers import Settings
from classifier.engine.examples import Example
from classifier.engine.training.sampling import shuffled
from scripts.training_data import default_examples, files_in

# The values to try for each setting. The search starts from the first of each.
Grid = Mapping[str, Sequence[float]]
SENTENCE_GRID: Grid = {
    "wordNgrams": (3, 2, 4),
    "lr": (0.1, 0.5),
    "epoch": (5, 2, 10),
    "dim": (16,),
}
TASK_GRID: Grid = {
    "wordNgrams": (2, 1, 3),
    "maxn": (0, 3, 5),  # the longest piece of a word that is a feature
    "lr": (0.5, 0.1, 1.0),
    "epoch": (25, 5, 50),
    "dim": (32, 100),
}
_ONE_HELD_OUT_IN = 5


def first_settings(grid: Grid) -> Settings:
    return {name: values[0] for name, values in grid.items()}


def search(grid: Grid, score_of: Callable[[Settings], float]) -> Settings:
    """Return the best settings found by varying each in turn, while the others keep their best values."""

    def printed_score(settings: Settings) -> float:
        score = round(score_of(settings), 2)  # A smaller gain is not worth a change.
        print(f"{score:.2f} {settings}", flush=True)
        return score

    best = first_settings(grid)
    best_score = printed_score(best)
    for name, values in grid.items():
        for value in values[1:]:
            settings = best | {name: value}
            score = printed_score(settings)
            if score > best_score:
                best, best_score = settings, score
    return best


def _split_by_source() -> tuple[list[Example], list[Example]]:
    """Return the default model's rows to learn from, and those of every fifth source of each file."""
    kept, held_out = [], []
    for rows in files_in(data.ALL_TRAIN):
        sources = sorted({row.source for row in rows})
        held_out_sources = set(sources[1::_ONE_HELD_OUT_IN])  # A file's only source is never held out.
        kept.append([(row.label, row.text) for row in rows if row.source not in held_out_sources])
        held_out.append([(row.label, row.text) for row in rows if row.source in held_out_sources])
    return shuffled(default_examples(kept)), default_examples(held_out)


def _tune_for_sentences() -> Settings:
    """Return the settings with the best mean recall of 文言 and 白话 on held-out sources."""
    kept, held_out = _split_by_source()
    labels = sorted({label for label, _ in held_out})
    lines_by_label = {label: peers.spaced(data.texts_of(held_out, label)) for label in labels}

    def mean_recall(settings: Settings) -> float:
        model = peers.train_fasttext(kept, settings)
        return mean(
            percent(np.array(peers.best_labels(model, lines)) == label)
            for label, lines in lines_by_label.items()
        )

    return search(SENTENCE_GRID, mean_recall)


def _tune_for_task(task: str) -> Settings:
    """Return the settings with the best accuracy on a random fifth of the training rows."""
    labels, texts = zip(*data.task(task, "train"), strict=True)
    lines = peers.tokenised(texts)
    held_out = len(lines) // _ONE_HELD_OUT_IN

    def accuracy(settings: Settings) -> float:
        model = peers.fit_fasttext(labels[held_out:], lines[held_out:], **settings)
        return percent(np.array(peers.best_labels(model, lines[:held_out])) == labels[:held_out])

    return search(TASK_GRID, accuracy)


def main() -> None:
    for name in sys.argv[1:] or ("default", *data.TASKS):
        print(name, flush=True)
        best = _tune_for_sentences() if name == "default" else _tune_for_task(name)
        chosen = json.loads(peers.SETTINGS_FILE.read_bytes()) | {name: best}
        peers.SETTINGS_FILE.write_text(json.dumps(chosen, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
