"""A trained model, and the path from texts to verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from classifier.engine.arrays import Flags, Floats, Integers, softmax2
from classifier.engine.frozen import Frozen, Probability
from classifier.engine.scoring import text_rules
from classifier.engine.scoring.calibration import Calibration
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.event_models import EVENT_MODELS, EventModel
from classifier.engine.scoring.fluency import Fluency
from classifier.engine.scoring.language_model import LanguageWeights
from classifier.engine.scoring.language_scorer import LanguageScorer
from classifier.engine.scoring.priors import prior_bits
from classifier.engine.scoring.recipe import Prior, Recipe, Rule
from classifier.engine.scoring.rules import TEXT_RULES, Outcome, apply_rule
from classifier.engine.scoring.scorer import Scorer
from classifier.engine.scoring.weights import BernoulliWeights, ComplementWeights, CountedWeights, Weights
from classifier.engine.text.batch import Batch
from classifier.engine.text.features import prepared

_REASONS = np.array([outcome.name.lower() if outcome else None for outcome in Outcome], object)


class Verdict(Struct, omit_defaults=True, gc=False):
    label: str | None  # None where there is no evidence
    decided: bool
    probabilities: dict[str, float]
    reason: str | None = None  # why it is undecided
    calibrated: bool = True
    error: str | None = None


class HeldOut(Frozen, frozen=True):
    """How the recipe did on training rows that it had not seen."""

    rows: int
    accuracy: Probability


class CandidateScore(Frozen, frozen=True):
    """How one of the recipes that `auto` tried did on held-out rows."""

    name: str
    accuracy: Probability
    log_loss: float


class FeatureSums(NamedTuple):
    sums: Floats  # (texts, K): the features' scores, added up
    known: Integers  # how many features were scored
    scrambled: Flags


class Predictions(NamedTuple):
    scores: Floats  # (texts, K): prior + bias + features, in bits
    probabilities: Floats
    favoured: Integers  # a class, or −1 where there is no evidence
    outcomes: Integers


def counted_weights(counts: Counts, recipe: Recipe) -> Weights:
    """For every method whose weights follow from the counts."""
    kinds = {"odds": BernoulliWeights, "complement": ComplementWeights, "language": LanguageWeights}
    return kinds.get(EVENT_MODELS[recipe.event_model].score, CountedWeights)(counts, recipe)


@dataclass(frozen=True)
class Model:
    recipe: Recipe
    counts: Counts = field(repr=False)
    weights: Weights = field(repr=False)
    calibration: Calibration | None = None
    fluency: Fluency | None = field(default=None, repr=False)
    held_out: HeldOut | None = None
    # The top-k rule's fitted threshold for each target class, divided by k.
    bits_per_word: dict[str, float] = field(default_factory=dict)
    leaderboard: tuple[CandidateScore, ...] = ()

    @property
    def labels(self) -> tuple[str, ...]:
        return self.counts.labels

    @property
    def event_model(self) -> EventModel:
        return EVENT_MODELS[self.recipe.event_model]

    def prior_bits(self, prior: Prior | None = None) -> Floats:
        return prior_bits(self.recipe.prior if prior is None else prior, self.counts, self.recipe.smoothing)

    def check_labels(self) -> None:
        """Raises if the recipe's typed prior or target class does not fit the classes."""
        self.prior_bits()
        text_rules.target_of(self, self.recipe.rule)

    def classify(
        self, texts: Sequence[str], *, prior: Prior | None = None, rule: Rule | None = None
    ) -> list[Verdict]:
        """One verdict a text. The prior and the rule default to the recipe's."""
        return self.verdicts(self.predict(texts, prior=prior, rule=rule))

    def predict(
        self, texts: Sequence[str], *, prior: Prior | None = None, rule: Rule | None = None
    ) -> Predictions:
        rule = rule or self.recipe.rule
        predictions = self.decide(self.feature_sums(texts), prior=prior, rule=rule)
        if rule.name in TEXT_RULES:
            target = text_rules.target_of(self, rule)
            others = np.delete(np.arange(len(self.labels)), target)
            best_other = others[predictions.scores[:, others].argmax(axis=1)]
            ruled = np.where(text_rules.is_in_target(self, texts, rule, prior), target, best_other)
            np.copyto(predictions.favoured, ruled, where=predictions.favoured >= 0)
        return predictions

    def feature_sums(self, texts: Sequence[str]) -> FeatureSums:
        parts = [self._batch_sums(batch) for batch in prepared(texts, self.recipe.features)]
        if not parts:
            return FeatureSums(np.empty((0, len(self.labels))), np.empty(0, np.int64), np.empty(0, bool))
        return FeatureSums(*map(np.concatenate, zip(*parts, strict=True)))

    def _batch_sums(self, batch: Batch) -> FeatureSums:
        scrambled = self.fluency.scrambled(batch) if self.fluency else np.zeros(batch.size, bool)
        return FeatureSums(*self.scorer.score(batch), scrambled)

    @cached_property
    def scorer(self) -> Scorer | LanguageScorer:
        if isinstance(self.weights, LanguageWeights):
            return LanguageScorer(self.weights, self.recipe.features)
        return Scorer(self.counts, self.weights, self.recipe.features, once=self.event_model.scores_once)

    def decide(
        self, feature_sums: FeatureSums, *, prior: Prior | None = None, rule: Rule | None = None
    ) -> Predictions:
        trained_prior, chosen_prior = self.prior_bits(), self.prior_bits(prior)
        # Column order makes numpy's work across a few classes several times faster.
        likelihood = np.add(feature_sums.sums, self.weights.bias, order="F")
        tempered = likelihood + trained_prior
        if self.calibration:
            tempered = self.calibration.apply(tempered, feature_sums.known)
        # A changed prior is knowledge from outside the text, so calibration does not soften it.
        tempered += chosen_prior - trained_prior
        blank = feature_sums.known == 0
        tempered[blank] = chosen_prior
        scores, probabilities = likelihood + chosen_prior, softmax2(tempered)
        favoured, outcomes = apply_rule(rule or self.recipe.rule, scores, probabilities)
        outcomes[feature_sums.scrambled] = Outcome.SCRAMBLED
        outcomes[blank] = Outcome.NO_EVIDENCE
        favoured[blank] = -1
        return Predictions(scores, probabilities, favoured, outcomes)

    def verdicts(self, predictions: Predictions) -> list[Verdict]:
        labels = np.array([*self.labels, None], object)[predictions.favoured].tolist()
        decided = (predictions.outcomes == Outcome.DECIDED).tolist()
        rows = zip(*predictions.probabilities.T.tolist(), strict=True)
        probabilities = map(dict, map(zip, repeat(self.labels), rows))
        reasons = _REASONS[predictions.outcomes].tolist()
        return list(
            map(Verdict, labels, decided, probabilities, reasons, repeat(self.calibration is not None))
        )
