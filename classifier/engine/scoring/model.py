"""A trained model, and the path from texts to verdicts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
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
from classifier.engine.scoring.mixing import MAX_CLASSES, JudgedParts, mixed_shares, sure_classes
from classifier.engine.scoring.priors import prior_bits
from classifier.engine.scoring.recipe import Prior, Recipe, Rule, check_target
from classifier.engine.scoring.rules import JUNK, REFUSALS, TEXT_RULES, Outcome, apply_rule
from classifier.engine.scoring.scorer import Scorer
from classifier.engine.scoring.seed_words import SeededWeights
from classifier.engine.scoring.top_k import Blocks, top_blocks
from classifier.engine.scoring.votes import Votes, sentence_votes
from classifier.engine.scoring.weights import Weights
from classifier.engine.text.batch import Batch
from classifier.engine.text.features import prepared
from classifier.engine.text.parts import parts_of

# For each Outcome, the reason that a verdict gives.
REASONS = np.array(
    [None if outcome is Outcome.DECIDED else outcome.name.lower() for outcome in Outcome], object
)
# A model of more rows than this carries no fingerprints. Each one adds 8 bytes to its file.
MAX_FINGERPRINTS = 50_000


class Verdict(Struct, omit_defaults=True, gc=False):
    label: str | None  # None where there is no evidence
    decided: bool
    probabilities: dict[str, float]
    reason: str | None = None  # why it is undecided
    calibrated: bool = True
    error: str | None = None
    shares: dict[str, float] | None = None  # of a mixed text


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
    shares: Floats | None = None  # (texts, K): as `mixed_shares` gives them, if that check was made


class Predictions(NamedTuple):
    scores: Floats  # (texts, K): prior + bias + features, in bits
    probabilities: Floats
    favoured: Integers  # a class, or −1 where there is no evidence
    outcomes: Integers
    shares: Floats | None = None  # (texts, K): each class's share, for the texts whose outcome is MIXED

    def part(self, rows: slice | Integers) -> "Predictions":
        shares = None if self.shares is None else self.shares[rows]
        return Predictions(
            self.scores[rows], self.probabilities[rows], self.favoured[rows], self.outcomes[rows], shares
        )

    def sure_of(self, column: int, least: float | None) -> Flags:
        """Say which texts are decided for this class or, given `least`, have that probability of it.

        No probability is enough for a text that is refused, as junk and mixed texts are.
        """
        if least is None:
            return (self.favoured == column) & (self.outcomes == Outcome.DECIDED)
        is_likely = self.probabilities[:, column].round(6) >= least
        return (self.favoured == column) & is_likely & ~np.isin(self.outcomes, REFUSALS)

    def without_junk(self) -> "Predictions":
        """Return a copy in which junk favours no class, so that it is not counted or kept as one."""
        return self._replace(favoured=np.where(np.isin(self.outcomes, JUNK), -1, self.favoured))


def counted_weights(counts: Counts, recipe: Recipe) -> Weights:
    weights = event_model_of(recipe).weights(counts, recipe)
    return SeededWeights(weights, counts) if recipe.features.seed_words else weights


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
    # The sorted fingerprints of its labelled training texts, or None where they are not known.
    fingerprints: Integers | None = field(default=None, repr=False)

    def with_fingerprints(self, fingerprints: Integers) -> "Model":
        """Return the model carrying its training texts' fingerprints, unless there are too many."""
        if max(self.counts.documents.sum(), len(fingerprints)) > MAX_FINGERPRINTS:
            return self
        return replace(self, fingerprints=fingerprints)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.counts.labels

    @property
    def event_model(self) -> EventModel:
        return event_model_of(self.recipe)

    def prior_bits(self, prior: Prior | None = None) -> Floats:
        return prior_bits(self.recipe.prior if prior is None else prior, self.counts, self.recipe.smoothing)

    def target_of(self, rule: Rule) -> int:
        """Return the class that the top-k rule or the vote looks for."""
        if rule.target is None:
            return int(self.counts.documents.argmin())
        check_target(rule, self.labels)
        return self.labels.index(rule.target)

    def top_k_threshold(self, rule: Rule) -> float:
        """Return the rule's threshold, or else the one fitted on held-out rows, or else 1 bit a word."""
        if rule.threshold is not None:
            return rule.threshold
        return rule.k * self.bits_per_word.get(self.labels[self.target_of(rule)], 1.0)

    def top_k_blocks(self, texts: Sequence[str], rule: Rule) -> Blocks:
        return top_blocks(self.counts, self.recipe, texts, target=self.target_of(rule), k=rule.k)

    def sentence_votes(self, texts: Sequence[str], prior: Prior | None) -> Votes:
        def favoured_by(sentences: list[str]) -> Integers:
            return self.predict(sentences, prior=prior, rule=Rule("best")).favoured

        return sentence_votes(texts, favoured_by)

    def classify(
        self, texts: Sequence[str], *, prior: Prior | None = None, rule: Rule | None = None
    ) -> list[Verdict]:
        """Return a verdict for each text. The prior and the rule default to the recipe's."""
        return self.verdicts(self.predict(texts, prior=prior, rule=rule))

    def predict(
        self, texts: Sequence[str], *, prior: Prior | None = None, rule: Rule | None = None
    ) -> Predictions:
        """Return arrays of scores, probabilities and decisions. `classify` makes a Verdict of each row."""
        return self.predict_prepared(texts, prepared(texts, self.recipe.features), prior=prior, rule=rule)

    def predict_pieces(self, pieces: Sequence[str], rule: Rule) -> Predictions:
        """Predict for the pieces of a document. They are cut already, so none is called mixed."""
        return self.decide(self.feature_sums(pieces), rule=rule)

    def predict_prepared(
        self,
        texts: Sequence[str],
        batches: Iterable[Batch],
        *,
        prior: Prior | None = None,
        rule: Rule | None = None,
    ) -> Predictions:
        """Predict from batches that the caller goes on to explain, so that n-grams are looked up once."""
        rule = rule or self.recipe.rule
        # The top-k rule and the vote look for one class inside a text, so they expect it to be mixed.
        flag_mixed = (
            self.recipe.flag_mixed and rule.name not in TEXT_RULES and len(self.labels) <= MAX_CLASSES
        )
        predictions = self.decide(self._sums_of(batches, flag_mixed=flag_mixed), prior=prior, rule=rule)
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
        passes = blocks.passes(rule, self.top_k_threshold(rule))
        return np.bincount(blocks.owners, weights=passes, minlength=len(texts)) > 0

    def feature_sums(self, texts: Sequence[str]) -> FeatureSums:
        """Return the sums of whole texts, with no look at their parts."""
        return self._sums_of(prepared(texts, self.recipe.features), flag_mixed=False)

    def _sums_of(self, batches: Iterable[Batch], *, flag_mixed: bool) -> FeatureSums:
        results = [self._batch_sums(batch, flag_mixed=flag_mixed) for batch in batches]
        if not results:
            nothing = np.empty(0, np.int64)
            return FeatureSums(sums=np.empty((0, len(self.labels))), known=nothing, refusals=nothing)
        shares = [result.shares for result in results if result.shares is not None]
        return FeatureSums(
            sums=np.concatenate([result.sums for result in results]),
            known=np.concatenate([result.known for result in results]),
            refusals=np.concatenate([result.refusals for result in results]),
            shares=np.concatenate(shares) if shares else None,
        )

    def _batch_sums(self, batch: Batch, *, flag_mixed: bool) -> FeatureSums:
        refusals = junk_outcomes(batch) if self.recipe.flag_junk else np.zeros(batch.size, np.int64)
        shares = None
        if flag_mixed:
            sums, known, judged = self.score_by_parts(batch)
            is_in_between = np.array([label in self.recipe.in_between for label in self.labels])
            shares = mixed_shares(batch, judged, sums + self.weights.bias + self.prior_bits(), is_in_between)
        else:
            sums, known = self.scorer.score(batch)
        if self.fluency:
            is_scrambled = self.fluency.scrambled(batch, (sums + self.weights.bias).argmax(axis=1))
            refusals[is_scrambled & (refusals == 0)] = Outcome.SCRAMBLED
        if shares is not None:
            is_mixed = shares @ np.ones(len(self.labels)) > 0  # Summing short rows is far slower.
            refusals[is_mixed & (refusals == 0)] = Outcome.MIXED
        return FeatureSums(sums, known, refusals, shares)

    def score_by_parts(self, batch: Batch) -> tuple[Floats, Integers, JudgedParts]:
        """Return what `Scorer.score` does, and the class of each part of the texts.

        Parts are judged by the model's own prior. A changed one is about whole texts.
        """
        parts = parts_of(batch)
        sums, known = self.scorer.score(batch.cut(parts.bounds))
        tempered = self._tempered(np.add(sums, self.weights.bias, order="F"), known)
        judged = JudgedParts(parts, sure_classes(softmax2(tempered), known))
        if self.scorer.is_additive:
            return np.add.reduceat(sums, parts.firsts), np.add.reduceat(known, parts.firsts), judged
        return *self.scorer.score(batch), judged

    def _tempered(self, likelihood: Floats, known: Integers) -> Floats:
        """Return the calibrated scores under the model's own prior."""
        scores = likelihood + self.prior_bits()
        return self.calibration.apply(scores, known) if self.calibration else scores

    @cached_property
    def scorer(self) -> Scorer:
        return self.event_model.scorer(self.counts, self.weights, self.recipe)

    def decide(
        self, feature_sums: FeatureSums, *, prior: Prior | None = None, rule: Rule | None = None
    ) -> Predictions:
        """Apply the prior, the calibration and the rule. Changing one needs no new training."""
        trained_prior = self.prior_bits()
        chosen_prior = self.prior_bits(prior)
        # Column order makes numpy's work across a few classes several times faster.
        likelihood = np.add(feature_sums.sums, self.weights.bias, order="F")
        tempered = self._tempered(likelihood, feature_sums.known)
        # A changed prior is knowledge from outside the text, so calibration does not soften it.
        tempered += chosen_prior - trained_prior
        blank = feature_sums.known == 0
        tempered[blank] = chosen_prior
        scores = likelihood + chosen_prior
        probabilities = softmax2(tempered)
        favoured, outcomes = apply_rule(rule or self.recipe.rule, scores, probabilities)
        refusals = feature_sums.refusals
        np.copyto(outcomes, refusals, where=refusals > 0)
        # Junk keeps its more telling reason.
        outcomes[blank & ~np.isin(outcomes, JUNK)] = Outcome.NO_EVIDENCE
        favoured[blank] = -1
        return Predictions(scores, probabilities, favoured, outcomes, feature_sums.shares)

    def verdicts(self, predictions: Predictions, *, top: int | None = None) -> list[Verdict]:
        """Return a Verdict for each row. With `top`, it has only that many probabilities, highest first."""
        # A favoured class of −1 picks the None at the end.
        labels = np.array([*self.labels, None], object)[predictions.favoured].tolist()
        decided = (predictions.outcomes == Outcome.DECIDED).tolist()
        probabilities = by_label(predictions.probabilities, self.labels, top)
        reasons = REASONS[predictions.outcomes].tolist()
        calibrated = repeat(self.calibration is not None)
        verdicts = list(map(Verdict, labels, decided, probabilities, reasons, calibrated))
        if predictions.shares is not None:
            mixed = np.flatnonzero(predictions.outcomes == Outcome.MIXED)
            named_shares = by_label(predictions.shares[mixed], self.labels, top=None)
            for row, shares in zip(mixed.tolist(), named_shares, strict=True):
                verdicts[row].shares = shares
        return verdicts


def by_label(values: Floats, labels: Sequence[str], top: int | None) -> Iterable[dict[str, float]]:
    """Return each row of the (texts, K) values as a dictionary by label."""
    if len(labels) == 2 and not top:  # A literal is built three times as fast.
        first, second = labels
        return [{first: one, second: other} for one, other in zip(*values.T.tolist(), strict=True)]
    names: Iterable[Sequence[str]] = repeat(labels)
    if top:
        best = np.argsort(-values, axis=1, kind="stable")[:, :top]
        values = np.take_along_axis(values, best, axis=1)
        names = np.array(labels, object)[best].tolist()
    # Zipping the columns, and mapping built-in functions, keeps the loop over texts out of Python.
    rows = zip(*values.T.tolist(), strict=True)
    return map(dict, map(zip, names, rows))
