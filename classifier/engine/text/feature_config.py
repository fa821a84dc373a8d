"""Which kinds of feature to take from a text."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from msgspec import Meta

from classifier.common.errors import InputError
from classifier.common.messages import TrainingMessage
from classifier.engine.frozen import Frozen
from classifier.engine.text.normalise import class_named
from classifier.engine.text.patterns import MAX_PATTERNS, compiled

NgramOrder = Annotated[int, Meta(ge=1, le=3)]
Multiplier = Annotated[float, Meta(gt=0, le=100)]
JiebaMode = Literal["precise", "full", "search"]
# Pairs of a label and a word that suggests it.
SeedWords = tuple[tuple[str, str], ...]


class FeatureConfig(Frozen, frozen=True):
    character_orders: tuple[NgramOrder, ...] = (1, 2, 3)
    # Lets an n-gram record that it begins or ends a run of text, as 也 does in 也│.
    edges: bool = False
    jieba: JiebaMode | None = None
    alphabetic_words: bool = True
    min_count: Annotated[int, Meta(ge=1)] = 1
    # These are copies of word lists, so that editing a list never changes a model.
    stopwords: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    # Character n-grams cover letters and digits too, and not only Han characters.
    any_script: bool = False
    punctuation: bool = False
    word_order: NgramOrder = 1
    # Each is a name in patterns.BUILT_IN, or a regular expression.
    patterns: Annotated[tuple[str, ...], Meta(max_length=MAX_PATTERNS)] = ()
    # If set, only this many features are kept: those with the highest χ² against the class.
    strongest: Annotated[int, Meta(ge=1)] | None = None
    title_weight: Multiplier = 1.0
    first_sentence_weight: Multiplier = 1.0
    # Reads through spacing, invisible characters and readings between Han characters. See layout.py.
    ignore_layout: bool = False
    # A copy of a word list too. All the words of one label make one feature.
    seed_words: SeedWords = ()

    @property
    def seed_labels(self) -> list[str]:
        return sorted({label for label, _ in self.seed_words})

    @property
    def has_words(self) -> bool:
        return bool(self.jieba or self.alphabetic_words)

    @property
    def has_position_weights(self) -> bool:
        return self.title_weight != 1 or self.first_sentence_weight != 1

    def seed_words_as_in(self, classes: Sequence[str]) -> SeedWords:
        """Return the seed words, with each label that names one of the classes spelled as that class is."""
        names = {label: class_named(label, classes) or label for label in self.seed_labels}
        return as_seed_words((names[label], word) for label, word in self.seed_words)

    def __post_init__(self) -> None:
        if not (self.character_orders or self.has_words or self.keywords or self.patterns or self.seed_words):
            raise InputError(TrainingMessage.NO_KIND_OF_FEATURE)
        if self.word_order > 1 and (not self.has_words or self.jieba in ("full", "search")):
            raise InputError(TrainingMessage.OVERLAPPING_WORDS)
        for pattern in self.patterns:
            compiled(pattern)  # This raises InputError if the pattern cannot be used.


def as_seed_words(pairs: Iterable[Sequence[str]]) -> SeedWords:
    """Return the (label, word) pairs sorted and distinct, as a recipe holds them."""
    distinct = {(label, word) for label, word in pairs}
    if not all(label.strip() and word.strip() for label, word in distinct):
        raise InputError(TrainingMessage.BLANK_SEED_WORD)
    return tuple(sorted(distinct))
