"""A model that gives a text any number of labels: one yes-or-no model for each, over shared features."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

import numpy as np
from msgspec import Struct, structs
from scipy import sparse

from classifier.common.errors import NeedsSingleLabelModelError
from classifier.engine.arrays import Flags, Floats, Integers
from classifier.engine.frozen import Frozen, Probability
from classifier.engine.scoring.calibration import Calibration
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.model import MAX_FINGERPRINTS, REASONS, Model, by_label
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.rules import Outcome
from classifier.engine.scoring.vocabulary import Vocabulary
from classifier.engine.scoring.weights import LearnedWeights, per_class
from classifier.engine.text.features import prepared

# The probability from which `always_labels` gives a text its likeliest label. Below it, the text is unlike
# any that the model learned from.
LIKELIEST_LABEL_NEEDS = 0.05


class MultiLabelVerdict(Struct, omit_defaults=True, gc=False):
    labels: list[str]  # the likeliest first
    label: str | None  # the first of them
    decided: bool
    probabilities: dict[str, float]  # each label's own, so they need not add up to 1
    reason: str | None = None  # why it is undecided
    calibrated: bool = True
    error: str | None = None


class MultiLabelHeldOut(Frozen, frozen=True):
    """How the recipe did on training rows that it had not seen."""

    rows: int
    micro_f1: Probability


class MultiLabelPredictions(NamedTuple):
    scores: Floats  # (texts, K): the log odds of each label before calibration, in bits
    probabilities: Floats
    chosen: Flags  # (texts, K): the labels that each text gets
    has_evidence: Flags  # (texts,)

    def part(self, rows: slice | Integers) -> "MultiLabelPredictions":
        return MultiLabelPredictions(
            self.scores[rows], self.probabilities[rows], self.chosen[rows], self.has_evidence[rows]
        )


class RawScores(NamedTuple):
    scores: Floats  # (texts, K): intercept + features, in bits
    known: Integers  # how many of each text's features the model knows


def absence_of(label: str) -> str:
    """Return the name of the second class of a label's binary model."""
    return f"¬{label}"


def prior_log_odds(label_rows: Integers, rows: int, smoothing: float) -> Floats:
    """Return, in bits, the odds of each label before a text is read."""
    return np.log2((label_rows + smoothing) / (rows - label_rows + smoothing))


