"""Fits a model's calibration and thresholds, and measures its accuracy, on rows held out of training."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from msgspec import structs

from classifier.engine.arrays import Flags, Floats, Integers
from classifier.engine.examples import Example, truth_of
from classifier.engine.scoring import top_k
from classifier.engine.scoring.calibration import MIN_ROWS, confidence_for, fit_calibration
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.fluency import Fluency, FluencyScores, thresholds_for
from classifier.engine.scoring.model import FeatureSums, HeldOut, Model
from classifier.engine.scoring.rules import TEXT_RULES
from classifier.engine.text.features import prepared
from classifier.engine.training import sampling

# The top-k rule can be chosen later, so a model with few classes fits its thresholds anyway.
_SPARE_TARGETS = 5
_SPARE_CHARACTERS = 100_000


class HeldOutScores(NamedTuple):
    """The scores of held-out rows under a model trained without them. Their fragments' come last."""

    model: Model
    rows: list[Example]
    likelihood: Floats  # (texts, K): bias + features
    known: Integers
    truth: Integers

    @property
    def texts(self) -> list[str]:
        return [text for _, text in self.rows]


def scorable_rows(fold: list[Example], counts: Counts) -> list[Example]:
    """The fold, less any class that has all its rows in it: a model without them could never predict it."""
    sizes = Counter(label for label, _ in fold)
    whole = {
        label for label, size in zip(counts.labels, counts.documents, strict=True) if sizes[label] == size
    }
    return [row for row in fold if row[0] not in whole]


def calibrated_predictions(model: Model, held_out: Sequence[HeldOutScores]) -> tuple[Model, Floats, Integers]:
    """The model with its calibration; and for each held-out row, its probabilities and its favoured class."""
    likelihood, known, truth = (np.concatenate(column) for column in list(zip(*held_out, strict=True))[2:])
    model = replace(model, calibration=fit_calibration(likelihood + model.prior_bits(), known, truth))
    predictions = model.decide(FeatureSums(likelihood - model.weights.bias, known, np.zeros_like(known)))
    whole = np.concatenate([np.arange(len(scores.truth)) < len(scores.rows) for scores in held_out])
    return model, predictions.probabilities[whole], predictions.favoured[whole]


def calibrate(model: Model, held_out: Sequence[HeldOutScores], *, spare_thresholds: bool = True) -> Model:
    """The model with its calibration, thresholds and held-out accuracy."""
    model.recipe.check_labels(model.labels)
    if not held_out:
        return model
    model, probabilities, favoured = calibrated_predictions(model, held_out)
    if spare_thresholds or model.recipe.rule.name == "top-k":
        model = replace(model, bits_per_word=_top_k_thresholds(model, held_out))
    recipe = model.recipe
    if recipe.rule.name in TEXT_RULES:
        favoured = np.concatenate([_by_text_rule(model, scores) for scores in held_out])
    right: Flags = favoured == truth_of([row for scores in held_out for row in scores.rows], model.labels)
    if recipe.target_accuracy is not None and model.calibration:
        confidence = confidence_for(recipe.target_accuracy, probabilities.max(axis=1), right)
        model = replace(
            model, recipe=structs.replace(recipe, rule=structs.replace(recipe.rule, confidence=confidence))
        )
    if recipe.flag_scrambled and model.calibration:
        model = replace(model, fluency=_fluency(model, held_out))
    return replace(model, held_out=HeldOut(len(right), float(right.mean())))


def _by_text_rule(model: Model, scores: HeldOutScores) -> Integers:
    rule = model.recipe.rule
    target, threshold = model.labels[model.target_of(rule)], model.top_k_threshold(rule)
    return scores.model.predict(
        scores.texts, rule=structs.replace(rule, target=target, threshold=threshold)
    ).favoured


def _top_k_thresholds(model: Model, held_out: Sequence[HeldOutScores]) -> dict[str, float]:
    rule = model.recipe.rule
    own_target = model.labels[model.target_of(rule)]
    thresholds = {}
    for target in model.labels if len(model.labels) <= _SPARE_TARGETS else [own_target]:
        best, is_target = [], []
        for scores in held_out:
            texts = scores.texts
            if (rule.name, target) != ("top-k", own_target):
                fitting = sum(
                    total <= _SPARE_CHARACTERS / len(held_out) for total in accumulate(map(len, texts))
                )
                texts = texts[:fitting]
            blocks = scores.model.top_k_blocks(texts, structs.replace(rule, target=target))
            best.append(blocks.best_bits_per_word(len(texts)))
            is_target += [label == target for label, _ in scores.rows[: len(texts)]]
        if len(is_target) >= MIN_ROWS and 0 < sum(is_target) < len(is_target):
            thresholds[target] = top_k.fit_bits_per_word(np.concatenate(best), np.array(is_target))
    return thresholds


def _fluency(model: Model, held_out: Sequence[HeldOutScores]) -> Fluency:
    found: list[FluencyScores] = []
    likeliest = []
    for scores in held_out:
        fluency, texts = Fluency(scores.model.counts), scores.texts
        both_ways = prepared([*texts, *sampling.unpunctuated(texts)], model.recipe.features)
        found += map(fluency.scores, both_ways)
        likeliest += [scores.likelihood[: len(texts)].argmax(axis=1)] * 2
    real = FluencyScores(*map(np.concatenate, zip(*found, strict=True)))
    return Fluency(model.counts, thresholds_for(real, np.concatenate(likeliest), len(model.labels)))
