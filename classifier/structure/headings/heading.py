"""A line that heads a chapter, or may do so."""

from enum import Enum, auto
from typing import NamedTuple


class Rank(Enum):
    """Tells what a heading's wording says that it heads."""

    PART = auto()  # 卷一, 第一部
    CHAPTER = auto()  # 第一回, 学而第一
    SECTION = auto()  # 第一节, 第一则
    ITEM = auto()  # 1、 or 一, which may as well be in a list
    UNNUMBERED = auto()  # 番外, or a heading that the file or the user names
    MATTER = auto()  # a preface, an afterword and the like


class Heading(NamedTuple):
    line: int  # from 0
    text: str
    rank: Rank = Rank.UNNUMBERED
    shape: str = ""  # what the headings of one series share, such as 回
    number: int | None = None
    title: str = ""  # all that follows the number
    is_doubtful: bool = False  # It reads like a sentence, so only its place in a series can vouch for it.
    joins_next: bool = False  # It names a part, and is no chapter itself.
    span: tuple[int, int] | None = None  # its place in the line, if it shares the line with a paragraph

    @property
    def is_matter(self) -> bool:
        return self.rank is Rank.MATTER

    @property
    def is_chapter(self) -> bool:
        return not (self.is_matter or self.joins_next)

    @property
    def position(self) -> tuple[int, int]:
        return self.line, self.span[0] if self.span else 0

    def follows(self, other: "Heading") -> bool:
        """Say whether this heading's number is the next after the other's."""
        return other.number is not None and self.number == other.number + 1
