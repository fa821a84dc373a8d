"""What `classifier.proofreader` gives. Its methods and their results are public; the engine is not."""

from collections.abc import Iterable
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import get_args

from classifier.common.limits import DEFAULT_LIMITS
from classifier.engine.proofreading.marks import LEVELS, Proofreading, Strictness
from classifier.engine.proofreading.reading import Renderings, renderings_of
from classifier.formats.compositions import ClassOptions
from classifier.library.classifiers import as_list
from classifier.workflows.marking.built_in_proofreader import built_in_proofreader
from classifier.workflows.marking.marked_files import Language, marked_files


class Proofreader:
    def __init__(self, strictness: Strictness, allowed: Iterable[str]) -> None:
        if strictness not in LEVELS:
            raise ValueError(f"strictness must be one of {LEVELS}")
        if isinstance(allowed, str):
            raise TypeError("allowed takes a list of words.")
        self._strictness = strictness
        self._allowed = tuple(as_list(allowed))

    def proofread(self, text: str) -> Proofreading:
        return self.proofread_many([text])[0]

    def proofread_many(self, texts: Iterable[str]) -> list[Proofreading]:
        if isinstance(texts, str):
            raise TypeError("proofread_many takes several texts. Give one text to proofread.")
        return built_in_proofreader().proofread(as_list(texts), self._strictness, self._allowed)

    def renderings(self, word: str) -> Renderings:
        """Return how translators rendered a 文言 word, commonest first."""
        return renderings_of(as_list([word])[0], built_in_proofreader().lexicon)

    def mark_files(
        self, path: str | PathLike[str], out: str | PathLike[str], *, language: Language = "zh"
    ) -> list[str]:
        """Write a zip of Word files with comments, and the table. Return what is worth checking."""
        if language not in get_args(Language) or Path(out).resolve() == Path(path).resolve():
            raise ValueError('language must be "zh" or "en", and out must not be the file that is read')
        content = BytesIO()
        with marked_files(
            [Path(path)],
            ClassOptions(),
            strictness=self._strictness,
            allowed=self._allowed,
            language=language,
            limits=DEFAULT_LIMITS,
        ) as hand_back:
            hand_back.write("zip", content)
        Path(out).write_bytes(content.getvalue())
        return [str(notice) for notice in hand_back.notices]
