import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

import msgspec
from django.core.management.base import CommandError

from classifier.engine.study.concordance import CONTEXT, Hit, Query, first_hits, hits
from classifier.engine.study.passages import Contents, Passage
from classifier.management.base import WenbaiCommand
from classifier.management.books import add_book_arguments, books_in


class Command(WenbaiCommand):
    help = (
        "Write a line for each occurrence of a word: its work, heading, left context, itself and right "
        "context."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("word", metavar="WORD", help="found in either script")
        add_book_arguments(parser)
        way = parser.add_mutually_exclusive_group()
        way.add_argument(
            "--exact", dest="mode", action="store_const", const="exact", help="only as it is typed"
        )
        way.add_argument(
            "--pattern", dest="mode", action="store_const", const="pattern", help="as a regular expression"
        )
        parser.add_argument("--sort", choices=["text", "left", "right"], default="text")
        parser.add_argument(
            "--context", type=int, default=CONTEXT, metavar="N", help="characters on either side"
        )

    def handle(self, *args: Any, word: str, mode: Any, sort: Any, context: int, **options: Any) -> None:
        if not 0 <= context <= 1_000:
            raise CommandError("--context must be from 0 to 1000.")
        query, contents, count = Query(word, mode or "either"), Contents(is_bounded=False), 0

        def passages() -> Iterator[Passage]:
            """Each one's key is where it starts in its book."""
            for book in books_in(options):
                for each in book.chapters:
                    place = contents.place_of(book.work, each.heading, each.number, 0)
                    yield Passage(place, book.text[each.start : each.end], each.start)

        found = hits(query, passages(), context)
        for hit in found if sort == "text" else first_hits(list(found), sort, sys.maxsize):
            sys.stdout.buffer.write(_line(hit, contents, as_json=options["json"]) + b"\n")
            count += 1
        self.stderr.write(f"Hits: {count:,}")


def _line(hit: Hit, contents: Contents, *, as_json: bool) -> bytes:
    place = contents.places[hit.place]
    texts = {
        "work": place.work,
        "heading": place.heading,
        "left": hit.left,
        "text": hit.text,
        "right": hit.right,
    }
    if as_json:
        return msgspec.json.encode(texts | {"start": hit.key + hit.start, "end": hit.key + hit.end})
    return "\t".join(" ".join(text.split()) for text in texts.values()).encode()
