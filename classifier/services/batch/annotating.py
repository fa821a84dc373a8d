"""Gives files back with a verdict added to each row, or with only one class's rows."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count
from typing import Annotated, Any

import msgspec
import numpy as np

from classifier.chunking import chunks
from classifier.engine.documents.pieces import MAX_CELLS, TooManyPiecesError
from classifier.engine.explanation.phrases import supporting_phrases
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.rules import Outcome
from classifier.engine.study.profile import LONG_TEXT, largest_shares, shares_of
from classifier.engine.text.normalise import class_named
from classifier.engine.text.positions import titled
from classifier.errors import InputError, gettext_noop
from classifier.formats import ReadOptions, problems
from classifier.formats.base import Cells, Line, Sheet
from classifier.formats.grids import Grid
from classifier.formats.plan import Plan
from classifier.formats.tables.cells import cell_text, text_of
from classifier.formats.tables.rows import EXTRA_CELLS
from classifier.limits import Limits

ADDED_COLUMNS = "label", "probability", "decided", "evidence", "shares"
_CHUNK_CHARACTERS = 250_000
_CHUNK_CELLS = 2**20


class AnnotationParams(msgspec.Struct, frozen=True):
    keep: str | None = None  # the one class to keep
    min_probability: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None  # or else the model's own rule
    add_columns: bool = True
    shares: bool = False  # for a table that has long texts

    def checked(self, model: Model) -> "AnnotationParams":
        if self.keep is None:
            if self.min_probability is not None or not self.add_columns:
                raise InputError(gettext_noop("Choose the class to keep, too."))
            return self
        if not (keep := class_named(self.keep, model.labels)):
            raise InputError(
                gettext_noop("The model has no class “%(label)s”. Its classes are: %(labels)s."),
                label=self.keep,
                labels=", ".join(model.labels),
            )
        return msgspec.structs.replace(self, keep=keep)

    def keeps(self, label: str | None, probability: float | None, is_decided: bool) -> bool:
        if self.keep is None or label != self.keep:
            return self.keep is None
        return is_decided if self.min_probability is None else (probability or 0) >= self.min_probability


Annotation = tuple[Any, ...]  # as in ADDED_COLUMNS, with or without the last


class VerdictCounts(msgspec.Struct):
    written: int = 0
    undecided: int = 0
    decided: dict[str, int] = msgspec.field(default_factory=Counter)

    @property
    def rows(self) -> int:
        return self.undecided + sum(self.decided.values())


def annotate(
    model: Model,
    texts: Iterable[str],
    *,
    explained: bool,
    shares: bool = False,
    on_rows: Callable[[int], None] = lambda rows: None,
) -> Iterator[Annotation]:
    def annotations(chunk: list[str]) -> Iterator[Annotation]:
        on_rows(len(chunk))
        return _annotations(model, chunk, explained, shares)

    parts = chunks(texts, str, characters=_CHUNK_CHARACTERS, rows=_CHUNK_CELLS // len(model.labels))
    return chain.from_iterable(map(annotations, parts))


def _annotations(model: Model, texts: list[str], explained: bool, shares: bool) -> Iterator[Annotation]:
    predictions = model.predict(texts).without_junk()
    favoured = predictions.favoured
    probabilities = predictions.probabilities[np.arange(len(texts)), favoured].round(6).astype(object)
    probabilities[favoured < 0] = None
    return zip(
        np.array([*model.labels, None], object)[favoured].tolist(),
        probabilities.tolist(),
        (predictions.outcomes == Outcome.DECIDED).tolist(),
        supporting_phrases(model, texts, predictions) if explained else [""] * len(texts),
        *([_shares(model, texts)] if shares else []),
        strict=True,
    )


def _shares(model: Model, texts: list[str]) -> list[str]:
    long, written = [place for place, text in enumerate(texts) if len(text) >= LONG_TEXT], [""] * len(texts)
    for part in chunks(long, texts.__getitem__, characters=MAX_CELLS // len(model.labels) // 4):
        with suppress(TooManyPiecesError):
            for place, own in zip(part, shares_of(model, [texts[each] for each in part]), strict=True):
                written[place] = " / ".join(f"{label} {share:.1%}" for label, share in largest_shares(own))
    return written


class TextColumn:
    """Where a table's texts are."""

    def __init__(self, grid: Grid, options: ReadOptions, limits: Limits) -> None:
        assert grid.columns
        roles = (
            {"text": 0}
            if grid.layout.format == "lines"
            else grid.columns.assign(grid.table.plan_from(Plan(options)).options)
        )
        self._grid, self._limits, self._width = grid, limits, len(grid.columns.names)
        self.place, self.title_place = roles["text"], roles.get("title")

    def texts(self, rows: Iterable[Line]) -> Iterator[str]:
        place, width, title, limit = self.place, self._width, self.title_place, self._limits.text_characters
        for line, cells in rows:
            is_usual = len(cells) == width and type(cells[place]) is str
            text = cells[place].strip() if is_usual else self._text(line, cells)
            if len(text) > limit:
                raise problems.too_long(self._grid.layout.file, line, self._limits)
            yield (
                text
                if title is None or title >= len(cells)
                else titled(cell_text(cells[title]).strip(), text)
            )

    def _text(self, line: int, cells: Cells) -> str:
        separator = self._grid.layout.separator
        if separator and len(cells) > self._width and any(cells[self._width :]):
            if self.place < self._width - 1:
                where = gettext_noop("%(file)s, line %(line)s: %(problem)s")
                raise InputError(where, file=self._grid.layout.file, line=line, problem=EXTRA_CELLS)
            return separator.join(cells[self.place :]).strip()
        return text_of(cells[self.place]).strip() if self.place < len(cells) else ""


