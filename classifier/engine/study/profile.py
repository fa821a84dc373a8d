"""Each chapter's and each work's share of every class. docs/studies.md defines the share and its interval."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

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
LONG_TEXT = 200  # characters, from which one verdict hides too much
_BLOCK = 10  # sentences that are taken as one draw, since neighbours are alike
_MIN_CLUSTERS = 5
_MIN_SPEECH = 0.002  # of a work's characters. Below it, the text has no quotation marks to go by.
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
    """Sums from which the variance of a ratio follows, for clusters of y characters in a class out of x."""

    def __init__(self, classes: int) -> None:
        self.sums = np.zeros((3, classes))  # Σy, Σy², Σxy
        self.count = self.squares = 0.0

    def add(self, clusters: Floats) -> None:
        sizes = clusters.sum(axis=1)
        self.sums += clusters.sum(axis=0), (clusters**2).sum(axis=0), sizes @ clusters
        self.count, self.squares = self.count + np.count_nonzero(sizes), self.squares + sizes @ sizes

    def effective_size(self) -> Floats | float:
        """How many independent draws would be as exact (Korn and Graubard 1998)."""
        (totals, squares, products), size = self.sums, self.sums[0].sum()
        if self.count < _MIN_CLUSTERS:
            return np.inf
        shares = totals / size
        variance = (
            (squares - 2 * shares * products + shares**2 * self.squares)
            / size**2
            * self.count
            / (self.count - 1)
        )
        return np.divide(
            shares * (1 - shares), variance, out=np.full(len(shares), np.inf), where=variance > 1e-15
        )


@dataclass
class _Totals:
    """The last column of each array is for characters that favour no class."""

    by_unit: Floats
    by_voice: Floats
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
        self.blocks.sums += chapter.blocks.sums
        self.blocks.count += chapter.blocks.count
        self.blocks.squares += chapter.blocks.squares
        self.chapters.append(chapter.by_unit[0, :-1])


def profile(model: Model, passages: Iterable[Passage], contents: Contents) -> Profile:
    classes = len(model.labels)
    totals = defaultdict[int, _Totals](lambda: _Totals.empty(classes))
    for chunk in in_chunks(passages, min(500_000, MAX_CELLS // classes // 4)):
        _add(model, chunk, totals)
    chapters = [
        ChapterProfile(
            heading=place.heading,
            number=place.number,
            key=place.key,
            **_measured(place.work, totals[n], model),
        )
        for n, place in enumerate(contents.places)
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
    return Profile(list(model.labels), in_order, [each for each in chapters if not each.number], works)


def shares_of(model: Model, texts: Sequence[str]) -> list[Shares]:
    """Each text's shares alone. They are empty where nothing favours a class."""
    document = classify_documents(model, texts, unit="sentence", neighbours=True)
    totals = np.zeros((len(texts), len(model.labels) + 1))
    owners = np.repeat(np.arange(len(texts)), document.sizes)
    np.add.at(totals, (owners, document.predictions.favoured), document.characters())
    return [_shares(each, model.labels) for each in totals]


def largest_shares(shares: Shares) -> list[tuple[str, float]]:
    return sorted(((label, share) for label, share in shares.items() if share), key=lambda each: -each[1])[:4]


def _add(model: Model, chunk: list[Passage], totals: dict[int, _Totals]) -> None:
    texts, places = [each.text for each in chunk], np.array([each.place for each in chunk])
    sentences, clauses = (
        classify_documents(model, texts, unit=unit, neighbours=True) for unit in ("sentence", "clause")
    )
    for first, document in ((0, sentences), (2, clauses)):
        owners, lengths = np.repeat(places, document.sizes), document.characters()
        by_voice = _lengths_by_voice(document) if document is sentences else None
        order = np.argsort(owners, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(owners[order])) + 1) if len(order) else ():
            own, favoured = totals[int(owners[rows[0]])], document.predictions.favoured[rows]
            np.add.at(own.by_unit[first], favoured, lengths[rows])
            np.add.at(own.by_unit[first + 1], document.alone.favoured[rows], lengths[rows])
            if by_voice is not None:
                np.add.at(own.by_voice.T, favoured, by_voice[rows])
                _add_blocks(own, favoured, lengths[rows])


def _add_blocks(own: _Totals, favoured: Integers, lengths: Integers) -> None:
    blocks = np.zeros((-(-len(lengths) // _BLOCK), own.by_unit.shape[1]))
    np.add.at(blocks, (np.arange(len(lengths)) // _BLOCK, favoured), lengths)
    own.blocks.add(blocks[:, :-1])
    own.squares += float((lengths[favoured >= 0] ** 2).sum())


def _lengths_by_voice(document: Document) -> Integers:
    voices, counted = (
        voices_of(document.text),
        is_counted(character_tables()[1].take(code_points(document.text))),
    )
    running = (np.append(0, np.cumsum(counted & (voices == voice))) for voice in Voice)
    return np.column_stack([each[document.ends] - each[document.starts] for each in running])


def _shares(totals: Floats, labels: Sequence[str]) -> Shares:
    judged = totals[:-1].sum()
    return dict(zip(labels, (totals[:-1] / judged).round(6).tolist(), strict=True)) if judged else {}


def _measured(work: str, totals: _Totals, model: Model) -> dict:
    labels, own = model.labels, totals.by_unit[0]
    return {
        "work": work,
        "characters": int(own.sum()),
        "judged": int(own[:-1].sum()),
        "shares": _shares(own, labels),
        "intervals": dict(zip(labels, _intervals(totals), strict=True)) if own[:-1].any() else {},
        "by_unit": {unit: _shares(each, labels) for unit, each in zip(UNITS, totals.by_unit, strict=True)},
        "by_voice": {
            voice.name.lower(): VoiceShares(int(each.sum()), _shares(each, labels))
            for voice, each in zip(Voice, totals.by_voice, strict=True)
        },
    }


def _intervals(totals: _Totals) -> list[tuple[float, float]]:
    """Wilson's, at the smallest effective size: by sentences, by blocks of them, or by chapters."""
    own, chapters = totals.by_unit[0, :-1], _Clusters(totals.by_unit.shape[1] - 1)
    if totals.chapters:
        chapters.add(np.array(totals.chapters))
    sizes = np.minimum(totals.blocks.effective_size(), chapters.effective_size())
    return effective_intervals(own / own.sum(), np.minimum(sizes, own.sum() ** 2 / totals.squares))
