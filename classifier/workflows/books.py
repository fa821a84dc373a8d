"""Book files as passages, and the lists of function words that ship with Wenbai."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from classifier.common.messages import TitleMessage
from classifier.engine.study.passages import Contents, Passage
from classifier.formats.book_files import Book

# They are model-written.
FUNCTION_WORDS = {
    "classical": TitleMessage.CLASSICAL_WORDS,
    "early": TitleMessage.EARLY_WORDS,
    "modern": TitleMessage.MODERN_WORDS,
    "cantonese": TitleMessage.CANTONESE_WORDS,
}


def function_words(name: str) -> tuple[str, ...]:
    return tuple(
        (Path(__file__).parents[1] / "data" / "function_words" / f"{name}.txt").read_text("utf-8").split()
    )


def with_distinct_works(books: Iterable[Book]) -> Iterator[Book]:
    seen = set[str]()
    for book in books:
        names = (book.work if number == 1 else f"{book.work} ({number})" for number in count(1))
        seen.add(work := next(name for name in names if name not in seen))
        yield book._replace(work=work)


def book_passages(books: Iterable[Book], contents: Contents) -> Iterator[Passage]:
    """A chapter's key is its place among all the books' chapters."""
    chapters = ((book, chapter) for book in with_distinct_works(books) for chapter in book.chapters)
    for key, (book, chapter) in enumerate(chapters):
        yield Passage(contents.place_of(book.work, chapter.heading, chapter.number, key), chapter.text, key)
