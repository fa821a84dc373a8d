"""Examples in, a calibrated model out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum

from classifier.engine import sampling
from classifier.engine.counts import Counts, Example, Tally
from classifier.engine.event_models import EVENT_MODELS
from classifier.engine.held_out import Trial, testable, truth_of, with_findings
from classifier.engine.logistic import fit_logistic
from classifier.engine.model import Model, counted_weights
from classifier.engine.recipe import Features, Recipe
from classifier.errors import InputError, gettext_noop
from classifier.limits import DEFAULT_LIMITS

CHUNK_CHARACTERS = 2_000_000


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
    require_features(corpus.counts, recipe.features)
    on_stage(Stage.CALIBRATING)
    folds = sampling.held_out_folds(corpus.sample, int(corpus.counts.documents.sum()))
    trials = [_try_without(rows, corpus, recipe) for fold in folds if (rows := testable(fold, corpus.counts))]
    on_stage(Stage.FITTING)
    return with_findings(fit(corpus.counts, corpus.rows, recipe), trials)


class _Corpus:
    """What one pass over the examples leaves behind."""

    def __init__(self, examples: Iterable[Example], recipe: Recipe, max_classes: int) -> None:
        if recipe.max_documents_per_class:
            examples = sampling.cap_per_class(examples, recipe.max_documents_per_class)
        tally = tally_for(recipe)
        sample = sampling.LowestHashes(sampling.HELD_OUT_ROWS)
        self.rows: list[Example] = []
        for chunk in chunked(examples, characters=CHUNK_CHARACTERS):
            require_class_limit(len({*tally.labels, *(label for label, _ in chunk)}), max_classes)
            tally.add(chunk)
            sample.add(chunk)
            if EVENT_MODELS[recipe.event_model].learned:
                self.rows += chunk
        require_two_classes(tally.labels)
        self.counts = tally.counts()
        self.sample = sample.rows()


def tally_for(recipe: Recipe) -> Tally:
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


def require_two_classes(labels: Sequence[str]) -> None:
    if not labels:
        raise InputError(gettext_noop("There are no labelled rows to train on."))
    if len(labels) == 1:
        raise InputError(
            gettext_noop("Every row has the label “%(label)s”. Training needs at least two classes."),
            label=labels[0],
        )


def require_features(counts: Counts, features: Features) -> None:
    if len(counts.at_least(features.min_count).vocabulary):
        return
    if features.stopwords:
        raise InputError(
            gettext_noop("Nothing is left of the texts after the stopwords. Use a shorter list, or none.")
        )
    if features.keywords:
        raise InputError(gettext_noop("None of the keywords occurs in the texts. Use another list, or none."))
    raise InputError(gettext_noop("The texts hold no words or characters that this recipe can learn from."))


def fit(counts: Counts, rows: Sequence[Example], recipe: Recipe) -> Model:
    counts = counts.at_least(recipe.features.min_count)
    if recipe.features.strongest:
        counts = counts.strongest(recipe.features.strongest)
    if EVENT_MODELS[recipe.event_model].learned and len(counts.vocabulary):
        return Model(recipe, counts, fit_logistic(rows, counts, recipe))
    return Model(recipe, counts, counted_weights(counts, recipe))


def _try_without(fold: list[Example], corpus: _Corpus, recipe: Recipe) -> Trial:
    counts = corpus.counts.without(tally_for(recipe).add(fold).counts())
    return trial_of(fit(counts, list((Counter(corpus.rows) - Counter(fold)).elements()), recipe), fold)


def trial_of(model: Model, fold: list[Example]) -> Trial:
    # A recipe that expects short input is calibrated on short input too.
    rows = fold + (sampling.fragments(fold, 1) if model.recipe.fragments else [])
    sums, known, _ = model.evidence([text for _, text in rows])
    return Trial(model, fold, sums + model.weights.baseline, known, truth_of(rows, model.labels))
