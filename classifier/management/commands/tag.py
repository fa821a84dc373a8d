from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from django.conf import settings

from classifier.engine.lab.tag_counts import Sentence, count_tags
from classifier.engine.lab.tagging import Tagger, score_taggers
from classifier.formats import path_sources
from classifier.formats.tagged import read_tagged
from classifier.management.base import WenbaiCommand
from classifier.management.wildcards import ExpandWildcards


class Command(WenbaiCommand):
    help = "Train three part-of-speech taggers on one file, and test them on another."

    def add_arguments(self, parser: ArgumentParser) -> None:
        for name in ("--train", "--test"):
            parser.add_argument(
                name,
                nargs="+",
                action=ExpandWildcards,
                required=True,
                metavar="FILE",
                help="CoNLL-U or word/TAG",
            )
        parser.add_argument("--json", action="store_true", help="write the figures as JSON")
        parser.add_argument("--encoding", help="such as utf-8, gb18030 or big5")

    def handle(self, *args: Any, train: list[Path], test: list[Path], **options: Any) -> None:
        def sentences(paths: list[Path]) -> Iterator[Sentence]:
            for source in path_sources(paths):
                yield from read_tagged(source, encoding=options["encoding"], limits=settings.LIMITS)

        scores = score_taggers(Tagger(count_tags(sentences(train))), sentences(test))
        if options["json"]:
            self.stdout.write(msgspec.json.encode(scores).decode())
            return
        self.stdout.write(f"Words: {scores.words:,}, of which unknown: {scores.unknown_words:,}")
        self.stdout.write(f"{'tagger':8}{'all':>9}{'known':>9}{'unknown':>9}")
        for name, accuracy in scores.taggers.items():
            shares = ("–" if share is None else f"{share:.2%}" for share in msgspec.structs.astuple(accuracy))
            self.stdout.write(f"{name:8}" + "".join(f"{share:>9}" for share in shares))
