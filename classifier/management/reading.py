"""Input that several commands take alike: standard input, and files of words."""

import sys
from collections.abc import Iterable
from pathlib import Path

from django.conf import settings

from classifier.common.messages import Message
from classifier.formats import path_sources, read_words


def print_notice(notice: Message) -> None:
    print(notice, file=sys.stderr)


def words_in(paths: Iterable[Path]) -> tuple[str, ...]:
    return tuple(
        word
        for source in path_sources(paths)
        for word in read_words(source, limits=settings.LIMITS, on_notice=print_notice)
    )
