import sys
from argparse import ArgumentParser
from typing import Any

import msgspec

import classifier
from classifier.engine.study.passages import Contents
from classifier.engine.study.profile import profile
from classifier.management.base import WenbaiCommand, add_model_argument, load_model
from classifier.management.books import add_book_arguments, add_out_argument, books_in, show
from classifier.presenters.study.profile_exhibit import ProfileExhibit
from classifier.workflows.studying.books import book_passages


class Command(WenbaiCommand):
    help = "Measure each chapter's share of every class."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_book_arguments(parser)
        add_model_argument(parser)
        add_out_argument(parser)
        parser.add_argument(
            "--front-matter", action="store_true", help="give it a JSON line too, with the number 0"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        contents = Contents(is_bounded=False)
        model = load_model(options["model"])
        result = profile(model, book_passages(books_in(options), contents), contents)
        show(ProfileExhibit(result, str).exhibit(options["model"], classifier.__version__), options)
        for part in result.front_matter:
            self.stderr.write(f"Listed apart: {part.work} {part.heading} ({part.characters:,} characters)")
        if options["json"]:
            chapters = (
                [*result.chapters, *result.front_matter] if options["front_matter"] else result.chapters
            )
            lines = sorted(chapters, key=lambda chapter: chapter.key)
            sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(lines))
