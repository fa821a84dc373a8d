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
        found = profile(load_model(options["model"]), book_passages(books_in(options), contents), contents)
        show(ProfileExhibit(found, str).exhibit(options["model"], classifier.__version__), options)
        for each in found.front_matter:
            self.stderr.write(f"Listed apart: {each.work} {each.heading} ({each.characters:,} characters)")
        if options["json"]:
            lines = sorted(
                [*found.chapters, *found.front_matter * options["front_matter"]], key=lambda each: each.key
            )
            sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(lines))
