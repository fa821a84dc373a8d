"""Trains a recipe by the method that its event model names."""

from collections.abc import Container, Iterable

from classifier.common.limits import DEFAULT_LIMITS
from classifier.engine.examples import Example
from classifier.engine.progress import OnProgress, unwatched
from classifier.engine.scoring.event_models.base import TrainingMethod
from classifier.engine.scoring.event_models.registry import event_model_of
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.training.fitting import OnStage, count_and_fit, ignore_stage
from classifier.engine.training.semi_supervised import train_semi_supervised

_TRAINERS = {
    TrainingMethod.COUNTING: count_and_fit,
    TrainingMethod.REGRESSION: count_and_fit,
    TrainingMethod.EM: train_semi_supervised,
}


def train(
    examples: Iterable[Example],
    recipe: Recipe,
    *,
    picked: Container[str] = (),
    max_classes: int = DEFAULT_LIMITS.classes,
    on_stage: OnStage = ignore_stage,
    on_progress: OnProgress = unwatched,
) -> Model:
    """Return a calibrated model of the examples, which are read once, before any progress is reported.

    A label may be empty only if the event model reads unlabelled rows. The `picked` texts teach the model,
    and never calibrate or measure it.
    """
    trainer = _TRAINERS[event_model_of(recipe).training]
    training = trainer(
        examples, recipe, picked=picked, max_classes=max_classes, on_stage=on_stage, on_progress=on_progress
    )
    return training.model
