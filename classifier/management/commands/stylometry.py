import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import msgspec
from django.core.management.base import CommandError

import classifier
from classifier.engine.study.passages import Contents
from classifier.engine.study.style import MAX_FEATURES, StyleCounts, delta_table
from classifier.management.base import WenbaiCommand
from classifier.management.books import add_book_arguments, add_out_argument, books_in, show
from classifier.management.reading import words_in
from classifier.presenters.study.style_exhibit import style_exhibit
from classifier.services.study.styles import StyleParams
from classifier.workflows.studying.books import book_passages
from classifier.workflows.studying.function_words import FUNCTION_WORDS, function_words


class Command(WenbaiCommand):
    help = "Compare the style of books' chapters, and find where it changes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_book_arguments(parser)
        add_out_argument(parser)
        parser.add_argument(
            "--unit",
            choices=["characters", "words"],
            default="characters",
            help="what to count (default: characters)",
        )
        parser.add_argument(
            "--features", type=int, default=100, metavar="N", help="count the N commonest (default: 100)"
        )
        parser.add_argument(
            "--words", metavar="LIST", help=f"count these instead: a file, or {', '.join(FUNCTION_WORDS)}"
        )
        parser.add_argument(
            "--delta",
            choices=["burrows", "cosine"],
            default="burrows",
            help="the measure of distance (default: burrows)",
        )

    def handle(
        self, *args: Any, unit: Any, features: int, words: str | None, delta: Any, **options: Any
    ) -> None:
        listed = _listed_words(words) if words else ()
        feature_count = len(listed) if words else features
        if not 2 <= feature_count <= MAX_FEATURES:
            raise CommandError(f"Style takes from 2 to {MAX_FEATURES} features, or a list of as many words.")
        contents = Contents(is_bounded=False)
        passages = book_passages(books_in(options), contents)
        style = StyleCounts(passages, contents, unit, listed).style(feature_count)
        params = StyleParams([], unit=unit, features=features, delta=delta)
        exhibit = style_exhibit(
            style, params, word_list=words or "", release=classifier.__version__, address=str, search=str
        )
        show(exhibit, options)
        if options["json"]:
            deltas = delta_table(style.z_scores, delta).round(6).tolist()
            sys.stdout.buffer.write(
                msgspec.json.encode(msgspec.to_builtins(style) | {"delta": deltas}) + b"\n"
            )


def _listed_words(name: str) -> tuple[str, ...]:
    """Return the words of a built-in list, or else of the file with this name."""
    return function_words(name) if name in FUNCTION_WORDS else words_in([Path(name)])
