import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from django.core.management.base import CommandError

from classifier.engine.study.concordance import CONTEXT, Hit, Query, first_hits, hits
from classifier.engine.study.passages import Contents, Passage
from classifier.formats.book_files import Book
from classifier.management.base import WenbaiCommand
from classifier.management.books import add_book_arguments, books_in


class Command(WenbaiCommand):
    help = (
        "Write a line for each occurrence of a word: its work, heading, left context, itself and right "
        "context."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "word", metavar="WORD", help="it is found in simplified and traditional characters alike"
        )
        add_book_arguments(parser)
        matching = parser.add_mutually_exclusive_group()
        matching.add_argument(
            "--exact", dest="mode", action="store_const", const="exact", help="only as it is typed"
        )
        matching.add_argument(
            "--pattern", dest="mode", action="store_const", const="pattern", help="as a regular expression"
        )
        matching.add_argument(
            "--whole-word", dest="mode", action="store_const", const="word", help="as jieba cuts the text"
        )
        parser.add_argument("--front-matter", action="store_true", help="search prefaces and the like too")
        parser.add_argument(
            "--sort",
            choices=["text", "left", "right"],
            default="text",
            help="order the hits as in the text, or by what stands to their left or right",
        )
        parser.add_argument(
            "--context", type=int, default=CONTEXT, metavar="N", help="characters on either side"
        )

    def handle(self, *args: Any, word: str, mode: Any, sort: Any, context: int, **options: Any) -> None:
        if not 0 <= context <= 1_000:
            raise CommandError("--context must be from 0 to 1000.")
        query = Query(word, mode or "either")
        contents = Contents(is_bounded=False)

        left_out = 0

        def wanted(found: Iterable[Hit]) -> Iterator[Hit]:
            nonlocal left_out
            for hit in found:
                if options["front_matter"] or contents.places[hit.place].number:
                    yield hit
                else:
                    left_out += 1

        all_hits: Iterable[Hit] = wanted(hits(query, _passages(books_in(options), contents), context))
        if sort != "text":
            all_hits = first_hits(list(all_hits), sort, sys.maxsize)
        count = 0
        for hit in all_hits:
            sys.stdout.buffer.write(_line(hit, contents, as_json=options["json"]) + b"\n")
            count += 1
        self.stderr.write(f"Hits: {count:,}")
        if left_out:
            self.stderr.write(f"Hits in front matter, which --front-matter would add: {left_out:,}")


def _passages(books: Iterable[Book], contents: Contents) -> Iterator[Passage]:
    """Yield the chapters. Each one's key is where it starts in its book."""
    for book in books:
        for chapter in book.chapters:
            place = contents.place_of(book.work, chapter.heading, chapter.number, 0)
            yield Passage(place, book.text[chapter.start : chapter.end], chapter.start)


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
