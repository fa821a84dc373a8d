"""Each document of a table, counted: its characters by class, and its function words."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from scipy import sparse

from classifier.common.chunking import chunks
from classifier.common.errors import InputError
from classifier.common.messages import StudyMessage
from classifier.engine.arrays import Floats
from classifier.engine.degree.scale import DegreeScale
from classifier.engine.documents.pieces import classify_documents
from classifier.engine.scoring.model import Model
from classifier.engine.study.estimates import Shares, shares_from
from classifier.engine.study.profile import chunk_characters

MAX_LISTED = 10_000
# Past that limit, a few documents of each new value are still listed, so that every point opens some.
_LISTED_FOR_A_VALUE = 10
_OPENING = 20  # characters that stand for a title


class TableDocument(NamedTuple):
    text: str
    title: str
    columns: Mapping[str, str]
    key: int  # what opens it: its row's id, or its place in an upload


class DocumentProfile(Struct, kw_only=True):
    title: str
    key: int
    columns: dict[str, str]
    characters: int
    judged: int
    shares: Shares
    degree: float | None
    degree_interval: tuple[float, float] | None
    group: int = 0  # its place among the profile's groups


@dataclass
class DocumentCounts:
    by_class: Floats  # (documents, classes + 1); the last column is for characters that favour no class
    squares: Floats  # the sum of the squared lengths of each document's judged sentences
    function_words: sparse.csr_array  # (documents, words)
    values: dict[str, list[str]]  # every document's cell, for each column that was asked for
    listed: dict[int, DocumentProfile]  # by their places among the documents


def count_documents(
    model: Model,
    scale: DegreeScale,
    documents: Iterable[TableDocument],
    columns: Sequence[str],
    max_listed: float = MAX_LISTED,
) -> DocumentCounts:
    by_class, squares, function_words = [], [], []
    values: dict[str, list[str]] = {column: [] for column in columns}
    listed: dict[int, DocumentProfile] = {}
    listed_by_value = Counter[tuple[str, ...]]()
    place = 0
    for chunk in chunks(documents, attrgetter("text"), characters=chunk_characters(model)):
        texts = [document.text for document in chunk]
        totals, squared_lengths = _classified(model, texts)
        word_counts = scale.count_without_junk(texts)
        degrees = scale.measure_rows(word_counts)
        by_class.append(totals)
        squares.append(squared_lengths)
        function_words.append(sparse.csr_array(word_counts))
        for row, document in enumerate(chunk):
            cells = tuple(document.columns.get(column, "") for column in values)
            for column_values, cell in zip(values.values(), cells, strict=True):
                column_values.append(cell)
            limit = 2 * max_listed if listed_by_value[cells] < _LISTED_FOR_A_VALUE else max_listed
            if len(listed) < limit:
                listed_by_value[cells] += 1
                degree = degrees[row]
                listed[place] = DocumentProfile(
                    title=document.title or " ".join(document.text.strip()[:_OPENING].split()),
                    key=document.key,
                    columns=dict(document.columns),
                    characters=int(totals[row].sum()),
                    judged=int(totals[row, :-1].sum()),
                    shares=shares_from(totals[row], model.labels),
                    degree=degree.value if degree else None,
                    degree_interval=degree.interval if degree else None,
                )
            place += 1
    if not place:
        raise InputError(StudyMessage.NO_ROWS)
    all_words = sparse.csr_array(sparse.vstack(function_words))
    return DocumentCounts(np.concatenate(by_class), np.concatenate(squares), all_words, values, listed)


def _classified(model: Model, texts: Sequence[str]) -> tuple[Floats, Floats]:
    """Return each text's characters by class, and the sum of its judged sentences' squared lengths."""
    sentences = classify_documents(model, texts, unit="sentence", neighbours=True)
    owners = np.repeat(np.arange(len(texts)), sentences.sizes)
    favoured = sentences.predictions.favoured
    lengths = sentences.characters().astype(float)
    totals = np.zeros((len(texts), len(model.labels) + 1))
    np.add.at(totals, (owners, favoured), lengths)
    squares = np.zeros(len(texts))
    np.add.at(squares, owners, np.where(favoured >= 0, lengths**2, 0))
    return totals, squares
