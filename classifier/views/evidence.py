"""An explanation, arranged for the templates."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from classifier.engine.arrays import run_starts
from classifier.engine.explanation import explain
from classifier.engine.ledger import ledger
from classifier.engine.model import Model
from classifier.engine.recipe import Prior, Rule

PAINTED_CHARACTERS = 20_000
LISTED_FEATURES = 500
_SHOWN_CLASSES = 4
_TONES = 6
# A character's depth of colour, by its pull as a share of the text's strong ones.
_DEPTHS = (0.1, 0.35, 0.7)


def tone(column: int) -> int:
    """A class keeps one colour and one underline on every page."""
    return column % _TONES


@dataclass(frozen=True)
class Mark:
    text: str
    label: str
    tone: int
    depth: int = 0
    bits: float = 0


@dataclass(frozen=True)
class Side:
    label: str
    tone: int
    probability: float
    documents: int
    trials: int
    prior: Decimal
    baseline: Decimal
    features: Decimal
    others: Decimal
    total: Decimal


@dataclass(frozen=True)
class FeatureRow:
    mark: Mark
    times: int
    counts: list[int]
    scores: list[Decimal]


class Evidence:
    def __init__(self, model: Model, text: str, *, prior: Prior | None, rule: Rule) -> None:
        self.model, self.text, self.rule = model, text, rule
        self._explanation = explanation = explain(model, text, prior=prior, rule=rule)
        self.verdict = explanation.verdict
        leaders = [explanation.favoured, explanation.rival]
        ranking = np.argsort(-explanation.judgement.scores[0], kind="stable").tolist()
        columns = sorted(list(dict.fromkeys(leaders + ranking))[:_SHOWN_CLASSES])
        self._ledger = ledger(model, explanation, columns, listed=LISTED_FEATURES)
        self.denominator = model.event_model.denominator(model.counts)
        self.sides = [self._side(place, column) for place, column in enumerate(columns)]
        self.favoured, self.rival = (self.sides[columns.index(column)] for column in leaders)
        self.feature_count = len(explanation.ids)
        self.unlisted_features = max(self.feature_count - LISTED_FEATURES, 0)
        self.unpainted_characters = max(len(text) - PAINTED_CHARACTERS, 0)

    @property
    def contrasted(self) -> list[Side]:
        return [side for side in self.sides if side in (self.favoured, self.rival)]

    @property
    def by_raw_score(self) -> list[Side]:
        """A changed prior can make the class with the lower raw score the more probable one."""
        return sorted([self.favoured, self.rival], key=lambda side: side.total, reverse=True)

    @property
    def lead(self) -> float:
        ahead, behind = (side.total for side in self.by_raw_score)
        return 0 if ahead == behind else float(ahead - behind)

    def _side(self, place: int, column: int) -> Side:
        label, lines = self.model.labels[column], self._ledger
        return Side(
            label,
            tone(column),
            self.verdict.probabilities[label],
            int(self.model.counts.documents[column]),
            int(self.denominator.trials[column]),
            *(
                line[place]
                for line in (lines.prior, lines.baseline, lines.evidence, lines.others, lines.total)
            ),
        )

    def _mark(self, text: str, pull: float, depth: int = 2) -> Mark:
        side = self.favoured if pull >= 0 else self.rival
        return Mark(text, side.label, side.tone, depth, abs(pull))

    @cached_property
    def painting(self) -> list[Mark]:
        paint = self._explanation.paint[:PAINTED_CHARACTERS]
        if not len(paint):
            return []
        strong = max(np.quantile(np.abs(paint), 0.9), 1.0)
        depths = np.digitize(np.abs(paint) / strong, _DEPTHS) * np.sign(paint).astype(int)
        starts = run_starts(depths)
        runs = zip(starts, [*starts[1:], len(paint)], np.add.reduceat(paint, starts), strict=True)
        return [self._mark(self.text[start:end], pull, abs(depths[start])) for start, end, pull in runs]

    @cached_property
    def phrases(self) -> list[Mark]:
        return [self._mark(self.text[p.start : p.end], p.pull) for p in self._explanation.phrases]

    @cached_property
    def rows(self) -> list[FeatureRow]:
        explanation, counts = self._explanation, self.model.counts
        ids = explanation.ids[:LISTED_FEATURES]
        table = counts.table[ids][:, self._ledger.columns].toarray().tolist()
        columns = ids, explanation.pulls, explanation.times.tolist(), table, self._ledger.features
        return [
            FeatureRow(self._mark(counts.vocabulary.text(feature), pull), times, seen, scores)
            for feature, pull, times, seen, scores in zip(*columns, strict=False)
        ]