@dataclass(frozen=True)
class MultiLabelModel:
    """K labels and V features. A label's score is its intercept plus the weights of a text's features."""

    recipe: Recipe
    labels: tuple[str, ...]
    rows: int  # the labelled training rows, with those that have none of the labels
    label_rows: Integers = field(repr=False)  # (K,): how many of those have each label
    vocabulary: Vocabulary = field(repr=False)
    feature_rows: Integers = field(repr=False)  # (V,): how many have each feature
    counts: sparse.csr_array = field(repr=False)  # (V, K): how many have both the feature and the label
    weights: sparse.csr_array = field(repr=False)  # (V, K), in bits, each of which a float16 can hold
    intercepts: Floats = field(repr=False)  # (K,), in bits
    # Every training row had a label, so a text gets its likeliest one even if that does not pass 50%.
    always_labels: bool = False
    calibrations: tuple[Calibration, ...] = field(default=(), repr=False)  # for every label, or for none
    held_out: MultiLabelHeldOut | None = None
    # The sorted fingerprints of its labelled training texts, or None where they are not known.
    fingerprints: Integers | None = field(default=None, repr=False)

    @property
    def is_calibrated(self) -> bool:
        return bool(self.calibrations)

    def with_fingerprints(self, fingerprints: Integers) -> "MultiLabelModel":
        """Return the model carrying its training texts' fingerprints, unless there are too many."""
        if max(self.rows, len(fingerprints)) > MAX_FINGERPRINTS:
            return self
        return replace(self, fingerprints=fingerprints)

    def classify(self, texts: Sequence[str]) -> list[MultiLabelVerdict]:
        return self.verdicts(self.predict(texts))

    def predict(self, texts: Sequence[str]) -> MultiLabelPredictions:
        """Return arrays of scores, probabilities and labels. `classify` makes a verdict of each row."""
        return self.decide(self.raw_scores(texts))

    def raw_scores(self, texts: Sequence[str]) -> RawScores:
        features = self.recipe.features
        scores = np.tile(self.intercepts, (len(texts), 1))
        known = np.zeros(len(texts), np.int64)
        start = 0
        for batch in prepared(texts, features):
            rows = slice(start, start + batch.size)
            values = self.vocabulary.matrix(batch, features, once=True)
            scores[rows] += (values @ self.weights).toarray()
            known[rows] = np.diff(values.indptr)
            start = rows.stop
        return RawScores(scores, known)

    def decide(self, raw: RawScores) -> MultiLabelPredictions:
        """Calibrate the scores, and give each text the labels that are more likely than not."""
        has_evidence = raw.known > 0
        log_odds = raw.scores / self._divisors(raw.known)
        log_odds[~has_evidence] = self._prior()
        with np.errstate(over="ignore"):
            probabilities = 1 / (1 + np.exp2(-log_odds))
        chosen = log_odds > 0
        if self.always_labels:
            likeliest = np.arange(len(chosen)), log_odds.argmax(axis=1)
            chosen[likeliest] = probabilities[likeliest] >= LIKELIEST_LABEL_NEEDS
        chosen[~has_evidence] = False
        return MultiLabelPredictions(raw.scores, probabilities, chosen, has_evidence)

    def _divisors(self, known: Integers) -> Floats | float:
        """Return what `Calibration.apply` divides by, for every text and label at once."""
        if not self.calibrations:
            return 1.0
        temperatures = np.array([calibration.temperature for calibration in self.calibrations])
        growths = np.array([calibration.growth for calibration in self.calibrations])
        # Texts have few different lengths, and powers are slow.
        lengths, places = np.unique(np.maximum(known, 1), return_inverse=True)
        return (temperatures * lengths[:, None] ** growths)[places]

    def _prior(self) -> Floats:
        return prior_log_odds(self.label_rows, self.rows, self.recipe.smoothing)

    def label_lists(self, predictions: MultiLabelPredictions) -> list[list[str]]:
        """Return each text's labels, the likeliest first."""
        rows, columns = np.nonzero(predictions.chosen)
        order = np.lexsort((-predictions.probabilities[rows, columns], rows))
        label_lists: list[list[str]] = [[] for _ in predictions.has_evidence]
        for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
            label_lists[row].append(self.labels[column])
        return label_lists

    def verdicts(
        self, predictions: MultiLabelPredictions, *, top: int | None = None
    ) -> list[MultiLabelVerdict]:
        """Return a verdict for each row. With `top`, it has only that many probabilities, highest first."""
        label_lists = self.label_lists(predictions)
        probabilities = by_label(predictions.probabilities, self.labels, top)
        return [
            MultiLabelVerdict(
                labels=labels,
                label=labels[0] if labels else None,
                decided=has_evidence,
                probabilities=its_probabilities,
                reason=None if has_evidence else REASONS[Outcome.NO_EVIDENCE],
                calibrated=self.is_calibrated,
            )
            for labels, has_evidence, its_probabilities in zip(
                label_lists, predictions.has_evidence.tolist(), probabilities, strict=True
            )
        ]

    def binary(self, label: str) -> Model:
        """Return one label's part as a model of two classes, which explains it and lists its keywords.

        Its first class is the label, which gets the same probability as here. Its second is `absence_of` it.
        """
        column = self.labels.index(label)
        with_label = self.counts[:, [column]].toarray().ravel()
        table = sparse.csr_array(np.column_stack([with_label, self.feature_rows - with_label]))
        documents = np.array([self.label_rows[column], self.rows - self.label_rows[column]])
        counts = Counts((label, absence_of(label)), documents, self.vocabulary, table)
        # A model adds its prior to its bias, and the intercept is their sum.
        bias = per_class((self.intercepts - self._prior())[[column]])
        weights = LearnedWeights(self.weights[:, [column]].toarray().astype(np.float16), bias)
        calibration = self.calibrations[column] if self.calibrations else None
        shares = (documents + self.recipe.smoothing) / (self.rows + 2 * self.recipe.smoothing)
        recipe = structs.replace(self.recipe, prior=dict(zip(counts.labels, shares.tolist(), strict=True)))
        return Model(recipe, counts, weights, calibration)


AnyModel = Model | MultiLabelModel
ModelKind = TypeVar("ModelKind", Model, MultiLabelModel)


def as_single_label(model: AnyModel, name: str) -> Model:
    """Return the model, or refuse it by this name if it is a multi-label one."""
    if isinstance(model, MultiLabelModel):
        raise NeedsSingleLabelModelError(name)
    return model
