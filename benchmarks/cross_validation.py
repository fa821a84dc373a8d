"""What five-fold cross-validation of a counting model costs, in trainings."""

from collections.abc import Sequence

from benchmarks import data
from benchmarks.measuring import Targets, seconds
from classifier.engine.evaluation.cross_validation import cross_validate
from classifier.engine.evaluation.folds import FoldConfig, assign_folds
from classifier.engine.examples import Example
from classifier.engine.text.fingerprints import fingerprints
from classifier.engine.training.presets import FAST
from classifier.engine.training.trainers import train

SIZES = (5_000, 50_000, 300_000)
TRAININGS = 3


def split_and_validate(rows: Sequence[Example], *, explained: bool) -> None:
    labels, texts = [label for label, _ in rows], [text for _, text in rows]
    folds = assign_folds(labels, fingerprints(texts), [], FoldConfig(folds=5))
    cross_validate(rows, folds, {"fast": FAST}, explained=explained)


def _measure(targets: Targets, corpus: str, rows: Sequence[Example]) -> None:
    name = f"Five folds of {len(rows):,} {corpus} rows"
    once = seconds(lambda: train(rows, FAST), repeats=2)
    plain = seconds(lambda: split_and_validate(rows, explained=False), repeats=2)
    targets.at_most(f"{name}: trainings", plain / once, TRAININGS, f"{plain:.1f} s, {once:.1f} s")
    explained = seconds(lambda: split_and_validate(rows, explained=True))
    targets.note(f"{name}, with evidence for the errors: trainings", explained / once, f"{explained:.1f} s")


def main() -> None:
    targets = Targets()
    rows = data.wenyan_train()
    for size in (*SIZES, len(rows)):
        _measure(targets, "文言/白话", rows[:size])
    _measure(targets, "thucnews", data.task("thucnews", "train"))
    targets.exit()


if __name__ == "__main__":
    main()
