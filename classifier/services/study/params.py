"""What every kind of study is asked to do. Each kind adds its own settings, in its own module."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct

from classifier.common.messages import Message
from classifier.models import Corpus, Project
from classifier.services.study.reading import Reading


class StudyParams(Struct, frozen=True, tag_field="kind"):
    corpus_ids: list[int]

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    def name(self, sources: Iterable[Corpus]) -> str:
        """Return the name of what is studied."""
        return ", ".join(corpus.name for corpus in sources)

    def as_now(self) -> "StudyParams":
        """Return these settings with the present names of what they refer to."""
        return self

    def check(self, project: Project) -> None:
        """Refuse settings that cannot work, before a job is queued."""
        raise NotImplementedError

    def analyse(self, reading: Reading) -> tuple[Any, Message | None]:
        """Return the result, and the name of the model or word list that it used."""
        raise NotImplementedError

    def form_values(self) -> dict[str, Any]:
        """Return these settings by the names of the form's fields."""
        return msgspec.to_builtins(self)
