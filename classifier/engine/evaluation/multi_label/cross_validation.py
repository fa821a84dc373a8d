"""k-fold cross-validation of a multi-label recipe. Each fold's model is trained as a real one is."""

from collections import Counter
from collections.abc import Container, Sequence
from itertools import compress

import numpy as np

from classifier.common.label_sets import LabelSet
from classifier.engine.arrays import Integers
from classifier.engine.evaluation.multi_label.results import RowResult, explained, row_results
from classifier.engine.multi_label import training
from classifier.engine.progress import OnProgress, step, unwatched
from classifier.engine.scoring.recipe import Recipe


def rarest_labels(label_sets: Sequence[LabelSet]) -> list[str]:
    """Return each row's rarest label, or "" if it has none. Folds that share these fairly share the rest."""
    sizes = Counter(label for labels in label_sets for label in labels)
    return [min(labels, key=sizes.__getitem__, default="") for labels in label_sets]


def cross_validate(
    texts: Sequence[str],
    truth: Sequence[LabelSet],
    folds: Integers,
    recipe: Recipe,
    *,
    picked: Container[str] = (),
    is_explained: bool,
    max_classes: int,
    on_progress: OnProgress = unwatched,
) -> list[RowResult]:
    """Return each row's result under a model that was trained on the other folds."""
    results: dict[int, RowResult] = {}
    numbers = np.unique(folds).tolist()
    for place, fold in enumerate(numbers):
        model = training.train(
            compress(zip(truth, texts, strict=True), folds != fold),
            recipe,
            picked=picked,
            max_classes=max_classes,
            on_progress=step(on_progress, place, len(numbers)),
        )
        rows = np.flatnonzero(folds == fold).tolist()
        held_out = [texts[row] for row in rows]
        found = list(row_results(model, held_out, [truth[row] for row in rows]))
        results.update(zip(rows, explained(model, held_out, found) if is_explained else found, strict=True))
    return [results[row] for row in range(len(texts))]
