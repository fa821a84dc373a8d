"""A model's or a recipe's performance on labelled rows, for reports, the Test report page and `evaluate`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from classifier.engine.arrays import Flags, Integers
from classifier.engine.evaluation.cross_validation import TrainingAids, cross_validate
from classifier.engine.evaluation.row_results import RowResults
from classifier.engine.examples import Example, truth_of
from classifier.engine.progress import OnProgress, unwatched
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.text.fingerprints import fingerprints
from classifier.engine.text.normalise import class_named

# As the class that a label is mapped to: its rows are not tested.
LEAVE_OUT = ""


class LabelledRow(NamedTuple):
    label: str
    text: str
    source: str = ""
    corpus_id: int = 0
    row_id: int = 0
    cells: str | None = None  # its kept columns, as they are stored
    was_picked: bool = False


class TestSet:
    """The rows to test on, as one list for each field.

    `mapping` takes a label to the class that it counts as, or to LEAVE_OUT.
    """

    def __init__(self, rows: Iterable[LabelledRow], mapping: Mapping[str, str]) -> None:
        self.labels: list[str] = []
        self.texts: list[str] = []
        self.sources: list[str] = []
        self.places: list[tuple[int, int]] = []  # corpus and row
        self.cells: list[str | None] = []
        self.picked: list[bool] = []
        self.left_out = 0
        shared: dict[str, str] = {}  # One copy of each label and source.
        for label, text, source, corpus_id, row_id, cells, was_picked in rows:
            if mapping.get(label) == LEAVE_OUT:
                self.left_out += 1
                continue
            self.labels.append(mapping.get(label) or shared.setdefault(label, label))
            self.texts.append(text)
            self.sources.append(shared.setdefault(source, source))
            self.places.append((corpus_id, row_id))
            self.cells.append(cells)
            self.picked.append(bool(was_picked))

    @property
    def drawn(self) -> Flags:
        """Say which rows were not picked for labelling. Only those may measure a model."""
        return ~np.array(self.picked, bool)

    def without_picked(self) -> "TestSet":
        if not any(self.picked):
            return self
        drawn = self.drawn
        part = TestSet([], {})
        part.labels = list(compress(self.labels, drawn))
        part.texts = list(compress(self.texts, drawn))
        part.sources = list(compress(self.sources, drawn))
        part.places = list(compress(self.places, drawn))
        part.cells = list(compress(self.cells, drawn))
        part.picked = list(compress(self.picked, drawn))
        part.left_out = self.left_out
        return part

    @cached_property
    def fingerprints(self) -> Integers:
        return fingerprints(self.texts)


@dataclass(frozen=True)
class Performance:
    results: RowResults
    leaked: Flags | None  # the rows that the model was trained on, if those are known
    unknown_labels: list[str]

    @property
    def leaks(self) -> int | None:
        return None if self.leaked is None else int(self.leaked.sum())

    @property
    def unseen(self) -> Flags:
        return np.ones(len(self.results.truth), bool) if self.leaked is None else ~self.leaked


def foreign_labels(sizes: Mapping[str, int], classes: Sequence[str]) -> dict[str, int]:
    """Return the labels that name none of the classes, and so need mapping, with their sizes."""
    return {label: rows for label, rows in sizes.items() if not class_named(label, classes)}


def evaluate_model(
    model: Model,
    rows: TestSet,
    *,
    class_names: Sequence[str] = (),
    trained_on: Integers | None = None,
    beside: Performance | None = None,
    explained: bool = False,
    on_progress: OnProgress = unwatched,
) -> Performance:
    """Test the model on the rows. A label that it does not know stays in, as a class that it always misses.

    `class_names` are what the rows call the model's classes, if those were renamed or merged since.
    `trained_on` are the fingerprints of its training texts. To compare two models, give the first one's
    performance as `beside`: this one's classes then take the same names and numbers.
    """
    class_names = class_names or model.labels
    if beside:
        known = list(beside.results.labels)
        truth = beside.results.truth
    else:
        names = {label: class_named(label, class_names) or label for label in sorted(set(rows.labels))}
        known = list(dict.fromkeys([*class_names, *names.values()]))
        truth = truth_of([(names[label], "") for label in rows.labels], known)
    # A rival may have 白話 for the report's 白话.
    class_names = [class_named(name, known) or name for name in class_names]
    results = RowResults(list(dict.fromkeys([*known, *class_names])), truth)
    done = 0

    def count_rows(count: int) -> None:
        nonlocal done
        done += count
        on_progress(done / len(truth))

    every_row = np.arange(len(truth))
    results.fill(
        model, rows.texts, every_row, class_names=class_names, explained=explained, on_rows=count_rows
    )
    unknown = [known[column] for column in np.unique(truth) if known[column] not in class_names]
    leaked = None if trained_on is None else np.isin(rows.fingerprints, trained_on)
    return Performance(results, leaked, unknown)


def evaluate_recipes(
    recipes: Mapping[str, Recipe],
    rows: TestSet,
    folds: Integers,
    *,
    unlabelled: Sequence[Example] = (),
    explained: bool,
    on_progress: OnProgress,
) -> Performance:
    """Cross-validate the recipes. Picked rows teach the other folds' models, and get no result."""
    examples = list(zip(rows.labels, rows.texts, strict=True))
    aids = TrainingAids(set(compress(rows.texts, rows.picked)), unlabelled)
    results = cross_validate(
        examples, folds, recipes, aids=aids, explained=explained, on_progress=on_progress
    )
    if aids.picked:
        results = results.only(rows.drawn)
    return Performance(results, np.zeros(len(results.truth), bool), [])
