"""What held-out rows teach a finished model: its calibration, its thresholds and its score."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from msgspec import structs

from classifier.engine.arrays import Flags, Floats, Integers
from classifier.engine.examples import Example, truth_of
from classifier.engine.scoring import text_rules
from classifier.engine.scoring.calibration import MIN_ROWS, confidence_for, fit_calibration
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.fluency import Fluency, threshold_for
from classifier.engine.scoring.model import Evidence, HeldOut, Model
from classifier.engine.scoring.rules import TEXT_RULES
from classifier.engine.text.features import prepared
from classifier.engine.training import sampling

# The top-k rule can be chosen later, so a model with few classes fits its thresholds anyway.
_SPARE_TARGETS = 5
_SPARE_CHARACTERS = 100_000


class Trial(NamedTuple):
    """A model that never saw these rows, and what it made of them. Any fragments of them come last."""

    model: Model
    rows: list[Example]
    likelihood: Floats  # (texts, K): baseline + features
    known: Integers
    truth: Integers

    @property
    def texts(self) -> list[str]:
        return [text for _, text in self.rows]


def testable(fold: list[Example], counts: Counts) -> list[Example]:
    """A class that lies wholly inside the fold has nothing to be judged by, so it stays in training."""
    sizes = Counter(label for label, _ in fold)
    whole = {
        label for label, size in zip(counts.labels, counts.documents, strict=True) if sizes[label] == size
    }
    return [row for row in fold if row[0] not in whole]


def judged(model: Model, trials: Sequence[Trial]) -> tuple[Model, Floats, Integers]:
    """The model with its calibration; and for each held-out row, its probabilities and its favoured class."""
    likelihood, known, truth = (np.concatenate(column) for column in list(zip(*trials, strict=True))[2:])
    model = replace(model, calibration=fit_calibration(likelihood + model.prior_bits(), known, truth))
    judgement = model.judge(Evidence(likelihood - model.weights.baseline, known, np.zeros(len(known), bool)))
    whole = np.concatenate([np.arange(len(trial.truth)) < len(trial.rows) for trial in trials])
    return model, judgement.probabilities[whole], judgement.favoured[whole]


def with_findings(model: Model, trials: Sequence[Trial], *, spare_thresholds: bool = True) -> Model:
    model.check_labels()
    if not trials:
        return model
    model, probabilities, favoured = judged(model, trials)
    if spare_thresholds or model.recipe.rule.name == "top-k":
        model = replace(model, bits_a_word=_top_k_thresholds(model, trials))
    recipe = model.recipe
    if recipe.rule.name in TEXT_RULES:
        favoured = np.concatenate([_by_text_rule(model, trial) for trial in trials])
    right: Flags = favoured == truth_of([row for trial in trials for row in trial.rows], model.labels)
    if recipe.target_accuracy is not None and model.calibration:
        confidence = confidence_for(recipe.target_accuracy, probabilities.max(axis=1), right)
        model = replace(
            model, recipe=structs.replace(recipe, rule=structs.replace(recipe.rule, confidence=confidence))
        )
    if recipe.flag_scrambled and model.calibration:
        model = replace(
            model, fluency=Fluency(model.counts, threshold_for(np.concatenate([*map(_fluency, trials)])))
        )
    return replace(model, held_out=HeldOut(len(right), float(right.mean())))


def _by_text_rule(model: Model, trial: Trial) -> Integers:
    rule = model.recipe.rule
    target, threshold = model.labels[text_rules.target_of(model, rule)], text_rules.threshold_of(model, rule)
    return trial.model.assess(
        trial.texts, rule=structs.replace(rule, target=target, threshold=threshold)
    ).favoured


def _top_k_thresholds(model: Model, trials: Sequence[Trial]) -> dict[str, float]:
    rule = model.recipe.rule
    own_target = model.labels[text_rules.target_of(model, rule)]
    thresholds = {}
    for target in model.labels if len(model.labels) <= _SPARE_TARGETS else [own_target]:
        best, is_target = [], []
        for trial in trials:
            texts = trial.texts
            if (rule.name, target) != ("top-k", own_target):
                fitting = sum(
                    total <= _SPARE_CHARACTERS / len(trials) for total in accumulate(map(len, texts))
                )
                texts = texts[:fitting]
            pieces = text_rules.top_pieces(trial.model, texts, structs.replace(rule, target=target))
            best.append(pieces.best_bits_a_word(len(texts)))
            is_target += [label == target for label, _ in trial.rows[: len(texts)]]
        if len(is_target) >= MIN_ROWS and 0 < sum(is_target) < len(is_target):
            thresholds[target] = text_rules.fit_bits_a_word(np.concatenate(best), np.array(is_target))
    return thresholds


def _fluency(trial: Trial) -> Floats:
    both_ways = prepared([*trial.texts, *sampling.unpunctuated(trial.texts)], trial.model.recipe.features)
    fluency = Fluency(trial.model.counts)
    return np.concatenate([fluency.scores(batch) for batch in both_ways])
