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
from classifier.engine.scoring.rules import TEXT_RULES, Outcome, decide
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


class Standing(Frozen, frozen=True):
    """How one of the recipes that `auto` tried did on held-out rows."""

    name: str
    accuracy: Probability
    log_loss: float


class Evidence(NamedTuple):
    sums: Floats  # (texts, K): the features' scores, added up
    known: Integers  # how many features were scored
    scrambled: Flags


class Judgement(NamedTuple):
    scores: Floats  # (texts, K): prior + baseline + features, in bits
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
    bits_a_word: dict[str, float] = field(default_factory=dict)
    leaderboard: tuple[Standing, ...] = ()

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
        return self.verdicts(self.assess(texts, prior=prior, rule=rule))

    def assess(
        self, texts: Sequence[str], *, prior: Prior | None = None, rule: Rule | None = None
    ) -> Judgement:
        rule = rule or self.recipe.rule
        judgement = self.judge(self.evidence(texts), prior=prior, rule=rule)
        if rule.name in TEXT_RULES:
            target = text_rules.target_of(self, rule)
            others = np.delete(np.arange(len(self.labels)), target)
            best_other = others[judgement.scores[:, others].argmax(axis=1)]
            ruled = np.where(text_rules.is_in_target(self, texts, rule, prior), target, best_other)
            np.copyto(judgement.favoured, ruled, where=judgement.favoured >= 0)
        return judgement

    def evidence(self, texts: Sequence[str]) -> Evidence:
        parts = [self._batch_evidence(batch) for batch in prepared(texts, self.recipe.features)]
        if not parts:
            return Evidence(np.empty((0, len(self.labels))), np.empty(0, np.int64), np.empty(0, bool))
        return Evidence(*map(np.concatenate, zip(*parts, strict=True)))

    def _batch_evidence(self, batch: Batch) -> Evidence:
        scrambled = self.fluency.scrambled(batch) if self.fluency else np.zeros(batch.size, bool)
        return Evidence(*self.scorer.score(batch), scrambled)

    @cached_property
    def scorer(self) -> Scorer | LanguageScorer:
        if isinstance(self.weights, LanguageWeights):
            return LanguageScorer(self.weights, self.recipe.features)
        return Scorer(self.counts, self.weights, self.recipe.features, once=self.event_model.scores_once)

    def judge(self, evidence: Evidence, *, prior: Prior | None = None, rule: Rule | None = None) -> Judgement:
        trained_prior, chosen_prior = self.prior_bits(), self.prior_bits(prior)
        # Column order makes numpy's work across a few classes several times faster.
        likelihood = np.add(evidence.sums, self.weights.baseline, order="F")
        tempered = likelihood + trained_prior
        if self.calibration:
            tempered = self.calibration.apply(tempered, evidence.known)
        # A changed prior is knowledge from outside the text, so calibration does not soften it.
        tempered += chosen_prior - trained_prior
        blank = evidence.known == 0
        tempered[blank] = chosen_prior
        scores, probabilities = likelihood + chosen_prior, softmax2(tempered)
        favoured, outcomes = decide(rule or self.recipe.rule, scores, probabilities)
        outcomes[evidence.scrambled] = Outcome.SCRAMBLED
        outcomes[blank] = Outcome.NO_EVIDENCE
        favoured[blank] = -1
        return Judgement(scores, probabilities, favoured, outcomes)

    def verdicts(self, judgement: Judgement) -> list[Verdict]:
        labels = np.array([*self.labels, None], object)[judgement.favoured].tolist()
        decided = (judgement.outcomes == Outcome.DECIDED).tolist()
        rows = zip(*judgement.probabilities.T.tolist(), strict=True)
        probabilities = map(dict, map(zip, repeat(self.labels), rows))
        reasons = _REASONS[judgement.outcomes].tolist()
        return list(
            map(Verdict, labels, decided, probabilities, reasons, repeat(self.calibration is not None))
        )
