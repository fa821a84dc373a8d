"""A trained model, and the path from texts to verdicts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from classifier.engine.arrays import Flags, Floats, Integers, softmax2
from classifier.engine.frozen import Frozen, Probability
from classifier.engine.scoring.calibration import Calibration
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.event_models.base import EventModel
from classifier.engine.scoring.event_models.registry import event_model_of
from classifier.engine.scoring.fluency import Fluency
from classifier.engine.scoring.junk import junk_outcomes
from classifier.engine.scoring.priors import prior_bits
from classifier.engine.scoring.recipe import Prior, Recipe, Rule, check_target
from classifier.engine.scoring.rules import JUNK, REFUSALS, TEXT_RULES, Outcome, apply_rule
from classifier.engine.scoring.scorer import Scorer
from classifier.engine.scoring.top_k import Blocks, top_blocks
from classifier.engine.scoring.votes import Votes, sentence_votes
from classifier.engine.scoring.weights import Weights
from classifier.engine.text.batch import Batch
from classifier.engine.text.features import prepared

REASONS = np.array([outcome.name.lower() if outcome else None for outcome in Outcome], object)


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
    refusals: Integers  # the Outcome that a check gives the text, or 0


class Predictions(NamedTuple):
    scores: Floats  # (texts, K): prior + bias + features, in bits
    probabilities: Floats
    favoured: Integers  # a class, or −1 where there is no evidence
    outcomes: Integers

    def part(self, rows: slice | Integers) -> "Predictions":
        return Predictions(
            self.scores[rows], self.probabilities[rows], self.favoured[rows], self.outcomes[rows]
        )

    def sure_of(self, column: int, least: float | None) -> Flags:
        """Which texts are decided for this class or, given `least`, have that probability of it.

        No probability is enough for a text that is refused, as junk is.
        """
        if least is None:
            return (self.favoured == column) & (self.outcomes == Outcome.DECIDED)
        is_likely = self.probabilities[:, column].round(6) >= least
        return (self.favoured == column) & is_likely & ~np.isin(self.outcomes, REFUSALS)

    def without_junk(self) -> "Predictions":
        """Junk favours no class, for wherever a class that it leans to would be counted or kept."""
        return self._replace(favoured=np.where(np.isin(self.outcomes, JUNK), -1, self.favoured))


def counted_weights(counts: Counts, recipe: Recipe) -> Weights:
    return event_model_of(recipe).weights(counts, recipe)


@dataclass(frozen=True)
class Model:
    recipe: Recipe
    counts: Counts = field(repr=False)
    weights: Weights = field(repr=False)
    calibration: Calibration | None = None
    fluency: Fluency | None = field(default=None, repr=False)
    held_out: HeldOut | None = None
    # For each target class, the top-k rule's fitted threshold divided by k.
    bits_per_word: dict[str, float] = field(default_factory=dict)
    leaderboard: tuple[CandidateScore, ...] = ()

    @property
    def labels(self) -> tuple[str, ...]:
        return self.counts.labels

    @property
    def event_model(self) -> EventModel:
        return event_model_of(self.recipe)

    def prior_bits(self, prior: Prior | None = None) -> Floats:
        return prior_bits(self.recipe.prior if prior is None else prior, self.counts, self.recipe.smoothing)

    def target_of(self, rule: Rule) -> int:
        """The class that the top-k rule or the vote looks for."""
        if rule.target is None:
            return int(self.counts.documents.argmin())
        check_target(rule, self.labels)
        return self.labels.index(rule.target)

    def top_k_threshold(self, rule: Rule) -> float:
        """The rule's own; or else the one fitted on held-out rows; or else 1 bit for each of the k words."""
        if rule.threshold is not None:
            return rule.threshold
        return rule.k * self.bits_per_word.get(self.labels[self.target_of(rule)], 1.0)

    def top_k_blocks(self, texts: Sequence[str], rule: Rule) -> Blocks:
        return top_blocks(self.counts, self.recipe, texts, target=self.target_of(rule), k=rule.k)

    def sentence_votes(self, texts: Sequence[str], prior: Prior | None) -> Votes:
        return sentence_votes(texts, lambda each: self.predict(each, prior=prior, rule=Rule("best")).favoured)

    def classify(
        self, texts: Sequence[str], *, prior: Prior | None = None, rule: Rule | None = None
    ) -> list[Verdict]:
        """One verdict a text. The prior and the rule default to the recipe's."""
        return self.verdicts(self.predict(texts, prior=prior, rule=rule))

    def predict(
        self, texts: Sequence[str], *, prior: Prior | None = None, rule: Rule | None = None
    ) -> Predictions:
        """Arrays of scores, probabilities and decisions. `classify` makes a Verdict of each row."""
        return self.predict_prepared(texts, prepared(texts, self.recipe.features), prior=prior, rule=rule)

    def predict_prepared(
        self,
        texts: Sequence[str],
        batches: Iterable[Batch],
        *,
        prior: Prior | None = None,
        rule: Rule | None = None,
    ) -> Predictions:
        """For a caller that explains the same batches, which remember the n-grams found in them."""
        rule = rule or self.recipe.rule
        predictions = self.decide(self._sums_of(batches), prior=prior, rule=rule)
        if rule.name in TEXT_RULES:
            target = self.target_of(rule)
            others = np.delete(np.arange(len(self.labels)), target)
            best_other = others[predictions.scores[:, others].argmax(axis=1)]
            ruled = np.where(self._is_in_target(texts, rule, prior), target, best_other)
            np.copyto(predictions.favoured, ruled, where=predictions.favoured >= 0)
        return predictions

    def _is_in_target(self, texts: Sequence[str], rule: Rule, prior: Prior | None) -> Flags:
        if rule.name == "vote":
            return self.sentence_votes(texts, prior).won(self.target_of(rule), rule.votes, len(texts))
        blocks = self.top_k_blocks(texts, rule)
        return np.bincount(blocks.owners, blocks.passes(rule, self.top_k_threshold(rule)), len(texts)) > 0

    def feature_sums(self, texts: Sequence[str]) -> FeatureSums:
        return self._sums_of(prepared(texts, self.recipe.features))

    def _sums_of(self, batches: Iterable[Batch]) -> FeatureSums:
        parts = list(map(self._batch_sums, batches))
        if not parts:
            return FeatureSums(np.empty((0, len(self.labels))), *np.empty((2, 0), np.int64))
        return FeatureSums(*map(np.concatenate, zip(*parts, strict=True)))

    def _batch_sums(self, batch: Batch) -> FeatureSums:
        refusals = junk_outcomes(batch) if self.recipe.flag_junk else np.zeros(batch.size, np.int64)
        sums, known = self.scorer.score(batch)
        if self.fluency:
            is_scrambled = self.fluency.scrambled(batch, (sums + self.weights.bias).argmax(axis=1))
            refusals[is_scrambled & (refusals == 0)] = Outcome.SCRAMBLED
        return FeatureSums(sums, known, refusals)

    @cached_property
    def scorer(self) -> Scorer:
        return self.event_model.scorer(self.counts, self.weights, self.recipe)

    def decide(
        self, feature_sums: FeatureSums, *, prior: Prior | None = None, rule: Rule | None = None
    ) -> Predictions:
        """Applies the prior, the calibration and the rule. Changing one needs no new training."""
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
        refusals = feature_sums.refusals
        np.copyto(outcomes, refusals, where=refusals > 0)
        outcomes[blank & (outcomes < min(JUNK))] = Outcome.NO_EVIDENCE
        favoured[blank] = -1
        return Predictions(scores, probabilities, favoured, outcomes)

    def verdicts(self, predictions: Predictions, *, top: int | None = None) -> list[Verdict]:
        """With `top`, each has only that many probabilities, the highest first."""
        labels = np.array([*self.labels, None], object)[predictions.favoured].tolist()
        decided = (predictions.outcomes == Outcome.DECIDED).tolist()
        probabilities = _by_label(predictions.probabilities, self.labels, top)
        reasons = REASONS[predictions.outcomes].tolist()
        return list(
            map(Verdict, labels, decided, probabilities, reasons, repeat(self.calibration is not None))
        )


def _by_label(values: Floats, labels: Sequence[str], top: int | None) -> Iterable[dict[str, float]]:
    if len(labels) == 2 and not top:  # A literal is built three times as fast.
        first, second = labels
        return [{first: one, second: other} for one, other in zip(*values.T.tolist(), strict=True)]
    names: Iterable[Sequence[str]] = repeat(labels)
    if top:
        best = np.argsort(-values, axis=1, kind="stable")[:, :top]
        values, names = np.take_along_axis(values, best, 1), np.array(labels, object)[best].tolist()
    return map(dict, map(zip, names, zip(*values.T.tolist(), strict=True)))
