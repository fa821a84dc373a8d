"""Finds duplicates and conflicting labels among rows that are about to be imported, in a few bytes a row."""

import base64
import zlib
from array import array
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from classifier.engine.arrays import Flags, run_starts

DuplicatePolicy = Literal["skip", "keep"]
ConflictPolicy = Literal["keep", "first", "skip"]


class Duplicates(NamedTuple):
    """Flags for each incoming row. The corpus's own rows count as earlier ones."""

    duplicate: Flags  # has the text of an earlier row, and tells nothing new about its label
    conflict: Flags  # is labelled, and its text has another label somewhere
    overruled: Flags  # is in conflict with its text's first label

    def to_text(self) -> str:
        return base64.b64encode(zlib.compress(np.stack(self).tobytes(), 1)).decode()

    @classmethod
    def from_text(cls, text: str) -> "Duplicates":
        return cls(*np.frombuffer(zlib.decompress(base64.b64decode(text)), bool).reshape(3, -1))

    def kept(self, duplicates: DuplicatePolicy, conflicts: ConflictPolicy) -> Flags:
        dropped = {"keep": np.zeros_like(self.conflict), "first": self.overruled, "skip": self.conflict}[
            conflicts
        ]
        return ~(dropped | self.duplicate) if duplicates == "skip" else ~dropped


def find_duplicates(existing: Iterable[tuple[str, str]], incoming: Iterable[tuple[str, str]]) -> Duplicates:
    hashes, label_ids, ids = array("q"), array("i"), {"": 0}
    for rows in (existing, incoming):
        known = len(hashes)
        for label, text in rows:
            hashes.append(hash(text))
            label_ids.append(ids.setdefault(label, len(ids)))
    return Duplicates(*(flags[known:] for flags in _compare(np.array(hashes), np.array(label_ids))))


def _compare(hashes: np.ndarray, labels: np.ndarray) -> tuple[Flags, Flags, Flags]:
    _, texts = np.unique(hashes, return_inverse=True)
    labelled = np.flatnonzero(labels)
    first_label = np.zeros(len(hashes), labels.dtype)
    labelled_texts, firsts = np.unique(texts[labelled], return_index=True)
    first_label[labelled_texts] = labels[labelled[firsts]]
    overruled = (labels != 0) & (labels != first_label[texts])
    conflict = (labels != 0) & np.isin(texts, texts[overruled])

    order = np.lexsort((labels, texts))
    duplicate = np.ones(len(hashes), bool)
    duplicate[order[run_starts(texts[order] * (labels.max(initial=0) + 1) + labels[order])]] = False
    duplicate |= (labels == 0) & (first_label[texts] != 0)
    return duplicate, conflict, overruled
