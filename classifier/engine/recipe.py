"""Every choice on the path from text to verdict, as one frozen value."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from classifier.errors import InputError, gettext_noop

Probability = Annotated[float, Meta(ge=0, le=1)]
JiebaMode = Literal["precise", "full", "search"]
RuleName = Literal["best", "ratio", "confidence"]
PriorName = Literal["empirical", "smoothed", "uniform"]
# A named prior, or each label's share.
Prior = PriorName | dict[str, Annotated[float, Meta(ge=0, le=1e12)]]


class Frozen(Struct, frozen=True, forbid_unknown_fields=True):
    """A value that is stored as JSON, and checked against its annotations when it is read back."""


class Features(Frozen, frozen=True):
    character_orders: tuple[Annotated[int, Meta(ge=1, le=3)], ...] = (1, 2, 3)
    # Lets an n-gram record that it begins or ends a run of text, as 也 does in 也│.
    edges: bool = False
    jieba: JiebaMode | None = None
    alphabetic_words: bool = True
    min_count: Annotated[int, Meta(ge=1)] = 1
    # Copies, so that editing a list never changes a model.
    stopwords: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not (self.character_orders or self.jieba or self.alphabetic_words or self.keywords):
            raise InputError(gettext_noop("A recipe needs at least one kind of feature."))


class Logistic(Frozen, frozen=True):
    # scikit-learn's C: lower keeps the weights smaller.
    flexibility: Annotated[float, Meta(gt=0, le=1e6)] = 0.1
    # How much of its naive Bayes weight a rare feature keeps. A common feature keeps less.
    bayes_share: Probability = 0.25


class Rule(Frozen, frozen=True):
    name: RuleName = "confidence"
    ratio: Annotated[float, Meta(ge=1, le=1e300)] = 10.0
    confidence: Probability = 0.7


class Recipe(Frozen, frozen=True):
    features: Features = Features()
    event_model: Literal["multinomial", "presence", "nb-logistic"] = "multinomial"
    smoothing: Annotated[float, Meta(ge=0, le=1e6)] = 1.0
    logistic: Logistic = Logistic()
    prior: Prior = "empirical"
    rule: Rule = Rule()
    # If set, training replaces the rule's confidence with the lowest that reaches this on held-out rows.
    target_accuracy: Probability | None = None
    max_documents_per_class: Annotated[int, Meta(ge=1)] | None = None
    # How many short unpunctuated pieces of each text to fit on too. With none, short input is judged badly.
    fragments: Annotated[int, Meta(ge=0, le=10)] = 0
    # Works from the counts of character bigrams, so the features need those, with edges.
    flag_scrambled: bool = False
