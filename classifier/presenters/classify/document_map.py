"""A classified document, arranged for its page. Its HTML is joined here: a template is too slow."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from heapq import nlargest
from html import escape
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from classifier.engine.documents.pieces import Document
from classifier.engine.scoring.rules import JUNK, Outcome
from classifier.presenters.numbers import chance, percent
from classifier.presenters.refusals import refusal
from classifier.presenters.tones import tone

_CELLS = 150
_MIN_HEIGHT = 0.2
_MAX_BANDS = 6
# A page shows one part of a long document. A piece's markup grows with its classes' names.
PART_CHARACTERS, _PART_MARKUP_BYTES, _BYTES_PER_PIECE = 40_000, 400_000, 170
# The browser lays out only the blocks that are in sight, so even one long paragraph is cut into blocks.
_BLOCK_CHARACTERS = 3_000
_SHARES_PER_PARAGRAPH = 3


class Share(NamedTuple):
    label: str
    column: int
    tone: int
    share: float
    pieces: int


class Band(NamedTuple):
    """A class's part of one cell of the strip, in percent of the strip."""

    tone: int
    y: float
    height: float


class Cell(NamedTuple):
    piece: int
    x: float
    width: float
    bands: list[Band]


class DocumentMap:
    """The shares and the strip are of the whole document, and the text is of the part that has `piece`.

    Shares are of the characters in pieces that favour a class, decided or not.
    """

    def __init__(self, document: Document, piece: int = 0) -> None:
        self._document, self._labels = document, document.model.labels
        self._favoured, self._lengths = document.predictions.favoured, document.ends - document.starts
        self._offsets = np.cumsum(self._lengths) - self._lengths
        self.pieces, self._characters = len(self._lengths), document.characters()
        self.was_wrapped = document.text != document.original
        outcomes = document.predictions.outcomes
        self.junk = int(np.isin(outcomes, JUNK).sum())
        self.undecided = int((outcomes != Outcome.DECIDED).sum()) - self.junk
        self.tipped = int((self._favoured != document.alone.favoured).sum())
        self.shares = self._shares(0, self.pieces)
        total = max(int(self._lengths.sum()), 1)
        firsts = np.unique(self._offsets * _CELLS // total, return_index=True)[1].tolist()
        self.cells = [
            self._cell(*pair, total) for pair in zip(firsts, [*firsts[1:], self.pieces], strict=False)
        ]
        bounds = self._part_bounds()
        self.part, self.parts = bisect_right(bounds[:-1], piece), len(bounds) - 1
        self.first, self._last = bounds[self.part - 1 : self.part + 1]
        self.previous = bounds[self.part - 2] if self.part > 1 else None
        self.next = self._last if self.part < self.parts else None
        self.is_cut = bool((self._lengths[self.first : self._last] > PART_CHARACTERS).any())
        self.window = self._cell(self.first, self._last, total) if self.parts > 1 else None

    def _part_bounds(self) -> list[int]:
        longest = max(len(escape(label).encode()) for label in self._labels)
        most = max(_PART_MARKUP_BYTES // (_BYTES_PER_PIECE + 4 * longest), 1)
        bounds, ends = [0], self._offsets + self._lengths
        while (first := bounds[-1]) < self.pieces:
            fitting = int(np.searchsorted(ends, self._offsets[first] + PART_CHARACTERS, "right"))
            bounds.append(min(max(fitting, first + 1), first + most))
        return bounds if self.pieces else [0, 0]

    def following(self) -> list[tuple[Share, int]]:
        """Each class with its first piece after this part, going round at the end."""
        columns, places = np.unique(np.roll(self._favoured, -self._last), return_index=True)
        found = dict(zip(columns.tolist(), (places + self._last).tolist(), strict=True))
        return [(each, found[each.column] % self.pieces) for each in self.shares]

    def _shares(self, first: int, last: int) -> list[Share]:
        sizes, pieces = Counter[int](), Counter(self._favoured[first:last].tolist())
        for column, length in zip(
            self._favoured[first:last].tolist(), self._characters[first:last].tolist(), strict=True
        ):
            sizes[column] += length
        del sizes[-1]
        total = sizes.total()
        return [
            Share(self._labels[c], c, tone(c), size / (total or 1), pieces[c])
            for c, size in sorted(sizes.items())
        ]

    def _cell(self, first: int, last: int, total: int) -> Cell:
        shares, bands, top = self._shares(first, last), [], 0.0
        largest = nlargest(_MAX_BANDS, shares, attrgetter("share"))
        shares = [each for each in shares if each in largest]
        heights = [max(each.share, _MIN_HEIGHT) for each in shares]  # so that one stray phrase shows
        for each, height in zip(shares, heights, strict=True):
            bands.append(Band(each.tone, top, 100 * height / sum(heights)))
            top += bands[-1].height
        return Cell(
            first, 100 * self._offsets[first] / total, 100 * self._lengths[first:last].sum() / total, bands
        )

    def html(self) -> SafeString:
        marks, paragraphs = list(self._marks()), self._document.paragraphs.tolist()
        blocks, sizes, out = (self._offsets // _BLOCK_CHARACTERS).tolist(), Counter(paragraphs), []
        for _block, in_block in groupby(range(self.first, self._last), blocks.__getitem__):
            out.append('<div class="block">')
            for paragraph, group in groupby(in_block, paragraphs.__getitem__):
                places = list(group)
                first, opens = places[0], not places[0] or paragraphs[places[0] - 1] != paragraph
                note = self._paragraph_shares(first, first + sizes[paragraph]) if opens else ""
                text = "".join(marks[place - self.first] for place in places).lstrip()
                out.append(f"<p>{text}</p><small>{note}</small>")
            out.append("</div>")
        return mark_safe("".join(out))  # Every piece of the user's text was escaped above.

    def _paragraph_shares(self, first: int, last: int) -> str:
        largest = sorted(self._shares(first, last), key=lambda each: -each.share)[:_SHARES_PER_PARAGRAPH]
        return " ".join(
            f'<b class="tone-{s.tone}">{escape(s.label)} {percent(s.share, 0)}</b>' for s in largest
        )

    def _marks(self) -> Iterator[str]:
        document, predictions = self._document, self._document.predictions
        labels, anchors = list(map(escape, self._labels)), {cell.piece for cell in self.cells}
        unsure, text, done = escape(_("Undecided")), document.text, 0
        names = {each: escape(str(why.name)) for each in Outcome if (why := refusal(each.name))}
        probabilities = predictions.probabilities[range(self.pieces), self._favoured]
        columns = document.starts, document.ends, self._favoured, predictions.outcomes, probabilities
        for place, (start, end, column, outcome, probability) in enumerate(
            zip(*(c[self.first : self._last].tolist() for c in columns), strict=True), self.first
        ):
            look, title = "blank", names.get(outcome, unsure)
            if column >= 0:
                look, title = f"tone-{tone(column)}", f"{labels[column]} {chance(probability)}"
                if outcome != Outcome.DECIDED:
                    look, title = f"{look} unsure", f"{unsure}: {title}"
            anchor = f' id="piece-{place}"' if place in anchors else ""
            opening = f'<mark{anchor} class="{look}" data-class="{column}" title="{title}">'
            shown = escape(text[start : min(end, start + PART_CHARACTERS)])
            yield f"{' ' * (start > done)}{opening}{shown}</mark>"
            done = end
