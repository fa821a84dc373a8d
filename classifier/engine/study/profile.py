"""Each chapter's and each work's share of every class. docs/studies.md defines the share and its interval."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
from msgspec import Struct

from classifier.engine.arrays import Floats, Integers
from classifier.engine.degree.scale import DegreeScale
from classifier.engine.documents.pieces import MAX_CELLS, Document, classify_documents
from classifier.engine.scoring.model import Model
from classifier.engine.study.estimates import (
    Estimates,
    Shares,
    degree_with_interval,
    share_intervals,
    shares_from,
)
from classifier.engine.study.intervals import freedom_factor
from classifier.engine.study.passages import Contents, Passage, in_chunks, is_counted, ordered_works
from classifier.engine.study.voices import Voice, voices_of
from classifier.engine.text.normalise import character_tables, code_points

# The first is the definition. The others show how far the choice moves a share.
UNITS = "sentences", "sentences_alone", "clauses", "clauses_alone"
_SENTENCES, _SENTENCES_ALONE, _CLAUSES, _CLAUSES_ALONE = range(len(UNITS))
_BLOCK = 10  # sentences that are taken as one draw, since neighbours are alike
_MIN_BLOCKS = 5
_MIN_SPEECH = 0.002  # of a work's characters. Below it, the text has no quotation marks to go by.
_SHARES_SHOWN = 4


class Measured(Estimates, kw_only=True):
    work: str
    by_unit: dict[str, Shares]
    by_voice: dict[str, "VoiceShares"]


class VoiceShares(Struct):
    characters: int
    shares: Shares


class ChapterProfile(Measured, kw_only=True):
    heading: str
    number: int
    key: int
    columns: dict[str, str] = {}  # the kept columns in which all its rows agree


class WorkProfile(Measured, kw_only=True):
    chapters: int
    has_quotation_marks: bool
    is_ordered: bool = True


class Profile(Struct):
    labels: list[str]
    chapters: list[ChapterProfile]
    front_matter: list[ChapterProfile]
    works: list[WorkProfile]


class _Blocks:
    """The sums that give the variance of each class's share between blocks of sentences.

    A block has x characters, of which y are in a class.
    """

    def __init__(self, classes: int) -> None:
        self.count = 0
        self.sum_xx = 0.0
        self.sum_y = np.zeros(classes)
        self.sum_yy = np.zeros(classes)
        self.sum_xy = np.zeros(classes)

    def add(self, blocks: Floats) -> None:
        """Add blocks, given as numbers of characters of shape (blocks, classes)."""
        sizes = blocks.sum(axis=1)
        self.count += int(np.count_nonzero(sizes))
        self.sum_xx += sizes @ sizes
        self.sum_y += blocks.sum(axis=0)
        self.sum_yy += (blocks**2).sum(axis=0)
        self.sum_xy += sizes @ blocks

    def absorb(self, other: "_Blocks") -> None:
        self.count += other.count
        self.sum_xx += other.sum_xx
        self.sum_y += other.sum_y
        self.sum_yy += other.sum_yy
        self.sum_xy += other.sum_xy

    def effective_sizes(self) -> Floats:
        """Return how many independent draws would give each share as exactly (Korn and Graubard 1998)."""
        unbounded = np.full(len(self.sum_y), np.inf)
        if self.count < _MIN_BLOCKS:
            return unbounded
        size = self.sum_y.sum()
        shares = self.sum_y / size
        squared_residuals = self.sum_yy - 2 * shares * self.sum_xy + shares**2 * self.sum_xx
        variance = squared_residuals / size**2 * self.count / (self.count - 1)
        sizes = np.divide(shares * (1 - shares), variance, out=unbounded, where=variance > 1e-15)
        return sizes * freedom_factor(self.count - 1)


@dataclass
class ChapterTotals:
    """A chapter's characters by class. The last column is for those that favour no class."""

    by_unit: Floats  # (units, classes + 1)
    by_voice: Floats  # (voices, classes + 1)
    function_words: Integers
    blocks: _Blocks
    squares: float = 0  # of the sentences' lengths

    @classmethod
    def empty(cls, classes: int, words: int) -> "ChapterTotals":
        by_unit, by_voice = np.zeros((len(UNITS), classes + 1)), np.zeros((len(Voice), classes + 1))
        return cls(by_unit, by_voice, np.zeros(words, np.int64), _Blocks(classes))

    def add_blocks(self, favoured: Integers, lengths: Integers) -> None:
        """Add sentences in a row to the sums that the intervals come from."""
        blocks = np.zeros((ceil(len(lengths) / _BLOCK), self.by_unit.shape[1]))
        np.add.at(blocks, (np.arange(len(lengths)) // _BLOCK, favoured), lengths)
        self.blocks.add(blocks[:, :-1])
        self.squares += float((lengths[favoured >= 0] ** 2).sum())


def profile(model: Model, scale: DegreeScale, passages: Iterable[Passage], contents: Contents) -> Profile:
    """Classify the passages piece by piece, and return the shares of each chapter and each work."""
    totals = chapter_totals(model, scale, passages)
    chapters = [
        ChapterProfile(
            work=place.work,
            heading=place.heading,
            number=place.number,
            key=place.key,
            **_measured([totals[index]], model.labels, scale),
        )
        for index, place in enumerate(contents.places)
    ]
    ordered = ordered_works(contents.places)
    works = [
        work_profile(work, [totals[member] for member in members], model, scale, is_ordered=work in ordered)
        for work, members in contents.works().items()
    ]
    in_order = [chapters[member] for members in contents.works().values() for member in members]
    return Profile(
        list(model.labels), in_order, [chapter for chapter in chapters if not chapter.number], works
    )


def chapter_totals(model: Model, scale: DegreeScale, passages: Iterable[Passage]) -> dict[int, ChapterTotals]:
    """Return the totals of each chapter, by its place."""
    totals = defaultdict[int, ChapterTotals](lambda: ChapterTotals.empty(len(model.labels), len(scale.words)))
    for chunk in in_chunks(passages, chunk_characters(model)):
        _add(model, chunk, totals)
        function_words = scale.count_without_junk([passage.text for passage in chunk])
        for passage, counts in zip(chunk, function_words, strict=True):
            totals[passage.place].function_words += counts
    return totals


def chunk_characters(model: Model) -> int:
    """Return how much text to classify at a time."""
    return min(500_000, MAX_CELLS // len(model.labels) // 4)


def work_profile(
    work: str, chapters: Sequence[ChapterTotals], model: Model, scale: DegreeScale, *, is_ordered: bool = True
) -> WorkProfile:
    by_voice = np.sum([chapter.by_voice for chapter in chapters], axis=0)
    return WorkProfile(
        work=work,
        chapters=len(chapters),
        has_quotation_marks=bool(by_voice[Voice.SPEECH].sum() > _MIN_SPEECH * by_voice.sum()),
        is_ordered=is_ordered,
        **_measured(chapters, model.labels, scale),
    )


def shares_of(model: Model, texts: Sequence[str]) -> list[Shares]:
    """Return each text's shares. They are empty where nothing favours a class."""
    document = classify_documents(model, texts, unit="sentence", neighbours=True)
    totals = np.zeros((len(texts), len(model.labels) + 1))
    owners = np.repeat(np.arange(len(texts)), document.sizes)
    np.add.at(totals, (owners, document.predictions.favoured), document.characters())
    return [shares_from(text_totals, model.labels) for text_totals in totals]


def largest_shares(shares: Shares) -> list[tuple[str, float]]:
    """Return the few classes with the largest shares above zero, the largest first."""
    labels = sorted(shares, key=lambda label: -shares[label])[:_SHARES_SHOWN]
    return [(label, shares[label]) for label in labels if shares[label]]


def _add(model: Model, chunk: list[Passage], totals: dict[int, ChapterTotals]) -> None:
    """Classify the passages by sentence and by clause, and add them to their chapters' totals."""
    texts = [passage.text for passage in chunk]

    sentences = classify_documents(model, texts, unit="sentence", neighbours=True)
    lengths = sentences.characters()
    lengths_by_voice = _lengths_by_voice(sentences)
    for place, pieces in _pieces_by_chapter(chunk, sentences):
        chapter = totals[place]
        favoured = sentences.predictions.favoured[pieces]
        np.add.at(chapter.by_unit[_SENTENCES], favoured, lengths[pieces])
        np.add.at(chapter.by_unit[_SENTENCES_ALONE], sentences.alone.favoured[pieces], lengths[pieces])
        np.add.at(chapter.by_voice.T, favoured, lengths_by_voice[pieces])
        chapter.add_blocks(favoured, lengths[pieces])

    clauses = classify_documents(model, texts, unit="clause", neighbours=True)
    lengths = clauses.characters()
    for place, pieces in _pieces_by_chapter(chunk, clauses):
        chapter = totals[place]
        np.add.at(chapter.by_unit[_CLAUSES], clauses.predictions.favoured[pieces], lengths[pieces])
        np.add.at(chapter.by_unit[_CLAUSES_ALONE], clauses.alone.favoured[pieces], lengths[pieces])


def _pieces_by_chapter(chunk: list[Passage], document: Document) -> Iterator[tuple[int, Integers]]:
    """Yield each chapter's place, and the numbers of its pieces in the chunk's document."""
    places = np.repeat([passage.place for passage in chunk], document.sizes)
    if not len(places):
        return
    order = np.argsort(places, kind="stable")
    for pieces in np.split(order, np.flatnonzero(np.diff(places[order])) + 1):
        yield int(places[pieces[0]]), pieces


def _lengths_by_voice(document: Document) -> Integers:
    """Return the pieces' numbers of characters, of shape (pieces, voices)."""
    voices = voices_of(document.text)
    _, kinds = character_tables()
    counted = is_counted(kinds.take(code_points(document.text)))
    columns = []
    for voice in Voice:
        running = np.append(0, np.cumsum(counted & (voices == voice)))
        columns.append(running[document.ends] - running[document.starts])
    return np.column_stack(columns)


def _measured(chapters: Sequence[ChapterTotals], labels: Sequence[str], scale: DegreeScale) -> dict:
    """Return the figures of `Measured`, for one chapter or for the chapters of a work."""
    by_unit = np.sum([chapter.by_unit for chapter in chapters], axis=0)
    by_voice = np.sum([chapter.by_voice for chapter in chapters], axis=0)
    by_chapter = np.array([chapter.by_unit[_SENTENCES, :-1] for chapter in chapters])
    words = np.array([chapter.function_words for chapter in chapters])
    degree, degree_interval = degree_with_interval(scale, words)
    return {
        "characters": int(by_unit[_SENTENCES].sum()),
        "judged": int(by_chapter.sum()),
        "shares": shares_from(by_unit[_SENTENCES], labels),
        "intervals": share_intervals(by_chapter, labels, _sizes_within(chapters)),
        "degree": degree,
        "degree_interval": degree_interval,
        "by_unit": {unit: shares_from(counts, labels) for unit, counts in zip(UNITS, by_unit, strict=True)},
        "by_voice": {
            voice.name.lower(): VoiceShares(int(counts.sum()), shares_from(counts, labels))
            for voice, counts in zip(Voice, by_voice, strict=True)
        },
    }


def _sizes_within(chapters: Sequence[ChapterTotals]) -> Floats:
    """Return each class's effective size by sentences or by blocks, whichever is smaller."""
    blocks = _Blocks(len(chapters[0].blocks.sum_y))
    for chapter in chapters:
        blocks.absorb(chapter.blocks)
    squares = sum(chapter.squares for chapter in chapters)
    # This is Kish's effective size, for sentences of unequal length.
    by_sentences = blocks.sum_y.sum() ** 2 / max(squares, 1)
    return np.minimum(blocks.effective_sizes(), by_sentences)
