"""A trained model, and the path from texts to verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from classifier.engine.arrays import Flags, Floats, Integers, softmax2
from classifier.engine.calibration import Calibration
from classifier.engine.counts import Counts
from classifier.engine.event_models import EVENT_MODELS, EventModel
from classifier.engine.fluency import Fluency
from classifier.engine.normalise import Batch, batches
from classifier.engine.priors import prior_bits
from classifier.engine.recipe import Frozen, Prior, Probability, Recipe, Rule
from classifier.engine.rules import Outcome, decide
from classifier.engine.weights import Weights

_REASONS = [None if outcome is Outcome.DECIDED else outcome.name.lower() for outcome in Outcome]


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


class Evidence(NamedTuple):
    sums: Floats  # (texts, K): the features' scores, added up
    known: Integers  # how many features were scored
    scrambled: Flags


class Judgement(NamedTuple):
    scores: Floats  # (texts, K): prior + baseline + features, in bits
    probabilities: Floats
    favoured: Integers  # a class, or −1 where there is no evidence
    outcomes: Integers


@dataclass(frozen=True)
class Model:
    recipe: Recipe
    counts: Counts = field(repr=False)
    weights: Weights = field(repr=False)
    calibration: Calibration | None = None
    fluency: Fluency | None = field(default=None, repr=False)
    held_out: HeldOut | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return self.counts.labels

    @property
    def event_model(self) -> EventModel:
        return EVENT_MODELS[self.recipe.event_model]

    def prior_bits(self, prior: Prior | None = None) -> Floats:
        return prior_bits(self.recipe.prior if prior is None else prior, self.counts, self.recipe.smoothing)

    def classify(
        self, texts: Sequence[str], *, prior: Prior | None = None, rule: Rule | None = None
    ) -> list[Verdict]:
        """One verdict a text. The prior and the rule default to the recipe's."""
        return self.verdicts(self.judge(self.evidence(texts), prior=prior, rule=rule))

    def evidence(self, texts: Sequence[str]) -> Evidence:
        parts = [self._batch_evidence(batch) for batch in batches(texts)]
        if not parts:
            return Evidence(np.empty((0, len(self.labels))), np.empty(0, np.int64), np.empty(0, bool))
        return Evidence(*map(np.concatenate, zip(*parts, strict=True)))

    def _batch_evidence(self, batch: Batch) -> Evidence:
        values = self.counts.vocabulary.matrix(batch, self.recipe.features, once=self.event_model.scores_once)
        scrambled = self.fluency.scrambled(batch) if self.fluency else np.zeros(batch.size, bool)
        return Evidence(self.weights.sums(values), np.diff(values.indptr), scrambled)

    def judge(self, evidence: Evidence, *, prior: Prior | None = None, rule: Rule | None = None) -> Judgement:
        trained_prior, chosen_prior = self.prior_bits(), self.prior_bits(prior)
        likelihood = evidence.sums + self.weights.baseline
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
        labels, names, calibrated = self.labels, (*self.labels, None), self.calibration is not None
        columns = judgement.favoured.tolist(), judgement.outcomes.tolist(), judgement.probabilities.tolist()
        return [
            Verdict(names[favoured], not outcome, dict(zip(labels, row)), _REASONS[outcome], calibrated)  # noqa: B905
            for favoured, outcome, row in zip(*columns, strict=True)
        ]
