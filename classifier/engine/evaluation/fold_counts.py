"""Fast cross-validation for models that only count.

Counts can be added, so the corpus is counted once in parts, and a fold's model is the sum of the other
folds' parts. A part is one class's rows in one fold, either inside or outside the calibration sample.
"""

from collections.abc import Container, Sequence

import numpy as np
from scipy import sparse

from classifier.engine.arrays import Flags, Integers, run_starts
from classifier.engine.scoring.counts import Counts, CountsSubset, frequent
from classifier.engine.scoring.event_models.registry import event_model_of
from classifier.engine.scoring.model import Model, counted_weights
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.training.fitting import counter_for, fit, held_out_scores, require_features
from classifier.engine.training.held_out import calibrate
from classifier.engine.training.sampling import FOLDS, text_hash

_CALIBRATION_ROWS = 5_000


class FoldCounts:
    def __init__(
        self,
        texts: Sequence[str],
        truth: Integers,
        labels: Sequence[str],
        folds: Integers,
        recipe: Recipe,
        picked: Container[str] = (),
    ) -> None:
        self._texts = texts
        self._labels = labels
        hashes = np.fromiter(map(text_hash, texts), np.int64, len(texts))
        in_sample = hashes < 2**32 * min(1 / FOLDS, _CALIBRATION_ROWS / len(texts))
        if picked:
            in_sample &= np.array([text not in picked for text in texts])
        shape = int(folds.max()) + 1, 2, len(labels)
        # A part's number encodes its fold, whether it is in the sample, and its class.
        parts = np.ravel_multi_index((folds, in_sample, truth), shape)
        counter = counter_for(recipe)
        order = np.argsort(parts, kind="stable")
        for rows in np.split(order, run_starts(parts[order])[1:]):
            # Padded, so that the table's columns are in the order of the numbers.
            counter.add_texts(f"{parts[rows[0]]:012}", [texts[row] for row in rows.tolist()])
        self._parts = counter.counts()
        self._by_part = self._parts.table.tocsc()
        numbers, self._part_of_row = np.unique(parts, return_inverse=True)
        self._fold_of, self._is_sample, self._class_of = np.unravel_index(numbers, shape)

    def labels_without(self, fold: int) -> set[str]:
        return {self._labels[column] for column in self._class_of[self._fold_of != fold]}

    def model_without(self, fold: int, recipe: Recipe) -> Model:
        """Return the other folds' model, which is valid only for this fold's rows.

        The recipe's features must be those that were counted.
        """
        others = self._fold_of != fold
        model = self._fit(others, ~others, recipe)
        if not model.counts.size:
            require_features(model.counts, recipe.features)
        # A class that lies wholly inside the sample stays in training, or it could never be predicted.
        is_learnable = np.isin(self._class_of, self._class_of[others & (self._is_sample == 0)])
        held = others & (self._is_sample == 1) & is_learnable
        rows = [
            (self._labels[self._class_of[self._part_of_row[row]]], self._texts[row])
            for row in np.flatnonzero(held[self._part_of_row]).tolist()
        ]
        held_out = [held_out_scores(self._fit(others & ~held, held, recipe), rows)] if rows else []
        return calibrate(model, held_out, spare_thresholds=False)

    def _fit(self, train: Flags, test: Flags, recipe: Recipe) -> Model:
        """Return a model of the `train` parts. Where it can, it keeps only the `test` parts' features."""
        parts = self._parts
        present, columns = np.unique(self._class_of[train], return_inverse=True)
        ones = np.ones(len(columns), np.int32)
        # Of shape (parts, classes). Multiplying by it adds up each class's training parts.
        adding = sparse.csr_array(
            (ones, (np.flatnonzero(train).astype(np.int32), columns.astype(np.int32))),
            (len(train), len(present)),
        )
        labels = tuple(self._labels[column] for column in present)
        documents = parts.documents @ adding
        if _needs_every_feature(recipe):
            return fit(Counts(labels, documents, parts.vocabulary, parts.table @ adding), [], recipe)
        kept = frequent(
            parts.vocabulary, parts.feature_totals - self._totals(~train), recipe.features.min_count
        )
        needed = kept & (self._totals(test) > 0)
        counts = CountsSubset(
            labels,
            documents,
            parts.vocabulary.select(needed),
            parts.table[needed] @ adding,
            whole_size=int(np.count_nonzero(kept)),
            whole_totals=(kept @ self._by_part).astype(np.int64) @ adding,
        )
        return Model(recipe, counts, counted_weights(counts, recipe))

    def _totals(self, chosen: Flags) -> Integers:
        """Return each feature's count in these parts."""
        return self._by_part[:, chosen] @ np.ones(np.count_nonzero(chosen), np.int32)


def _needs_every_feature(recipe: Recipe) -> bool:
    """Say whether the fold's verdicts depend on features that its own rows lack."""
    return bool(
        event_model_of(recipe).needs_every_feature
        or recipe.features.strongest
        or recipe.features.seed_words
        or recipe.flag_scrambled
        or recipe.fragments
        or recipe.rule.name == "vote"
    )
