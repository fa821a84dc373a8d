"""Fits a model's calibration and thresholds, and measures its accuracy, on rows held out of training."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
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
    """The scores of held-out rows under a model trained without them.

    The arrays have an entry for each row, and after those one for each fragment that was cut from the rows.
    """

    model: Model
    rows: list[Example]
    likelihood: Floats  # (texts, K): bias + features
    known: Integers
    truth: Integers

    @property
    def texts(self) -> list[str]:
        return [text for _, text in self.rows]


class CalibratedPredictions(NamedTuple):
    model: Model  # with its calibration
    probabilities: Floats  # (held-out rows, K)
    favoured: Integers


def scorable_rows(fold: list[Example], counts: Counts) -> list[Example]:
    """Return the fold, less any class whose rows are all in it, which no model of the rest could predict.

    Where only one class has rows, as seed words allow, they measure nothing, and none is returned.
    """
    if np.count_nonzero(counts.documents) < 2:
        return []
    in_fold = Counter(label for label, _ in fold)
    sizes = zip(counts.labels, counts.documents, strict=True)
    wholly_inside = {label for label, size in sizes if in_fold[label] == size}
    return [(label, text) for label, text in fold if label not in wholly_inside]


def calibrated_predictions(model: Model, held_out: Sequence[HeldOutScores]) -> CalibratedPredictions:
    """Fit the model's calibration to the held-out scores, and apply it to them."""
    likelihood = np.concatenate([scores.likelihood for scores in held_out])
    known = np.concatenate([scores.known for scores in held_out])
    truth = np.concatenate([scores.truth for scores in held_out])
    model = replace(model, calibration=fit_calibration(likelihood + model.prior_bits(), known, truth))
    predictions = model.decide(
        FeatureSums(likelihood - model.weights.bias, known, refusals=np.zeros_like(known))
    )
    is_whole_row = np.concatenate([np.arange(len(scores.truth)) < len(scores.rows) for scores in held_out])
    return CalibratedPredictions(
        model, predictions.probabilities[is_whole_row], predictions.favoured[is_whole_row]
    )


def calibrate(model: Model, held_out: Sequence[HeldOutScores], *, spare_thresholds: bool = True) -> Model:
    """Return the model with its calibration, thresholds and held-out accuracy.

    With `spare_thresholds`, the top-k rule's thresholds are fitted even if the recipe has another rule.
    """
    recipe = model.recipe
    recipe.check_labels(model.labels)
    if not held_out:
        return model
    model, probabilities, favoured = calibrated_predictions(model, held_out)
    if spare_thresholds or recipe.rule.name == "top-k":
        model = replace(model, bits_per_word=_top_k_thresholds(model, held_out))
    if recipe.rule.name in TEXT_RULES:
        favoured = np.concatenate([_favoured_by_text_rule(model, scores) for scores in held_out])
    rows = [row for scores in held_out for row in scores.rows]
    right: Flags = favoured == truth_of(rows, model.labels)
    if recipe.target_accuracy is not None and model.calibration:
        confidence = confidence_for(recipe.target_accuracy, probabilities.max(axis=1), right)
        rule = structs.replace(recipe.rule, confidence=confidence)
        model = replace(model, recipe=structs.replace(recipe, rule=rule))
    if recipe.flag_scrambled and model.calibration:
        model = replace(model, fluency=_fluency(model, held_out))
    return replace(model, held_out=HeldOut(rows=len(right), accuracy=float(right.mean())))


def _favoured_by_text_rule(model: Model, scores: HeldOutScores) -> Integers:
    """Judge the held-out rows by their own fold's model, with the final model's target and threshold."""
    rule = model.recipe.rule
    target = model.labels[model.target_of(rule)]
    final_rule = structs.replace(rule, target=target, threshold=model.top_k_threshold(rule))
    return scores.model.predict(scores.texts, rule=final_rule).favoured


def _top_k_thresholds(model: Model, held_out: Sequence[HeldOutScores]) -> dict[str, float]:
    """Return the best threshold, in bits for each word, of each target class that has enough rows."""
    rule = model.recipe.rule
    rule_target = model.labels[model.target_of(rule)]
    targets = model.labels if len(model.labels) <= _SPARE_TARGETS else (rule_target,)
    thresholds = {}
    for target in targets:
        is_spare = rule.name != "top-k" or target != rule_target
        best_bits = []
        is_target = []
        for scores in held_out:
            texts = scores.texts
            if is_spare:
                texts = texts[: sampling.count_within(texts, _SPARE_CHARACTERS / len(held_out))]
            blocks = scores.model.top_k_blocks(texts, structs.replace(rule, target=target))
            best_bits.append(blocks.best_bits_per_word(len(texts)))
            is_target += [label == target for label, _ in scores.rows[: len(texts)]]
        if len(is_target) >= MIN_ROWS and any(is_target) and not all(is_target):
            thresholds[target] = top_k.fit_bits_per_word(np.concatenate(best_bits), np.array(is_target))
    return thresholds


def _fluency(model: Model, held_out: Sequence[HeldOutScores]) -> Fluency:
    """Fit the check for scrambled text to the held-out rows, both with their punctuation and without."""
    parts: list[FluencyScores] = []
    likeliest = []
    for scores in held_out:
        texts = scores.texts
        both_ways = prepared([*texts, *sampling.unpunctuated(texts)], model.recipe.features)
        parts += map(Fluency(scores.model.counts).scores, both_ways)
        classes = scores.likelihood[: len(texts)].argmax(axis=1)
        likeliest += [classes, classes]
    real = FluencyScores(
        values=np.concatenate([part.values for part in parts]),
        is_punctuated=np.concatenate([part.is_punctuated for part in parts]),
    )
    return Fluency(model.counts, thresholds_for(real, np.concatenate(likeliest), len(model.labels)))
