"""A file taken whole: one document, or one word list."""

from classifier.errors import InputError, gettext_noop
from classifier.formats.base import InputFile
from classifier.formats.files.archives import UnpackBudget, without_gzip
from classifier.formats.files.sources import Source
from classifier.formats.files.text_file import TextFile
from classifier.formats.options import ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.problems import explaining_failures
from classifier.formats.registry import format_of
from classifier.limits import DEFAULT_LIMITS, Limits


def read_text(source: Source, *, encoding: str | None = None, limits: Limits = DEFAULT_LIMITS) -> str:
    """The file's text with its line ends untouched, so that offsets into it hold for the file."""
    with explaining_failures(source.name):
        return open_text(source, encoding, limits).whole()


def read_words(source: Source, *, encoding: str | None = None, limits: Limits = DEFAULT_LIMITS) -> list[str]:
    """One entry a line: trimmed, without blanks or repeats, in the file's order."""
    words: dict[str, None] = {}
    size = 0
    with explaining_failures(source.name):
        for line in open_text(source, encoding, limits).lines():
            word = line.lstrip("\ufeff").strip()  # joined lists keep each one's byte-order mark
            if word and word not in words:
                words[word] = None
                size += len(word)
            if size > limits.text_characters:
                raise InputError(
                    gettext_noop(
                        "%(file)s is longer than the limit of %(limit)s characters for a word list."
                    ),
                    file=source.name,
                    limit=f"{limits.text_characters:,}",
                )
    return list(words)


def open_text(source: Source, encoding: str | None, limits: Limits) -> TextFile:
    plan = Plan(ReadOptions(encoding=encoding, plain="document"))
    file = InputFile(without_gzip(source, UnpackBudget(source.name, limits)), plan, limits)
    return format_of(file).text(file)
