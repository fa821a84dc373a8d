"""The style of some works, with the project's other books as controls."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta

from classifier.common.errors import GoneError, InputError
from classifier.common.messages import Message, StudyMessage, TitleMessage
from classifier.engine.study.style import MAX_FEATURES, Style, StyleCounts
from classifier.engine.study.tokens import Unit
from classifier.models import Corpus, Project
from classifier.services.corpora import corpora
from classifier.services.study.groups import require_work
from classifier.services.study.params import StudyParams
from classifier.services.study.reading import Reading, book_corpora
from classifier.services.trained_models import trained_models
from classifier.workflows.studying.function_words import FUNCTION_WORDS, function_words

Delta = Literal["burrows", "cosine"]


class StyleParams(StudyParams, frozen=True, tag="style"):
    unit: Unit = "characters"
    work: str = ""
    features: Annotated[int, Meta(ge=2, le=MAX_FEATURES)] = 100
    word_list: str = ""  # a list's id, or a key of FUNCTION_WORDS
    delta: Delta = "burrows"

    def name(self, sources: Iterable[Corpus]) -> str:
        return self.work or super().name(sources)

    def check(self, project: Project) -> None:
        _word_list(project, self.word_list)  # This refuses a list that is gone, or of the wrong size.
        if self.work:
            require_work(list(project.corpora.filter(pk__in=self.corpus_ids)), self.work)

    def analyse(self, reading: Reading) -> tuple[Style, Message | None]:
        """Analyse the chosen works' style, with every other work of the project's books as a control."""
        project = reading.run.job.project
        name, listed = _word_list(project, self.word_list)
        features = MAX_FEATURES if listed else self.features
        chosen = (row.passage for row in reading.rows(0, 0.5, self.work))
        style = StyleCounts(chosen, reading.contents, self.unit, listed).style(features)

        studied_works = {place.work for place in style.chapters}
        control_ids = set(book_corpora(project))
        if self.work:  # The chosen corpora may hold other works too.
            control_ids.update(self.corpus_ids)
        reading.controls = corpora.corpora_in(reading.moment, project, control_ids)
        others = Reading(reading.run, reading.moment, reading.controls)
        controls = (row.passage for row in others.rows(0.5, 1) if row.work not in studied_works)
        control_counts = StyleCounts(controls, others.contents, self.unit, listed)
        style.works += control_counts.splits(features, is_control=True)
        return style, name


def _word_list(project: Project, key: str) -> tuple[Message | None, tuple[str, ...]]:
    """Return the name and the words of a built-in list or a project's list. An empty key has neither."""
    if not key:
        return None, ()
    if key in FUNCTION_WORDS:
        return Message(FUNCTION_WORDS[key]), function_words(key)
    word_list = project.word_lists.filter(pk=key).first() if trained_models.is_id(key) else None
    if not word_list:
        raise GoneError
    if not 2 <= len(word_list.bare_words) <= MAX_FEATURES:
        raise InputError(StudyMessage.STYLE_LIST_SIZE, limit=MAX_FEATURES)
    return Message(TitleMessage.OWN_NAME, name=word_list), tuple(word_list.bare_words)
