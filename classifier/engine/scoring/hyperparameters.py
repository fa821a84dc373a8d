"""The settings that decide a model's weights."""

from typing import Annotated

from msgspec import Meta

from classifier.engine.frozen import Frozen, Probability
from classifier.engine.text.feature_config import FeatureConfig, NgramOrder


class LogisticConfig(Frozen, frozen=True):
    # The inverse regularisation strength C, under its stored name. Lower keeps the weights smaller.
    flexibility: Annotated[float, Meta(gt=0, le=1e6)] = 0.1
    # How much of its naive Bayes weight a rare feature keeps. A common feature keeps less.
    bayes_share: Probability = 0.25


class LanguageModelConfig(Frozen, frozen=True):
    """The language model reads characters if the features have them, and words otherwise."""

    order: NgramOrder = 3
    kneser_ney: bool = True  # or else add-λ


class Hyperparameters(Frozen, frozen=True):
    """The part of a recipe that an event model reads."""

    features: FeatureConfig = FeatureConfig()
    event_model: str = "multinomial"
    smoothing: Annotated[float, Meta(ge=0, le=1e6)] = 1.0
    logistic: LogisticConfig = LogisticConfig()
    language: LanguageModelConfig = LanguageModelConfig()
