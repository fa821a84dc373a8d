import sys
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from django.conf import settings
from django.core.management.base import CommandError

import classifier
from classifier.engine.study.passages import Contents
from classifier.engine.study.style import MAX_FEATURES, StyleCounts, delta_table
from classifier.formats import path_sources, read_words
from classifier.management.base import WenbaiCommand
from classifier.management.books import add_book_arguments, add_out_argument, books_in, show
from classifier.presenters.study.style_exhibit import StyleExhibit
from classifier.services.study.params import StudyParams
from classifier.workflows.studying.books import book_passages
from classifier.workflows.studying.function_words import FUNCTION_WORDS, function_words


class Command(WenbaiCommand):
    help = "Compare the style of books' chapters, and find where it changes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_book_arguments(parser)
        add_out_argument(parser)
        parser.add_argument("--unit", choices=["characters", "words"], default="characters")
        parser.add_argument(
            "--features", type=int, default=100, metavar="N", help="how many of the commonest"
        )
        parser.add_argument(
            "--words", metavar="LIST", help=f"count these instead: a file, or {', '.join(FUNCTION_WORDS)}"
        )
        parser.add_argument("--delta", choices=["burrows", "cosine"], default="burrows")

    def handle(
        self, *args: Any, unit: Any, features: int, words: str | None, delta: Any, **options: Any
    ) -> None:
        listed = _listed(words) if words else ()
        if not 2 <= (len(listed) if words else features) <= MAX_FEATURES:
            raise CommandError(f"Style takes from 2 to {MAX_FEATURES} features, or a list of as many words.")
        contents = Contents(is_bounded=False)
        found = StyleCounts(book_passages(books_in(options), contents), contents, unit, listed).style(
            len(listed) or features
        )
        params = StudyParams("style", [], unit=unit, features=features, delta=delta)
        show(StyleExhibit(found, params, str, str).exhibit(words or "", classifier.__version__), options)
        if options["json"]:
            deltas = delta_table(found.z_scores, delta).round(6).tolist()
            sys.stdout.buffer.write(
                msgspec.json.encode(msgspec.to_builtins(found) | {"delta": deltas}) + b"\n"
            )


def _listed(name: str) -> tuple[str, ...]:
    if name in FUNCTION_WORDS:
        return function_words(name)
    say = partial(print, file=sys.stderr)
    return tuple(
        word
        for each in path_sources([Path(name)])
        for word in read_words(each, limits=settings.LIMITS, on_notice=say)
    )
