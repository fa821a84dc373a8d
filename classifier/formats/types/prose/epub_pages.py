"""The pages of an EPUB book, with the headings that its table of contents states and without its notes."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from classifier.common.messages import DocumentMessage
from classifier.formats.files.packages import resolved
from classifier.formats.files.text_file import TextFile
from classifier.formats.types.prose.html import HtmlText

# Matches the text of a link to a note, such as [1], 〔12〕 or ③.
_NOTE_MARK = re.compile(r"[\[〔【(（]注?\d{1,4}[\]〕】)）]|[①-⑳]")
# Matches what may differ between a title on its page and in the contents: spaces and punctuation.
_NOT_A_LETTER = re.compile(r"[\W_]+")
_MAX_TITLE_EXCESS = 8  # letters that a page may add to its title, such as 第一章


class Entry(NamedTuple):
    title: str
    depth: int  # from 1


Target = tuple[str, str]  # a page, and an id in it or "" for its top
Contents = dict[Target, list[Entry]]


class _Link(NamedTuple):
    target: Target
    start: int  # among the parts of the line
    is_mark: bool  # by its own declaration


class BookText(HtmlText):
    def __init__(self, contents: Contents) -> None:
        super().__init__()
        self._contents = contents
        self._deepest = max((entry.depth for entries in contents.values() for entry in entries), default=0)
        self._page = ""
        self._waiting: list[Entry] = []  # whose place has been reached, and whose title is yet to come
        self._after_line: list[Entry] = []  # whose place is inside the line in hand
        self._rest_of_title = ""  # when a page prints a title on two lines
        self._link: _Link | None = None
        self._notes: set[Target] = set()  # that marks have pointed to
        self._is_note = self._has_text = False  # of the line in hand

    def page_pieces(self, page: str, markup: TextFile) -> Iterator[str]:
        self._page = page
        self._reach(self._contents.pop((page, ""), []))
        return self.pieces(markup)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        super().start(tag, attributes)
        anchor = attributes.get("id") or attributes.get("name")
        if anchor:
            entries = self._contents.pop((self._page, anchor), [])
            if self._has_text:
                self._after_line += entries
            else:
                self._reach(entries)
                self._is_note |= (self._page, anchor) in self._notes and self.is_reading
        page, _, anchor = attributes.get("href", "").partition("#")
        if tag == "a" and anchor:
            target = resolved(page, beside=self._page) if page else self._page, unquote(anchor)
            is_mark = "noteref" in attributes.get("epub:type", "")
            self._link = _Link(target, len(self._line), is_mark) if self._has_text else None

    def end(self, tag: str) -> None:
        if tag == "a" and self._link:
            target, start, is_mark = self._link
            self._link = None
            if is_mark or _NOTE_MARK.fullmatch("".join(self._line[start:]).strip()):
                self._notes.add(target)
                del self._line[start:]
        super().end(tag)

    def data(self, text: str) -> None:
        super().data(text)
        if not self._has_text and self.is_reading and text.strip():
            self._has_text = True

    def end_line(self) -> None:
        super().end_line()
        self._has_text = False
        self._reach(self._after_line)
        self._after_line = []

    def add_line(self, text: str) -> None:
        is_note, self._is_note = self._is_note, False
        rest_of_title, self._rest_of_title = self._rest_of_title, ""
        if is_note:
            self.omissions[DocumentMessage.NOTES_LEFT_OUT] += 1
        elif self._waiting:
            self._add_first_line(text)
        elif not rest_of_title or _letters(text) != rest_of_title:
            # A heading that the contents leave out ranks below all that they list.
            self.write_line(text, self.level and self._deepest + self.level)

    def _reach(self, entries: list[Entry]) -> None:
        """Await these titles. An earlier one that had no text is dropped, unless it holds them."""
        for entry in entries:
            self._waiting = [*(each for each in self._waiting if each.depth < entry.depth), entry]

    def _add_first_line(self, text: str) -> None:
        """Write the titles that are awaited, from the page if it prints them and else from the contents."""
        letters = _letters(text)
        while self._waiting:
            entry = self._waiting.pop(0)
            title = _letters(entry.title)
            if letters and letters != title and title.startswith(letters):
                self._rest_of_title = title.removeprefix(letters)
                self.write_line(entry.title, entry.depth)
                return
            is_title = letters == title or (self.level and not self._waiting)
            is_short = len(letters) <= len(title) + _MAX_TITLE_EXCESS and not text.endswith(tuple("。！？”"))
            is_alike = letters and (letters.endswith(title) or title.endswith(letters))
            if is_title or (is_short and is_alike):
                self.write_line(text, entry.depth)
                return
            self.write_line(entry.title, entry.depth)
        self.write_line(text, 0)


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text).casefold()
