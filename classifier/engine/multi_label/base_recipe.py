"""The recipe that every multi-label model starts from. Opening a model needs it, and no training code."""

from classifier.engine.scoring.hyperparameters import LogisticConfig
from classifier.engine.scoring.recipe import Recipe, Rule
from classifier.engine.text.feature_config import FeatureConfig

# Chosen on held-out training rows of short and long texts, with few labels or many, clean or noisy.
BASE_RECIPE = Recipe(
    features=FeatureConfig(character_orders=(1, 2), min_count=2),
    event_model="nb-logistic-binary",
    smoothing=0.5,
    logistic=LogisticConfig(flexibility=0.5, bayes_share=0.0),
    prior="smoothed",
    rule=Rule("best"),
)


def is_multi_label_recipe(candidate: Recipe) -> bool:
    """Say whether a label's binary model would score and decide under this recipe as the whole model does."""
    return (
        candidate.event_model == BASE_RECIPE.event_model
        and candidate.rule.name == BASE_RECIPE.rule.name
        and candidate.smoothing > 0
    )
