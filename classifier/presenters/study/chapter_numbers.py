"""Turns a chapter's position, which is what is stored, into the number that its book gives it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Protocol

from classifier.structure.headings.numbering import own_numbers


class _Chapter(Protocol):
    @property
    def work(self) -> str: ...
    @property
    def heading(self) -> str | None: ...
    @property
    def number(self) -> int | None: ...


class ChapterNumbers:
    def __init__(self, chapters: Iterable[_Chapter]) -> None:
        headings: dict[str, dict[int, str]] = defaultdict(dict)  # by work and position
        for chapter in chapters:
            if chapter.number:
                headings[chapter.work][chapter.number] = chapter.heading or ""
        self._own: dict[str, dict[int, float]] = {}
        for work, by_position in headings.items():
            positions = sorted(by_position)
            numbers = own_numbers([by_position[position] for position in positions])
            if numbers and numbers != positions:
                self._own[work] = dict(zip(positions, numbers, strict=True))

    @property
    def renumbered_works(self) -> list[str]:
        """Return the works whose own numbers are not their chapters' positions."""
        return list(self._own)

    def of(self, work: str, position: int) -> float:
        return self._own.get(work, {}).get(position, position)

    def span(self, work: str, first: int, last: int) -> str:
        return f"{self.of(work, first)}–{self.of(work, last)}"
