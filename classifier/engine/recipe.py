"""Every choice on the path from text to verdict, as one frozen value."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from classifier.engine.event_models import EVENT_MODELS
from classifier.engine.patterns import MOST_PATTERNS, compiled
from classifier.errors import InputError, gettext_noop

Probability = Annotated[float, Meta(ge=0, le=1)]
Order = Annotated[int, Meta(ge=1, le=3)]
Multiplier = Annotated[float, Meta(gt=0, le=100)]
JiebaMode = Literal["precise", "full", "search"]
RuleName = Literal["best", "ratio", "confidence", "top-k", "vote"]
PriorName = Literal["empirical", "smoothed", "uniform"]
# A named prior, or each label's share.
Prior = PriorName | dict[str, Annotated[float, Meta(ge=0, le=1e12)]]


class Frozen(Struct, frozen=True, forbid_unknown_fields=True):
    """A value that is stored as JSON, and checked against its annotations when it is read back."""


class Features(Frozen, frozen=True):
    character_orders: tuple[Order, ...] = (1, 2, 3)
    # Lets an n-gram record that it begins or ends a run of text, as 也 does in 也│.
    edges: bool = False
    jieba: JiebaMode | None = None
    alphabetic_words: bool = True
    min_count: Annotated[int, Meta(ge=1)] = 1
    # Copies, so that editing a list never changes a model.
    stopwords: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    # Character n-grams cover letters and digits too, and not only Han characters.
    any_script: bool = False
    punctuation: bool = False
    word_order: Order = 1
    # Each is a name in patterns.BUILT_IN, or a regular expression.
    patterns: Annotated[tuple[str, ...], Meta(max_length=MOST_PATTERNS)] = ()
    strongest: Annotated[int, Meta(ge=1)] | None = None
    title_weight: Multiplier = 1.0
    first_sentence_weight: Multiplier = 1.0

    @property
    def has_words(self) -> bool:
        return bool(self.jieba or self.alphabetic_words)

    @property
    def has_position_weights(self) -> bool:
        return self.title_weight != 1 or self.first_sentence_weight != 1

    def __post_init__(self) -> None:
        if not (self.character_orders or self.has_words or self.keywords or self.patterns):
            raise InputError(gettext_noop("A recipe needs at least one kind of feature."))
        if self.word_order > 1 and (not self.has_words or self.jieba in ("full", "search")):
            raise InputError(
                gettext_noop(
                    "Runs of words need words that do not overlap: use precise mode, or alphabetic words."
                )
            )
        for pattern in self.patterns:
            compiled(pattern)


class Logistic(Frozen, frozen=True):
    # scikit-learn's C: lower keeps the weights smaller.
    flexibility: Annotated[float, Meta(gt=0, le=1e6)] = 0.1
    # How much of its naive Bayes weight a rare feature keeps. A common feature keeps less.
    bayes_share: Probability = 0.25


class Language(Frozen, frozen=True):
    """The language model reads characters if the features have them, and words otherwise."""

    order: Order = 3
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
    features: Features = Features()
    event_model: str = "multinomial"
    smoothing: Annotated[float, Meta(ge=0, le=1e6)] = 1.0
    logistic: Logistic = Logistic()
    language: Language = Language()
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


def _check_language_features(features: Features, order: int) -> None:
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
