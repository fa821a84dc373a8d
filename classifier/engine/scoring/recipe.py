"""Every choice on the path from text to verdict, as one frozen value."""

from typing import Annotated, Literal

from msgspec import Meta

from classifier.engine.frozen import Frozen, Probability
from classifier.engine.scoring.event_models import EVENT_MODELS
from classifier.engine.text.feature_config import FeatureConfig, NgramOrder
from classifier.errors import InputError, gettext_noop

RuleName = Literal["best", "ratio", "confidence", "top-k", "vote"]
PriorName = Literal["empirical", "smoothed", "uniform"]
# A named prior, or each label's share.
Prior = PriorName | dict[str, Annotated[float, Meta(ge=0, le=1e12)]]


class LogisticConfig(Frozen, frozen=True):
    # scikit-learn's C: lower keeps the weights smaller.
    flexibility: Annotated[float, Meta(gt=0, le=1e6)] = 0.1
    # How much of its naive Bayes weight a rare feature keeps. A common feature keeps less.
    bayes_share: Probability = 0.25


class LanguageModelConfig(Frozen, frozen=True):
    """The language model reads characters if the features have them, and words otherwise."""

    order: NgramOrder = 3
    kneser_ney: bool = True  # or else add-λ


class Rule(Frozen, frozen=True):
    name: RuleName = "confidence"
    ratio: Annotated[float, Meta(ge=1, le=1e300)] = 10.0
    confidence: Probability = 0.7
    # For top-k and vote. None is the class with the fewest training rows.
    target: str | None = None
    k: Annotated[int, Meta(ge=1, le=500)] = 15
    threshold: float | None = None  # None is the one fitted on held-out rows
    votes: Annotated[int, Meta(ge=0)] = 3


class Recipe(Frozen, frozen=True):
    features: FeatureConfig = FeatureConfig()
    event_model: str = "multinomial"
    smoothing: Annotated[float, Meta(ge=0, le=1e6)] = 1.0
    logistic: LogisticConfig = LogisticConfig()
    language: LanguageModelConfig = LanguageModelConfig()
    prior: Prior = "empirical"
    rule: Rule = Rule()
    # If set, training replaces the rule's confidence with the lowest that reaches this on held-out rows.
    target_accuracy: Probability | None = None
    max_documents_per_class: Annotated[int, Meta(ge=1)] | None = None
    # How many short unpunctuated pieces of each text to fit on too. With none, short input is judged badly.
    fragments: Annotated[int, Meta(ge=0, le=10)] = 0
    # Works from the counts of character bigrams, so the features need those, with edges.
    flag_scrambled: bool = False

    def __post_init__(self) -> None:
        if self.event_model not in EVENT_MODELS:
            raise ValueError(f"unknown event model: {self.event_model}")
        if self.event_model == "complement" and self.smoothing == 0:
            raise InputError(
                gettext_noop(
                    "The complement model needs smoothing above 0, "
                    "or a feature seen in one class is infinite."
                )
            )
        if self.event_model == "language-model":
            _check_language_features(self.features, self.language.order)


def _check_language_features(features: FeatureConfig, order: int) -> None:
    if features.keywords or features.patterns or features.strongest or features.has_position_weights:
        raise InputError(
            gettext_noop(
                "The language model reads every token in order, so it takes no keyword list, patterns, "
                "position weights or limit on the number of features."
            )
        )
    # Bigrams are counted even at order 1, because they hold the ends of sentences.
    counted = range(1, max(order, 2) + 1)
    by_character = features.character_orders == tuple(counted) and not features.has_words
    by_word = not features.character_orders and features.word_order == counted[-1]
    if not (features.edges and (by_character or by_word)):
        raise InputError(
            gettext_noop("The language model reads either characters or words. Choose only one.")
        )
