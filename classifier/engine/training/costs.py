"""Rough costs of work, as multiples of counting the same text's characters once."""

from collections.abc import Collection

from classifier.engine.scoring.event_models.registry import event_model_of
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.weights import stored_columns


def scoring_cost(classes: int) -> float:
    return 1 + classes / 20


def training_cost(recipes: Collection[Recipe], classes: int) -> float:
    return sum(_cost(recipe, classes) for recipe in recipes)


def cross_validation_cost(recipes: Collection[Recipe], classes: int, folds: int) -> float:
    return folds * training_cost(recipes, classes) + scoring_cost(classes)


def _cost(recipe: Recipe, classes: int) -> float:
    reading = 1 + recipe.fragments / 2
    if recipe.features.has_words:
        reading *= 2
    if event_model_of(recipe).learned:  # Each column of weights is fitted again in each held-out fold.
        return reading * (4 + 2 * stored_columns(classes))
    return reading * scoring_cost(classes)
