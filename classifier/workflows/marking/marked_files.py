"""From a class's files on disk to what is handed back, for the command and the Python library."""

import gettext
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from classifier.common.limits import Limits
from classifier.common.messages import Message
from classifier.common.paths import LOCALE
from classifier.engine.proofreading.marks import Strictness
from classifier.formats import path_sources
from classifier.formats.compositions import ClassOptions, open_class, read_compositions, with_distinct_names
from classifier.workflows.marking.hand_back import HandBack
from classifier.workflows.marking.marked_compositions import mark_all

Language = Literal["zh", "en"]


@contextmanager
def marked_files(
    paths: Sequence[Path],
    options: ClassOptions,
    *,
    strictness: Strictness,
    allowed: tuple[str, ...],
    language: Language,
    limits: Limits,
) -> Iterator[HandBack]:
    """Mark the compositions in some files, which stay open until the `with` block ends."""
    sources = list(path_sources(paths))
    notices: list[Message] = []
    compositions = with_distinct_names(read_compositions(sources, options, limits, notices.append))
    translate = gettext.translation("django", LOCALE, ["zh_Hans"]).gettext if language == "zh" else str
    with open_class(sources, limits) as originals:
        marked = mark_all(compositions, strictness, allowed)
        yield HandBack(marked, notices, lambda: originals, translate, limits)
