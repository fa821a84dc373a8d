"""Every choice on the path from text to verdict, as one frozen value."""

from collections.abc import Sequence
from math import inf
from typing import Annotated, Literal

from msgspec import Meta

from classifier.common.errors import InputError
from classifier.common.messages import TrainingMessage
from classifier.engine.frozen import Frozen, Probability
from classifier.engine.scoring.event_models.registry import event_model_of
from classifier.engine.scoring.hyperparameters import Hyperparameters

RuleName = Literal["best", "ratio", "confidence", "top-k", "vote"]
PriorName = Literal["empirical", "smoothed", "uniform"]
# A named prior, or each label's share.
Prior = PriorName | dict[str, Annotated[float, Meta(ge=0, le=1e12)]]


class Rule(Frozen, frozen=True):
    name: RuleName = "confidence"
    ratio: Annotated[float, Meta(ge=1, le=1e300)] = 10.0
    confidence: Probability = 0.7
    # For top-k and vote. None is the class with the fewest training rows.
    target: str | None = None
    k: Annotated[int, Meta(ge=1, le=500)] = 15
    threshold: float | None = None  # None is the one fitted on held-out rows
    votes: Annotated[int, Meta(ge=0)] = 3  # The target needs more sentences than this.


class Recipe(Hyperparameters, frozen=True):
    prior: Prior = "empirical"
    rule: Rule = Rule()
    # If set, training replaces the rule's confidence with the lowest that reaches this on held-out rows.
    target_accuracy: Probability | None = None
    max_documents_per_class: Annotated[int, Meta(ge=1)] | None = None
    # How many short unpunctuated excerpts of each text to fit on too, so that short input is handled well.
    fragments: Annotated[int, Meta(ge=0, le=10)] = 0
    # Works from the counts of character bigrams, so the features need those, with edges.
    flag_scrambled: bool = False
    # Leaves mojibake, repetition and other languages than Chinese undecided. See junk.py.
    flag_junk: bool = False
    # Leaves a text undecided if its parts clearly disagree. See mixing.py.
    flag_mixed: bool = False
    # Classes whose texts normally have sentences like those of the others. A model need not have them.
    in_between: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        event_model = event_model_of(self)
        event_model.validate(self)
        if self.features.seed_words and self.smoothing == 0 and not event_model.learned:
            raise InputError(TrainingMessage.SEED_WORDS_NEED_SMOOTHING)

    def check_labels(self, labels: Sequence[str]) -> None:
        """Raise InputError if a typed prior or a target class does not fit these classes."""
        check_prior(self.prior, labels)
        check_target(self.rule, labels)


def check_prior(prior: Prior, labels: Sequence[str]) -> None:
    if not isinstance(prior, dict):
        return
    if prior.keys() != set(labels) or not all(0 < share < inf for share in prior.values()):
        raise InputError(TrainingMessage.BAD_PRIOR, labels=", ".join(labels))


def check_target(rule: Rule, labels: Sequence[str]) -> None:
    if rule.target is not None and rule.target not in labels:
        raise InputError(TrainingMessage.UNKNOWN_TARGET, label=rule.target, labels=", ".join(labels))
