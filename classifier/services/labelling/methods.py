"""How the queue learns from a single-label corpus, and from a multi-label one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from classifier.common.errors import InputError
from classifier.common.messages import LabellingMessage
from classifier.engine.examples import require_two_classes
from classifier.engine.labelling.figures import AnyFigures, Figures, MultiLabelFigures
from classifier.engine.labelling.learning import Lesson
from classifier.engine.labelling.multi_label_learning import MultiLabelLesson
from classifier.engine.labelling.texts import Text
from classifier.engine.multi_label import recipe as multi_label_recipe
from classifier.engine.text.feature_config import SeedWords
from classifier.models import Corpus
from classifier.services.cards import keys


class Method(ABC):
    preset: str
    figures_type: type[AnyFigures]
    too_few_to_accept: LabellingMessage

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus

    @abstractmethod
    def require_enough(self, labels: list[str]) -> None:
        """Refuse to learn if too few labels have rows or seed words."""

    @abstractmethod
    def lesson(self, texts: Sequence[Text], seed_words: SeedWords) -> Lesson | MultiLabelLesson: ...


class SingleLabelMethod(Method):
    preset = "few-labels"
    figures_type = Figures
    too_few_to_accept = LabellingMessage.TOO_FEW_TO_ACCEPT

    def require_enough(self, labels: list[str]) -> None:
        require_two_classes(labels)

    def lesson(self, texts: Sequence[Text], seed_words: SeedWords) -> Lesson:
        return Lesson(texts, seed_words)


class MultiLabelMethod(Method):
    preset = multi_label_recipe.PRESET
    figures_type = MultiLabelFigures
    too_few_to_accept = LabellingMessage.TOO_FEW_TO_ACCEPT_SETS

    def require_enough(self, labels: list[str]) -> None:
        if not labels:
            raise InputError(LabellingMessage.NOTHING_TO_LEARN)

    def lesson(self, texts: Sequence[Text], seed_words: SeedWords) -> MultiLabelLesson:
        offered = [label.name for label in keys.classes_of(self.corpus)]
        return MultiLabelLesson(texts, seed_words, offered)


def method_for(corpus: Corpus) -> Method:
    return MultiLabelMethod(corpus) if corpus.is_multi_label else SingleLabelMethod(corpus)
