from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from classifier.common.errors import InputError
from classifier.common.messages import Message
from classifier.engine.lab.spelling import Speller, count_words
from classifier.formats import ReadOptions, Record, path_sources, read, read_lines
from classifier.formats.files.pipes import open_input
from classifier.formats.registry import DATA_SUFFIXES
from classifier.management.base import WenbaiCommand
from classifier.services.lab import lab_files


class Command(WenbaiCommand):
    help = "Write each line of a file with its spelling corrected."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="standard input if left out")
        parser.add_argument("--corpus", type=Path, metavar="FILE", help="count its words, instead of English")
        parser.add_argument("--encoding", help="such as utf-8 or cp1252")

    def handle(
        self, *args: Any, file: str, corpus: Path | None, encoding: str | None, **options: Any
    ) -> None:
        speller = Speller(count_words(_texts(corpus, encoding))) if corpus else lab_files.built_in_speller()
        refused = 0
        with open_input(file) as stream:
            lines = chain.from_iterable(read_lines(stream, encoding=encoding, limits=settings.LIMITS))
            for number, line in enumerate(lines, 1):
                written, problem = _corrected(speller, line)
                print(written, flush=True)
                if problem:
                    refused += 1
                    self.stderr.write(f"Line {number}: {problem}")
        if refused:
            raise CommandError(f"Lines that could not be corrected: {refused}.")


def _corrected(speller: Speller, line: str | Message) -> tuple[str, Message | None]:
    """Return the line to write, and the reason if it could not be corrected."""
    if isinstance(line, Message):
        return "", line
    try:
        return "".join(token.corrected for token in speller.correct(line)), None
    except InputError as error:
        return line, error.message


def _texts(corpus: Path, encoding: str | None) -> Iterator[str]:
    """Yield the texts whose words are counted: a table's text column, or every line of another file."""
    sources = list(path_sources([corpus]))
    has_tables = any(source.suffix in DATA_SUFFIXES for source in sources)
    options = ReadOptions(encoding=encoding, label_from="none", plain="auto" if has_tables else "lines")
    return (
        f"{row.title}\n{row.text}"
        for row in read(sources, options, settings.LIMITS)
        if isinstance(row, Record)
    )
