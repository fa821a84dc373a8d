"""The settings that a user may change in the recipe of a multi-label model."""

from collections.abc import Mapping
from typing import Any

from classifier.common.errors import InputError
from classifier.common.messages import TrainingMessage
from classifier.engine.multi_label.base_recipe import BASE_RECIPE
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.training import presets

PRESET = "multi-label"
SETTINGS = (
    "flexibility",
    "character_orders",
    "any_script",
    "edges",
    "jieba",
    "alphabetic_words",
    "word_order",
    "punctuation",
    "patterns",
    "ignore_layout",
    "min_count",
    "title_weight",
    "first_sentence_weight",
)
_LISTS = ("stopwords", "keywords", "keywords_only", "seed_words")


def recipe(changes: Mapping[str, Any]) -> Recipe:
    """Return the recipe with these changes, which are named as in `presets.settings_of`."""
    if others := sorted(changes.keys() - {*SETTINGS, *_LISTS}):
        raise InputError(TrainingMessage.NOT_FOR_MULTI_LABEL, settings=", ".join(others))
    return presets.adjusted(BASE_RECIPE, changes)
