"""Each chapter's and each work's share of every class. docs/studies.md defines the share and its interval."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil

import numpy as np
from msgspec import Struct

from classifier.engine.arrays import Floats, Integers
from classifier.engine.documents.pieces import MAX_CELLS, Document, classify_documents
from classifier.engine.evaluation.significance import effective_intervals
from classifier.engine.scoring.model import Model
from classifier.engine.study.passages import Contents, Passage, in_chunks, is_counted
from classifier.engine.study.voices import Voice, voices_of
from classifier.engine.text.normalise import character_tables, code_points

# The first is the definition. The others show how far the choice moves a share.
UNITS = "sentences", "sentences_alone", "clauses", "clauses_alone"
_SENTENCES, _SENTENCES_ALONE, _CLAUSES, _CLAUSES_ALONE = range(len(UNITS))
LONG_TEXT = 200  # characters, from which one verdict hides too much
_BLOCK = 10  # sentences that are taken as one draw, since neighbours are alike
_MIN_CLUSTERS = 5
_MIN_SPEECH = 0.002  # of a work's characters. Below it, the text has no quotation marks to go by.
_SHARES_SHOWN = 4
Shares = dict[str, float]


class Measured(Struct, kw_only=True):
    work: str
    characters: int
    judged: int  # the characters that favour a class, which the shares are of
    shares: Shares
    intervals: dict[str, tuple[float, float]]
    by_unit: dict[str, Shares]
    by_voice: dict[str, "VoiceShares"]


class VoiceShares(Struct):
    characters: int
    shares: Shares


class ChapterProfile(Measured, kw_only=True):
    heading: str
    number: int
    key: int


class WorkProfile(Measured, kw_only=True):
    chapters: int
    has_quotation_marks: bool


class Profile(Struct):
    labels: list[str]
    chapters: list[ChapterProfile]
    front_matter: list[ChapterProfile]
    works: list[WorkProfile]


class _Clusters:
    """The sums that give the variance of each class's share, when characters come in clusters.

    A cluster has x characters, of which y are in a class.
    """

    def __init__(self, classes: int) -> None:
        self.count = 0
        self.sum_xx = 0.0
        self.sum_y = np.zeros(classes)
        self.sum_yy = np.zeros(classes)
        self.sum_xy = np.zeros(classes)

    def add(self, clusters: Floats) -> None:
        """Add clusters, given as numbers of characters of shape (clusters, classes)."""
        sizes = clusters.sum(axis=1)
        self.count += int(np.count_nonzero(sizes))
        self.sum_xx += sizes @ sizes
        self.sum_y += clusters.sum(axis=0)
        self.sum_yy += (clusters**2).sum(axis=0)
        self.sum_xy += sizes @ clusters

    def absorb(self, other: "_Clusters") -> None:
        self.count += other.count
        self.sum_xx += other.sum_xx
        self.sum_y += other.sum_y
        self.sum_yy += other.sum_yy
        self.sum_xy += other.sum_xy

    def effective_size(self) -> Floats | float:
        """Return how many independent draws would give each share as exactly (Korn and Graubard 1998)."""
        if self.count < _MIN_CLUSTERS:
            return np.inf
        size = self.sum_y.sum()
        shares = self.sum_y / size
        squared_residuals = self.sum_yy - 2 * shares * self.sum_xy + shares**2 * self.sum_xx
        variance = squared_residuals / size**2 * self.count / (self.count - 1)
        unbounded = np.full(len(shares), np.inf)
        return np.divide(shares * (1 - shares), variance, out=unbounded, where=variance > 1e-15)


@dataclass
class _Totals:
    """A chapter's or a work's characters by class. The last column is for those that favour no class."""

    by_unit: Floats  # (units, classes + 1)
    by_voice: Floats  # (voices, classes + 1)
    blocks: _Clusters
    squares: float = 0  # of the sentences' lengths
    chapters: list[Floats] = field(default_factory=list)

    @classmethod
    def empty(cls, classes: int) -> "_Totals":
        return cls(
            np.zeros((len(UNITS), classes + 1)), np.zeros((len(Voice), classes + 1)), _Clusters(classes)
        )

    def absorb(self, chapter: "_Totals") -> None:
        self.by_unit += chapter.by_unit
        self.by_voice += chapter.by_voice
        self.squares += chapter.squares
        self.blocks.absorb(chapter.blocks)
        self.chapters.append(chapter.by_unit[_SENTENCES, :-1])

    def add_blocks(self, favoured: Integers, lengths: Integers) -> None:
        """Add sentences in a row to the sums that the intervals come from."""
        blocks = np.zeros((ceil(len(lengths) / _BLOCK), self.by_unit.shape[1]))
        np.add.at(blocks, (np.arange(len(lengths)) // _BLOCK, favoured), lengths)
        self.blocks.add(blocks[:, :-1])
        self.squares += float((lengths[favoured >= 0] ** 2).sum())


def profile(model: Model, passages: Iterable[Passage], contents: Contents) -> Profile:
    """Classify the passages piece by piece, and return the shares of each chapter and each work."""
    classes = len(model.labels)
    totals = defaultdict[int, _Totals](lambda: _Totals.empty(classes))
    for chunk in in_chunks(passages, min(500_000, MAX_CELLS // classes // 4)):
        _add(model, chunk, totals)
    chapters = [
        ChapterProfile(
            heading=place.heading,
            number=place.number,
            key=place.key,
            **_measured(place.work, totals[index], model),
        )
        for index, place in enumerate(contents.places)
    ]
    works = []
    for work, members in contents.works().items():
        whole = _Totals.empty(classes)
        for member in members:
            whole.absorb(totals[member])
        has_marks = bool(whole.by_voice[Voice.SPEECH].sum() > _MIN_SPEECH * whole.by_voice.sum())
        works.append(
            WorkProfile(chapters=len(members), has_quotation_marks=has_marks, **_measured(work, whole, model))
        )
    in_order = [chapters[member] for members in contents.works().values() for member in members]
    return Profile(
        list(model.labels), in_order, [chapter for chapter in chapters if not chapter.number], works
    )


def shares_of(model: Model, texts: Sequence[str]) -> list[Shares]:
    """Return each text's shares. They are empty where nothing favours a class."""
    document = classify_documents(model, texts, unit="sentence", neighbours=True)
    totals = np.zeros((len(texts), len(model.labels) + 1))
    owners = np.repeat(np.arange(len(texts)), document.sizes)
    np.add.at(totals, (owners, document.predictions.favoured), document.characters())
    return [_shares(text_totals, model.labels) for text_totals in totals]


