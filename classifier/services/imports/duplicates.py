"""Finds duplicates and conflicting labels among rows that are about to be imported, in a few bytes a row."""

import base64
import zlib
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from classifier.engine.arrays import Flags, Integers
from classifier.engine.examples import Example

DuplicatePolicy = Literal["skip", "keep"]
ConflictPolicy = Literal["keep", "first", "skip"]


class Duplicates(NamedTuple):
    """Flags for each incoming row. The corpus's own rows count as earlier ones."""

    duplicate: Flags  # has the text of an earlier row, and tells nothing new about its label
    conflict: Flags  # is labelled, and its text has another label somewhere
    overruled: Flags  # is in conflict with its text's first label
    shared: Flags  # is the first to duplicate one of the corpus's rows
    originals: Integers  # the ids of those rows of the corpus, one for each shared row in turn

    def to_json(self) -> dict[str, str]:
        flags = np.stack([self.duplicate, self.conflict, self.overruled, self.shared])
        parts = {"flags": flags, "originals": self.originals.astype("<i8")}
        return {
            name: base64.b64encode(zlib.compress(each.tobytes(), 1)).decode() for name, each in parts.items()
        }

    @classmethod
    def from_json(cls, stored: dict[str, str]) -> "Duplicates":
        flags, originals = (
            zlib.decompress(base64.b64decode(stored[name])) for name in ("flags", "originals")
        )
        duplicate, conflict, overruled, shared = np.frombuffer(flags, bool).reshape(4, -1)
        return cls(duplicate, conflict, overruled, shared, np.frombuffer(originals, "<i8"))

    def kept(self, duplicates: DuplicatePolicy, conflicts: ConflictPolicy) -> Flags:
        """Return which rows are imported under these policies."""
        dropped_by = {"keep": np.zeros_like(self.conflict), "first": self.overruled, "skip": self.conflict}
        dropped = dropped_by[conflicts]
        return ~(dropped | self.duplicate) if duplicates == "skip" else ~dropped


def find_duplicates(existing: Iterable[tuple[int, str, str]], incoming: Iterable[Example]) -> Duplicates:
    """Compare the incoming rows with one another and with the existing ones: an id, a label and a text."""
    row_ids, hashes, label_ids = array("q"), array("q"), array("i")
    ids = {"": 0}

    def known_rows() -> Iterator[Example]:
        for pk, label, text in existing:
            row_ids.append(pk)
            yield label, text

    for label, text in chain(known_rows(), incoming):
        hashes.append(hash(text))
        label_ids.append(ids.setdefault(label, len(ids)))
    known = len(row_ids)
    original, conflict, overruled = _compare(np.array(hashes), np.array(label_ids))
    original, conflict, overruled = original[known:], conflict[known:], overruled[known:]
    duplicate = original != np.arange(known, len(hashes))
    repeating = np.flatnonzero(original < known)
    _, firsts = np.unique(original[repeating], return_index=True)
    shared = np.zeros_like(duplicate)
    shared[repeating[firsts]] = True
    originals = np.array(row_ids, np.int64)[original[shared]]
    return Duplicates(duplicate, conflict, overruled, shared, originals)


def _compare(hashes: np.ndarray, labels: np.ndarray) -> tuple[Integers, Flags, Flags]:
    """Return each row's original, which is itself unless it is a duplicate, and its two conflict flags."""
    _, texts = np.unique(hashes, return_inverse=True)
    labelled = np.flatnonzero(labels)
    first_label = np.zeros(len(hashes), labels.dtype)
    labelled_texts, firsts = np.unique(texts[labelled], return_index=True)
    first_label[labelled_texts] = labels[labelled[firsts]]
    overruled = (labels != 0) & (labels != first_label[texts])
    conflict = (labels != 0) & np.isin(texts, texts[overruled])

    # Each pair of a text and a label becomes one number, whose first row is the original of the others.
    _, first_rows, pairs = np.unique(
        texts * (labels.max(initial=0) + 1) + labels, return_index=True, return_inverse=True
    )
    first_labelled = np.zeros(len(hashes), np.int64)
    first_labelled[labelled_texts] = labelled[firsts]
    adds_nothing = (labels == 0) & (first_label[texts] != 0)
    return np.where(adds_nothing, first_labelled[texts], first_rows[pairs]), conflict, overruled
