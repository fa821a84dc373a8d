"""The steps of a training that differ for corpora with one label for each row."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from django.conf import settings

from classifier.engine.examples import Example, checked_classes
from classifier.engine.progress import within
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.training import presets
from classifier.engine.training.costs import training_cost
from classifier.engine.training.fitting import Stage, train_from_counts
from classifier.engine.training.seen_texts import SeenTexts
from classifier.models import Corpus, Job, Split
from classifier.services.corpora import corpora
from classifier.services.db.snapshots import Snapshot
from classifier.services.jobs.runner import Run
from classifier.services.training import sharded_counting
from classifier.services.training.sharded_counting import COUNTED_AT

# The share of the progress bar that is full once the model is fitted.
_FITTED_AT = 0.95


def checked_cost(sources: Sequence[Corpus], recipes: dict[str, Recipe]) -> float:
    """Return the cost of training for each character, or raise InputError if the training would fail."""
    labels = corpora.labelled_sizes(sources, Split.TRAIN)
    for recipe in recipes.values():
        classes = checked_classes(labels, recipe.features.seed_words, settings.LIMITS.classes)
        recipe.check_labels(classes)
    return training_cost(recipes.values(), len(classes))


def train(
    run: Run,
    database: Snapshot,
    sources: list[Corpus],
    recipes: dict[str, Recipe],
    seen: SeenTexts,
    *,
    on_read: Callable[[], None],
) -> Model:
    """Return the trained model, and note its training texts in `seen`.

    `on_read` ends the snapshot before the long fit, since SQLite's log grows while one is open.
    """

    def on_stage(stage: Stage) -> None:
        run.enter(Job.Stage(stage))

    on_progress = within(run.advance, COUNTED_AT, _FITTED_AT)

    if sharded_counting.is_worth_it(recipes, sources):
        (recipe,) = recipes.values()
        counts = sharded_counting.count_in_shards(run, database, sources, recipe, seen)
        on_read()
        return train_from_counts(counts, on_stage, on_progress)

    def examples() -> Iterator[Example]:
        counter = partial(run.counter, Job.Stage.COUNTING, end=COUNTED_AT)
        yield from seen.noting(corpora.labelled_examples(database, sources, Split.TRAIN, counter))
        if presets.reads_unlabelled(recipes):
            yield from corpora.unlabelled_examples(database, sources)
        on_read()

    return presets.train_best(
        examples(),
        recipes,
        picked=corpora.picked_texts(database, sources),
        max_classes=settings.LIMITS.classes,
        on_stage=on_stage,
        on_progress=on_progress,
    )
