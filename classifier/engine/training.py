"""Examples in, a calibrated model out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from msgspec import structs

from classifier.engine import sampling
from classifier.engine.arrays import Flags, Floats, Integers
from classifier.engine.calibration import confidence_for, fit_calibration
from classifier.engine.counts import Counts, Example, Tally
from classifier.engine.event_models import EVENT_MODELS
from classifier.engine.features import prepared
from classifier.engine.fluency import Fluency, threshold_for
from classifier.engine.logistic import fit_logistic
from classifier.engine.model import Evidence, HeldOut, Model
from classifier.engine.recipe import Features, Recipe
from classifier.engine.weights import CountedWeights
from classifier.errors import InputError, gettext_noop
from classifier.limits import DEFAULT_LIMITS

_CHUNK_CHARACTERS = 2_000_000


class Stage(StrEnum):
    COUNTING = "counting"
    CALIBRATING = "calibrating"
    FITTING = "fitting"


def train(
    examples: Iterable[Example],
    recipe: Recipe,
    *,
    max_classes: int = DEFAULT_LIMITS.classes,
    on_stage: Callable[[Stage], None] = lambda stage: None,
) -> Model:
    """Reads the examples once. Only NB-logistic keeps them all in memory."""
    on_stage(Stage.COUNTING)
    corpus = _Corpus(examples, recipe, max_classes)
    _require_features(corpus.counts, recipe.features)
    on_stage(Stage.CALIBRATING)
    folds = sampling.held_out_folds(corpus.sample, int(corpus.counts.documents.sum()))
    trials = [trial for fold in folds if (trial := _try_without(fold, corpus, recipe))]
    on_stage(Stage.FITTING)
    model = _fit(corpus.counts, corpus.rows, recipe)
    if trials:
        model = _calibrated(model, trials)
    return model


class _Corpus:
    """What one pass over the examples leaves behind."""

    def __init__(self, examples: Iterable[Example], recipe: Recipe, max_classes: int) -> None:
        if recipe.max_documents_per_class:
            examples = sampling.cap_per_class(examples, recipe.max_documents_per_class)
        tally = _tally(recipe)
        sample = sampling.LowestHashes(sampling.HELD_OUT_ROWS)
        self.rows: list[Example] = []
        for chunk in chunked(examples, characters=_CHUNK_CHARACTERS):
            require_class_limit(len({*tally.labels, *(label for label, _ in chunk)}), max_classes)
            tally.add(chunk)
            sample.add(chunk)
            if EVENT_MODELS[recipe.event_model].learned:
                self.rows += chunk
        _require_two_classes(tally.labels)
        self.counts = tally.counts()
        self.sample = sample.rows()


def _tally(recipe: Recipe) -> Tally:
    return Tally(recipe.features, once=EVENT_MODELS[recipe.event_model].counts_once)


def chunked(examples: Iterable[Example], *, characters: int) -> Iterator[list[Example]]:
    chunk, size = [], 0
    for example in examples:
        chunk.append(example)
        size += len(example[1]) + 1
        if size >= characters:
            yield chunk
            chunk, size = [], 0
    yield chunk


def require_class_limit(classes: int, limit: int) -> None:
    if classes > limit:
        raise InputError(
            gettext_noop("There are more than %(limit)s different labels. Is the right column the label?"),
            limit=limit,
        )


def _require_two_classes(labels: Sequence[str]) -> None:
    if not labels:
        raise InputError(gettext_noop("There are no labelled rows to train on."))
    if len(labels) == 1:
        raise InputError(
            gettext_noop("Every row has the label “%(label)s”. Training needs at least two classes."),
            label=labels[0],
        )


def _require_features(counts: Counts, features: Features) -> None:
    if len(counts.at_least(features.min_count).vocabulary):
        return
    if features.stopwords:
        raise InputError(
            gettext_noop("Nothing is left of the texts after the stopwords. Use a shorter list, or none.")
        )
    if features.keywords:
        raise InputError(gettext_noop("None of the keywords occurs in the texts. Use another list, or none."))
    raise InputError(gettext_noop("The texts hold no words or characters that this recipe can learn from."))


def _fit(counts: Counts, rows: Sequence[Example], recipe: Recipe) -> Model:
    counts = counts.at_least(recipe.features.min_count)
    if EVENT_MODELS[recipe.event_model].learned and len(counts.vocabulary):
        return Model(recipe, counts, fit_logistic(rows, counts, recipe))
    return Model(recipe, counts, CountedWeights(counts, recipe))


class _Trial(NamedTuple):
    """Held-out texts as a model that never saw them scored them."""

    likelihood: Floats  # (texts, K): baseline + features
    known: Integers
    truth: Integers
    whole: Flags  # False for fragments
    fluency: Floats  # of the whole texts, as written and unpunctuated


def _try_without(fold: list[Example], corpus: _Corpus, recipe: Recipe) -> _Trial | None:
    # A class that lies wholly inside the fold has nothing to be judged by, so it stays in training.
    sizes = Counter(label for label, _ in fold)
    columns = {label: column for column, label in enumerate(corpus.counts.labels)}
    fold = [row for row in fold if sizes[row[0]] < corpus.counts.documents[columns[row[0]]]]
    if not fold:
        return None
    counts = corpus.counts.without(_tally(recipe).add(fold).counts())
    model = _fit(counts, list((Counter(corpus.rows) - Counter(fold)).elements()), recipe)
    # A recipe that expects short input is calibrated on short input too.
    rows = fold + (sampling.fragments(fold, 1) if recipe.fragments else [])
    evidence = model.evidence([text for _, text in rows])
    truth = np.array([columns[label] for label, _ in rows])
    whole = np.arange(len(rows)) < len(fold)
    return _Trial(evidence.sums + model.weights.baseline, evidence.known, truth, whole, _fluency(model, fold))


def _fluency(model: Model, rows: list[Example]) -> Floats:
    if not model.recipe.flag_scrambled:
        return np.empty(0)
    texts, fluency = [text for _, text in rows], Fluency(model.counts)
    both_ways = prepared([*texts, *sampling.unpunctuated(texts)], model.recipe.features)
    return np.concatenate([fluency.scores(batch) for batch in both_ways])


def _calibrated(model: Model, trials: Sequence[_Trial]) -> Model:
    likelihood, known, truth, whole, fluency = map(np.concatenate, zip(*trials, strict=True))
    model = replace(model, calibration=fit_calibration(likelihood + model.prior_bits(), known, truth))
    judgement = model.judge(Evidence(likelihood - model.weights.baseline, known, np.zeros(len(known), bool)))
    right = (judgement.favoured == truth)[whole]
    recipe = model.recipe
    if recipe.target_accuracy is not None and model.calibration:
        confidence = confidence_for(recipe.target_accuracy, judgement.probabilities[whole].max(axis=1), right)
        recipe = structs.replace(recipe, rule=structs.replace(recipe.rule, confidence=confidence))
    if len(fluency) and model.calibration:
        model = replace(model, fluency=Fluency(model.counts, threshold_for(fluency)))
    return replace(model, recipe=recipe, held_out=HeldOut(len(right), float(right.mean())))
