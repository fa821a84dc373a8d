"""An explanation, arranged for the templates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

import numpy as np

from classifier.engine.arrays import run_starts
from classifier.engine.explanation.contributions import explain
from classifier.engine.explanation.score_table import score_table
from classifier.engine.explanation.seed_words import SeedSpans, seed_spans, without_seed_words
from classifier.engine.scoring.model import Model, Verdict
from classifier.engine.scoring.recipe import Prior, Rule
from classifier.engine.text.features import FeatureKind
from classifier.engine.text.positions import TITLE_END
from classifier.presenters.classify.mixture import Mixture
from classifier.presenters.classify.rule_steps import TopKSteps, VoteSteps
from classifier.presenters.refusals import refusal
from classifier.presenters.tones import distinct_tones, tone

PAINTED_CHARACTERS = 20_000
LISTED_FEATURES = 500
_SHOWN_CLASSES = 4
# A character's depth of colour, by its contribution as a share of the text's strong ones.
_DEPTHS = (0.1, 0.35, 0.7)


@dataclass(frozen=True)
class PaintedText:
    text: str
    label: str
    tone: int
    depth: int = 0
    bits: float = 0
    seed_word_of: Sequence[str] = ()  # the labels whose seed word it is


@dataclass(frozen=True)
class Side:
    label: str
    tone: int
    probability: float
    perplexity: float | None
    trials: int
    prior: Decimal
    bias: Decimal
    features: Decimal
    others: Decimal
    total: Decimal


@dataclass(frozen=True)
class FeatureRow:
    mark: PaintedText
    times: float
    counts: list[int]
    scores: list[Decimal]


class Evidence:
    def __init__(self, model: Model, text: str, *, prior: Prior | None, rule: Rule) -> None:
        self.model = model
        self.text = text.replace(TITLE_END, "\n")
        self.rule = rule
        self._whole_text = text
        self._prior = prior
        explanation = explain(model, text, prior=prior, rule=rule)
        self._explanation = explanation
        self.verdict = explanation.verdict
        leaders = [explanation.favoured, explanation.runner_up]
        ranking = np.argsort(-explanation.predictions.scores[0], kind="stable").tolist()
        shown = list(dict.fromkeys(leaders + ranking))[:_SHOWN_CLASSES]
        self._tones = distinct_tones(shown)
        columns = sorted(shown)
        self._table = score_table(model, explanation, columns, listed=LISTED_FEATURES)
        self.formula = model.event_model.formula(model.counts)
        self.sides = [self._side(place, column) for place, column in enumerate(columns)]
        self.favoured, self.runner_up = (self.sides[columns.index(column)] for column in leaders)
        self.refusal = refusal(self.verdict.reason)
        # Junk has scores too, but showing them would lend it a class.
        favours_a_class = explanation.predictions.without_junk().favoured[0] >= 0
        self.feature_count = len(explanation.ids) if favours_a_class else 0
        self.unlisted_features = max(self.feature_count - LISTED_FEATURES, 0)
        self.unpainted_characters = max(len(text) - PAINTED_CHARACTERS, 0)

    @property
    def contrasted(self) -> list[Side]:
        return [side for side in self.sides if side in (self.favoured, self.runner_up)]

    @property
    def by_raw_score(self) -> list[Side]:
        """Return the two leaders by raw score. A changed prior can make the lower one the more probable."""
        return sorted([self.favoured, self.runner_up], key=lambda side: side.total, reverse=True)

    @property
    def likeliest(self) -> Side | None:
        """Return the most probable class, if the rule favours another."""
        side = max(self.sides, key=lambda side: side.probability)
        return side if self.feature_count and side.probability > self.favoured.probability else None

    @property
    def raw_leader(self) -> Side | None:
        """Return the class with the highest raw score, if the verdict favours another."""
        return self.runner_up if self.feature_count and self.runner_up.total > self.favoured.total else None

    @property
    def lead(self) -> float:
        ahead, behind = (side.total for side in self.by_raw_score)
        return 0 if ahead == behind else float(ahead - behind)

    def tone_of(self, label: str) -> int:
        column = self.model.labels.index(label)
        return self._tones.get(column, tone(column))

    def _name_of(self, column: int) -> str:
        return self.model.labels[column]

    def _side(self, place: int, column: int) -> Side:
        estimator = self.formula.estimator
        return Side(
            label=self._name_of(column),
            tone=self._tones[column],
            probability=self.verdict.probabilities[self.model.labels[column]],
            perplexity=self._perplexity(self._table.evidence[place]),
            trials=int(estimator.trials[column]) if estimator else 0,
            prior=self._table.prior[place],
            bias=self._table.bias[place],
            features=self._table.evidence[place],
            others=self._table.others[place],
            total=self._table.total[place],
        )

    def _perplexity(self, bits: Decimal) -> float | None:
        tokens = self._explanation.times.sum()
        return 2 ** (-float(bits) / tokens) if self.model.event_model.has_perplexity and tokens else None

    @cached_property
    def steps(self) -> TopKSteps | VoteSteps | None:
        if self.rule.name == "top-k":
            return TopKSteps(self.model, self._whole_text, self.rule)
        if self.rule.name == "vote":
            return VoteSteps(self.model, self._whole_text, self.rule, self._prior)
        return None

    @cached_property
    def mixture(self) -> Mixture | None:
        if not self.verdict.shares:
            return None
        return Mixture(self.model, self._whole_text, self.verdict.shares, shown_characters=PAINTED_CHARACTERS)

    @cached_property
    def _seed_spans(self) -> SeedSpans:
        return seed_spans(self.model.recipe.features, [self._whole_text])[0]

    @cached_property
    def seed_words(self) -> dict[str, list[str]]:
        """Return the seed words that the text has, as it writes them, under the labels whose they are."""
        words: dict[str, dict[str, None]] = {}
        for (start, end), labels in self._seed_spans.items():
            for label in labels:
                words.setdefault(label, {})[self.text[start:end]] = None
        return {label: list(distinct) for label, distinct in words.items()}

    @property
    def seed_word_lists(self) -> list[tuple[str, list[str]]]:
        return list(self.seed_words.items())

    @cached_property
    def verdict_without_seed_words(self) -> Verdict | None:
        """Return the verdict that the other features would give alone, if a seed word changed it."""
        if not self.seed_words:
            return None
        model = without_seed_words(self.model)
        (other,) = model.classify([self._whole_text], prior=self._prior, rule=self.rule)
        return other if _decided_label(other) != _decided_label(self.verdict) else None

    def _mark(self, text: str, contribution: float, depth: int = 2) -> PaintedText:
        side = self.favoured if contribution >= 0 else self.runner_up
        return PaintedText(text, side.label, side.tone, depth, abs(contribution))

    @cached_property
    def painting(self) -> list[PaintedText]:
        """Return the text in runs of characters that lean the same way, to the same depth."""
        paint = self._explanation.paint[:PAINTED_CHARACTERS]
        if not len(paint):
            return []
        strong = max(np.quantile(np.abs(paint), 0.9), 1.0)
        depths = np.digitize(np.abs(paint) / strong, _DEPTHS) * np.sign(paint).astype(int)
        starts = run_starts(depths)
        runs = zip(starts, [*starts[1:], len(paint)], np.add.reduceat(paint, starts), strict=True)
        return [
            self._mark(self.text[start:end], contribution, abs(depths[start]))
            for start, end, contribution in runs
        ]

    @cached_property
    def phrases(self) -> list[PaintedText]:
        return [
            replace(
                self._mark(self.text[start:end], bits), seed_word_of=self._seed_spans.get((start, end), ())
            )
            for start, end, bits in self._explanation.phrases
        ]

    @cached_property
    def rows(self) -> list[FeatureRow]:
        explanation = self._explanation
        scorer = self.model.scorer
        ids = explanation.ids[:LISTED_FEATURES]
        table = scorer.counts(ids)[:, self._table.columns].toarray().tolist()
        marks = map(self._feature_mark, ids.tolist(), scorer.names(ids), explanation.contributions)
        return list(map(FeatureRow, marks, explanation.times.tolist(), table, self._table.features))

    def _feature_mark(self, feature: int, name: str, contribution: float) -> PaintedText:
        """Return a feature as the table shows it. A seed feature shows its words, in place of its label."""
        if name in self.seed_words and self.model.counts.vocabulary.kind(feature) == FeatureKind.SEED_WORD:
            return replace(self._mark(" · ".join(self.seed_words[name]), contribution), seed_word_of=[name])
        return self._mark(name, contribution)


def _decided_label(verdict: Verdict) -> str | None:
    return verdict.label if verdict.decided else None
