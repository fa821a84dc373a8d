"""An n-gram language model for each class: a token's probability depends on the tokens before it."""

from collections.abc import Mapping
from typing import Any

from classifier.common.errors import InputError
from classifier.common.messages import TrainingMessage, gettext_noop
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.event_models.base import EventModel, Formula
from classifier.engine.scoring.event_models.language_scorer import LanguageScorer
from classifier.engine.scoring.event_models.language_weights import LanguageWeights
from classifier.engine.scoring.hyperparameters import Hyperparameters, LanguageModelConfig
from classifier.engine.scoring.scorer import Scorer
from classifier.engine.scoring.weights import Weights


class LanguageModel(EventModel):
    settings = ("by_word", *LanguageModelConfig.__struct_fields__)
    needs_every_feature = True
    has_perplexity = True

    def weights(self, counts: Counts, config: Hyperparameters) -> Weights:
        return LanguageWeights(counts, config)

    def scorer(self, counts: Counts, weights: Weights, config: Hyperparameters) -> Scorer:
        assert isinstance(weights, LanguageWeights)
        return LanguageScorer(weights, config.features)

    def formula(self, counts: Counts) -> Formula:
        note = gettext_noop(
            "Each row scores its last token, given the ones before it. "
            "│ marks the start or end of a clause, and ? a token that the model does not know."
        )
        return Formula((note,))

    def implied_settings(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        by_word = settings["by_word"]
        orders = _counted_orders(settings["order"])
        return {
            "edges": True,
            "any_script": True,
            "character_orders": () if by_word else orders,
            "jieba": "precise" if by_word else None,
            "alphabetic_words": by_word,
            "word_order": orders[-1] if by_word else 1,
        }

    def ignored_settings(self, config: Hyperparameters) -> set[str]:
        ignored = {
            "character_orders",
            "word_order",
            "patterns",
            "strongest",
            "title_weight",
            "first_sentence_weight",
        }
        if config.language.kneser_ney:
            ignored.add("smoothing")
        return ignored

    def validate(self, config: Hyperparameters) -> None:
        features = config.features
        orders = _counted_orders(config.language.order)
        if features.seed_words:
            raise InputError(TrainingMessage.LANGUAGE_MODEL_TAKES_NO_SEED_WORDS)
        if features.keywords or features.patterns or features.strongest or features.has_position_weights:
            raise InputError(TrainingMessage.LANGUAGE_MODEL_TAKES_NO_LISTS)
        by_character = features.character_orders == orders and not features.has_words
        by_word = not features.character_orders and features.word_order == orders[-1]
        if not (features.edges and (by_character or by_word)):
            raise InputError(TrainingMessage.CHARACTERS_OR_WORDS)


def _counted_orders(order: int) -> tuple[int, ...]:
    """Return the orders to count. Bigrams are counted even at order 1, for the ends of sentences."""
    return tuple(range(1, max(order, 2) + 1))
