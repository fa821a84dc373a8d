"""The one recipe of multi-label models, and the settings that a user may change in it."""

from collections.abc import Mapping
from typing import Any

from classifier.common.errors import InputError
from classifier.common.messages import TrainingMessage
from classifier.engine.scoring.hyperparameters import LogisticConfig
from classifier.engine.scoring.recipe import Recipe, Rule
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.training import presets

PRESET = "multi-label"
# Chosen on held-out training rows of short and long texts, with few labels or many, clean or noisy.
_RECIPE = Recipe(
    features=FeatureConfig(character_orders=(1, 2), min_count=2),
    event_model="nb-logistic-binary",
    smoothing=0.5,
    logistic=LogisticConfig(flexibility=0.5, bayes_share=0.0),
    prior="smoothed",
    rule=Rule("best"),
)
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
    return presets.adjusted(_RECIPE, changes)


def is_multi_label_recipe(candidate: Recipe) -> bool:
    """Say whether a label's binary model would score and decide under this recipe as the whole model does."""
    return (
        candidate.event_model == _RECIPE.event_model
        and candidate.rule.name == _RECIPE.rule.name
        and candidate.smoothing > 0
    )
