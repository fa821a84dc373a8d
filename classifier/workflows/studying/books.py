"""Turns book files into the passages that a study reads."""

from collections.abc import Container, Iterable, Iterator
from itertools import count

from classifier.engine.study.passages import Contents, Passage
from classifier.formats.book_files import Book


def unused_name(work: str, taken: Container[str]) -> str:
    """Return the work's name, with a number added if it is taken."""
    name = work
    numbers = count(2)
    while name in taken:
        name = f"{work} ({next(numbers)})"
    return name


def with_distinct_works(books: Iterable[Book]) -> Iterator[Book]:
    """Yield the books, with a number added to the name of a work that an earlier one has taken."""
    taken = set[str]()
    for book in books:
        work = unused_name(book.work, taken)
        taken.add(work)
        yield book._replace(work=work)


def book_passages(books: Iterable[Book], contents: Contents) -> Iterator[Passage]:
    """Yield a passage for each chapter. Its key is its place among all the books' chapters."""
    chapters = ((book, chapter) for book in with_distinct_works(books) for chapter in book.chapters)
    for key, (book, chapter) in enumerate(chapters):
        place = contents.place_of(book.work, chapter.heading, chapter.number, key)
        yield Passage(place, chapter.text, key)