def measure(grid: Grid, text_place: int) -> tuple[int, int, bool]:
    """Its number of rows, the width of the widest, and whether any text is long."""
    kinds = Counter(
        (len(cells), len(cells) > text_place and len(str(cells[text_place])) >= LONG_TEXT)
        for _, cells in grid.rows()
    )
    return (
        kinds.total(),
        max([*(width for width, _ in kinds), len(grid.header)]),
        any(long for _, long in kinds),
    )


def annotated(
    grid: Grid,
    width: int,
    annotations: Iterable[tuple[Line, Annotation]],
    params: AnnotationParams,
    counts: VerdictCounts,
) -> Sheet:
    names = (
        _padded(grid.header, width)
        if grid.header
        else ["text"]
        if width == 1
        else [*map(str, range(1, width + 1))]
    )
    added = _new_names(names)[: len(ADDED_COLUMNS) - (not params.shares)] if params.add_columns else []
    header, nothing = names + added, [None] * len(added)

    def rows() -> Iterator[Cells]:
        keeps_all, decided = params.keep is None, counts.decided
        for (_, cells), annotation in annotations:
            label, probability, is_decided = annotation[:3]
            is_row = bool(label) or any(cell_text(cell).strip() for cell in cells)
            if is_decided and label:
                decided[label] += 1
            else:
                counts.undecided += is_row
            if keeps_all or params.keeps(label, probability, is_decided):
                counts.written += is_row
                cells = cells if len(cells) == width else _padded(cells, width)
                yield [*cells, *(annotation if is_row else nothing)] if params.add_columns else cells

    return Sheet(grid.table, grid.above, header, bool(grid.header) or params.add_columns, rows())


def _padded(cells: Cells, width: int) -> Cells:
    return [*cells, *[""] * (width - len(cells))]


def _new_names(taken: Sequence[object]) -> list[str]:
    """A file that is classified twice keeps both sets of columns."""
    sets = ([f"wenbai{number if number > 1 else ''}_{name}" for name in ADDED_COLUMNS] for number in count(1))
    return next(names for names in sets if not any(name in taken for name in names))
