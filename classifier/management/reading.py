"""Input that several commands take alike: standard input, and files of words."""

import sys
from collections.abc import Collection, Iterable
from pathlib import Path

from django.conf import settings

from classifier.common.messages import Message
from classifier.formats import path_sources, read_seed_words, read_words


def print_notice(notice: Message) -> None:
    print(notice, file=sys.stderr)


def words_in(paths: Iterable[Path]) -> tuple[str, ...]:
    return tuple(
        word
        for source in path_sources(paths)
        for word in read_words(source, limits=settings.LIMITS, on_notice=print_notice)
    )


def seed_words_in(paths: Iterable[Path], labels: Collection[str] = ()) -> tuple[tuple[str, str], ...]:
    """Return the files' pairs of label and word, sorted. `labels` help to read a table without a header."""
    pairs = {
        pair
        for source in path_sources(paths)
        for pair in read_seed_words(source, labels=labels, limits=settings.LIMITS, on_notice=print_notice)
    }
    return tuple(sorted(pairs))
