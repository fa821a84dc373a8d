"""A classified document, arranged for its page. Its HTML is joined here: a template is too slow."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from heapq import nlargest
from html import escape
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from classifier.engine.documents.pieces import Document
from classifier.engine.scoring.rules import JUNK, Outcome
from classifier.presenters.numbers import chance, percent
from classifier.presenters.refusals import refusal
from classifier.presenters.tones import distinct_tones

_CELLS = 150
_MIN_HEIGHT = 0.2
_MAX_BANDS = 6
# A page shows one part of a long document. A piece's markup grows with its classes' names.
PART_CHARACTERS = 40_000
_PART_MARKUP_BYTES = 400_000
_BYTES_PER_PIECE = 170
# The browser lays out only the blocks that are in sight, so even one long paragraph is cut into blocks.
_BLOCK_CHARACTERS = 3_000
_SHARES_PER_PARAGRAPH = 3


class MappedClass(NamedTuple):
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


class StripCell(NamedTuple):
    piece: int
    x: float
    width: float
    bands: list[Band]


class DocumentMap:
    """The shares and the strip are of the whole document, and the text is of the part that has `piece`.

    Shares are of the characters in pieces that favour a class, decided or not.
    """

    def __init__(self, document: Document, piece: int = 0) -> None:
        self._document = document
        self._labels = document.model.labels
        self._favoured = document.predictions.favoured
        commonest_first = [column for column, _pieces in Counter(self._favoured.tolist()).most_common()]
        self._tones = distinct_tones(column for column in commonest_first if column >= 0)
        self._lengths = document.ends - document.starts
        self._offsets = np.cumsum(self._lengths) - self._lengths
        self._characters = document.characters()
        self.pieces = len(self._lengths)
        self.was_wrapped = document.text != document.original
        outcomes = document.predictions.outcomes
        self.junk = int(np.isin(outcomes, JUNK).sum())
        self.undecided = int((outcomes != Outcome.DECIDED).sum()) - self.junk
        self.shares = self._shares(0, self.pieces)
        total = max(int(self._lengths.sum()), 1)
        _cell_numbers, firsts = np.unique(self._offsets * _CELLS // total, return_index=True)
        self.cells = [
            self._cell(first, last, total) for first, last in pairwise([*firsts.tolist(), self.pieces])
        ]
        bounds = self._part_bounds()
        self.parts = len(bounds) - 1
        self.part = bisect_right(bounds[:-1], piece)  # counted from 1
        self.first = bounds[self.part - 1]
        self._last = bounds[self.part]
        self.previous = bounds[self.part - 2] if self.part > 1 else None
        self.next = self._last if self.part < self.parts else None
        self.is_cut = bool((self._lengths[self.first : self._last] > PART_CHARACTERS).any())
        self.window = self._cell(self.first, self._last, total) if self.parts > 1 else None

    def _part_bounds(self) -> list[int]:
        """Return the first piece of each part, and lastly the number of pieces."""
        longest_label = max(len(escape(label).encode()) for label in self._labels)
        most_pieces = max(_PART_MARKUP_BYTES // (_BYTES_PER_PIECE + 4 * longest_label), 1)
        ends = self._offsets + self._lengths
        bounds = [0]
        while bounds[-1] < self.pieces:
            first = bounds[-1]
            fitting = int(np.searchsorted(ends, self._offsets[first] + PART_CHARACTERS, "right"))
            bounds.append(min(max(fitting, first + 1), first + most_pieces))
        return bounds if self.pieces else [0, 0]

    def following(self) -> list[tuple[MappedClass, int]]:
        """Return each class with its first piece after this part, going round at the end."""
        columns, places = np.unique(np.roll(self._favoured, -self._last), return_index=True)
        next_pieces = dict(zip(columns.tolist(), (places + self._last).tolist(), strict=True))
        return [(share, next_pieces[share.column] % self.pieces) for share in self.shares]

    def _shares(self, first: int, last: int) -> list[MappedClass]:
        favoured = self._favoured[first:last].tolist()
        pieces = Counter(favoured)
        sizes = Counter[int]()
        for column, characters in zip(favoured, self._characters[first:last].tolist(), strict=True):
            sizes[column] += characters
        del sizes[-1]  # These pieces favour no class.
        total = sizes.total() or 1
        return [
            MappedClass(self._labels[column], column, self._tones[column], size / total, pieces[column])
            for column, size in sorted(sizes.items())
        ]

    def _cell(self, first: int, last: int, total: int) -> StripCell:
        shares = self._shares(first, last)
        largest = nlargest(_MAX_BANDS, shares, attrgetter("share"))
        shown = [share for share in shares if share in largest]
        heights = [max(share.share, _MIN_HEIGHT) for share in shown]  # so that one stray phrase shows
        bands = []
        top = 0.0
        for share, height in zip(shown, heights, strict=True):
            band = Band(share.tone, top, 100 * height / sum(heights))
            bands.append(band)
            top += band.height
        x = 100 * self._offsets[first] / total
        width = 100 * self._lengths[first:last].sum() / total
        return StripCell(first, x, width, bands)

    def html(self) -> SafeString:
        marks = list(self._marks())
        paragraphs = self._document.paragraphs.tolist()
        pieces_in = Counter(paragraphs)
        blocks = (self._offsets // _BLOCK_CHARACTERS).tolist()
        out = []
        for _block, in_block in groupby(range(self.first, self._last), blocks.__getitem__):
            out.append('<div class="block">')
            for paragraph, group in groupby(in_block, paragraphs.__getitem__):
                places = list(group)
                first = places[0]
                opens_paragraph = first == 0 or paragraphs[first - 1] != paragraph
                note = self._paragraph_shares(first, first + pieces_in[paragraph]) if opens_paragraph else ""
                text = "".join(marks[place - self.first] for place in places).lstrip()
                out.append(f"<p>{text}</p><small>{note}</small>")
            out.append("</div>")
        return mark_safe("".join(out))  # Every piece of the user's text was escaped above.

    def _paragraph_shares(self, first: int, last: int) -> str:
        largest = sorted(self._shares(first, last), key=lambda share: -share.share)[:_SHARES_PER_PARAGRAPH]
        return " ".join(
            f'<b class="tone-{share.tone}">{escape(share.label)} {percent(share.share, 0)}</b>'
            for share in largest
        )

    def _marks(self) -> Iterator[str]:
        """Yield a <mark> for each piece of this part."""
        document = self._document
        labels = [escape(label) for label in self._labels]
        anchors = {cell.piece for cell in self.cells}
        undecided = escape(_("Undecided"))
        refusals = {outcome: refusal(outcome.name) for outcome in Outcome}
        reasons = {outcome: escape(str(refused.name)) for outcome, refused in refusals.items() if refused}
        probabilities = document.predictions.probabilities[range(self.pieces), self._favoured]
        arrays = document.starts, document.ends, self._favoured, document.predictions.outcomes, probabilities
        pieces = zip(*(array[self.first : self._last].tolist() for array in arrays), strict=True)
        previous_end = 0
        for place, (start, end, column, outcome, probability) in enumerate(pieces, self.first):
            if column < 0:
                look = "blank"
                title = reasons.get(outcome, undecided)
            else:
                look = f"tone-{self._tones[column]}"
                title = f"{labels[column]} {chance(probability)}"
                if outcome != Outcome.DECIDED:
                    look += " unsure"
                    title = f"{undecided}: {title}"
            gap = " " if start > previous_end else ""
            anchor = f' id="piece-{place}"' if place in anchors else ""
            shown = escape(document.text[start : min(end, start + PART_CHARACTERS)])
            yield f'{gap}<mark{anchor} class="{look}" data-class="{column}" title="{title}">{shown}</mark>'
            previous_end = end