def largest_shares(shares: Shares) -> list[tuple[str, float]]:
    """Return the few classes with the largest shares above zero, the largest first."""
    labels = sorted(shares, key=lambda label: -shares[label])[:_SHARES_SHOWN]
    return [(label, shares[label]) for label in labels if shares[label]]


def _add(model: Model, chunk: list[Passage], totals: dict[int, _Totals]) -> None:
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


def _shares(totals: Floats, labels: Sequence[str]) -> Shares:
    judged = totals[:-1].sum()
    return dict(zip(labels, (totals[:-1] / judged).round(6).tolist(), strict=True)) if judged else {}


def _measured(work: str, totals: _Totals, model: Model) -> dict:
    """Return the fields of `Measured`, which chapters and works have in common."""
    labels = model.labels
    by_class = totals.by_unit[_SENTENCES]
    return {
        "work": work,
        "characters": int(by_class.sum()),
        "judged": int(by_class[:-1].sum()),
        "shares": _shares(by_class, labels),
        "intervals": dict(zip(labels, _intervals(totals), strict=True)) if by_class[:-1].any() else {},
        "by_unit": {
            unit: _shares(counts, labels) for unit, counts in zip(UNITS, totals.by_unit, strict=True)
        },
        "by_voice": {
            voice.name.lower(): VoiceShares(int(counts.sum()), _shares(counts, labels))
            for voice, counts in zip(Voice, totals.by_voice, strict=True)
        },
    }


def _intervals(totals: _Totals) -> list[tuple[float, float]]:
    """Return Wilson's intervals, at the smallest effective size: by sentences, by blocks, or by chapters."""
    by_class = totals.by_unit[_SENTENCES, :-1]
    chapters = _Clusters(len(by_class))
    if totals.chapters:
        chapters.add(np.array(totals.chapters))
    sizes = np.minimum(totals.blocks.effective_size(), chapters.effective_size())
    by_sentences = (
        by_class.sum() ** 2 / totals.squares
    )  # Kish's effective size, for sentences of unequal length
    return effective_intervals(by_class / by_class.sum(), np.minimum(sizes, by_sentences))
