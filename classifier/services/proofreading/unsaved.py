"""A visitor's class and notes. The server stores nothing, so the browser sends them with each request."""

import secrets
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from typing import Any

from msgspec import Struct, field
from rapidfuzz.distance import Indel

from classifier.common.limits import Limits
from classifier.engine.proofreading.marks import Strictness
from classifier.formats.compositions import Composition, require_room, with_distinct_names
from classifier.services.proofreading.edits import Edit
from classifier.workflows.marking import notes
from classifier.workflows.marking.marked_compositions import MarkedComposition, mark_all
from classifier.workflows.marking.notes import Note

_MIN_SIMILARITY_OF_AN_EDIT = 0.6


class Entry(Struct):
    composition: Composition
    upload: str = ""  # names the choice of files that it came from; empty if it was pasted
    notes: list[Note] = []
    key: int = field(default_factory=lambda: secrets.randbits(48))  # small enough for JavaScript

    def is_copy_of(self, composition: Composition) -> bool:
        """Return whether it has this text and name. Its name may have been numbered since."""
        name = self.composition.name
        has_name = name == composition.name or name.startswith(f"{composition.name} (")
        return has_name and self.composition.text == composition.text


class UnsavedClass(Struct):
    """Browsers keep this as JSON for as long as they like, so a new field needs a default."""

    entries: list[Entry] = []
    notices: dict[str, list[dict[str, Any]]] = {}  # by upload

    @property
    def all_notices(self) -> list[dict[str, Any]]:
        return [notice for notices in self.notices.values() for notice in notices]

    def entry(self, key: int | None) -> Entry | None:
        return next((entry for entry in self.entries if entry.key == key), None)

    def change_notes(self, edits: Iterable[Edit]) -> None:
        by_key = defaultdict[int, list[Edit]](list)
        for edit in edits:
            by_key[edit.composition].append(edit)
        for entry in self.entries:
            text = entry.composition.text
            fitting = [edit for edit in by_key[entry.key] if edit.fits(text)]
            entry.notes = notes.changed(entry.notes, fitting, text).notes

    def remove(self, key: int) -> None:
        self.entries = [entry for entry in self.entries if entry.key != key]

    def remove_examples(self, examples: Container[str]) -> None:
        """Remove the page's own examples, unless they have been edited or have notes."""
        self.entries = [
            entry
            for entry in self.entries
            if entry.upload or entry.notes or entry.composition.text not in examples
        ]

    def add(self, upload: str, compositions: Sequence[Composition], limits: Limits) -> bool:
        """Add the compositions that are new, and return whether there were any.

        The same upload may be read again, in another encoding or by other columns. What it gave before
        then goes, unless it has notes.
        """
        kept = [
            entry
            for entry in self.entries
            if entry.upload != upload or entry.notes or any(map(entry.is_copy_of, compositions))
        ]
        new = [
            composition
            for composition in compositions
            if not any(entry.is_copy_of(composition) for entry in kept)
        ]
        self._set_entries(kept, new, upload, limits)
        return bool(new)

    def paste(self, composition: Composition, *, opened: int | None, is_new: bool, limits: Limits) -> Entry:
        """Return the entry for a pasted text. An edit keeps the notes, and another pupil's text gets none."""
        earlier = self._last_pasted(opened)
        if earlier and not is_new:
            before = earlier.composition.text
            if Indel.normalized_similarity(before, composition.text) >= _MIN_SIMILARITY_OF_AN_EDIT:
                others = [entry.composition.text for entry in self.entries if entry is not earlier]
                require_room(len(self.entries), sum(map(len, [*others, composition.text])), limits)
                earlier.notes = notes.moved(earlier.notes, before, composition.text)
                earlier.composition = Composition(earlier.composition.name, composition.text)
                earlier.upload = ""
                return earlier
        kept = [entry for entry in self.entries if entry is not earlier or entry.notes or entry.upload]
        self._set_entries(kept, [composition], "", limits)
        return self.entries[-1]

    def is_editable(self, entry: Entry) -> bool:
        """Return whether the text may be rewritten on the page, which a class's files may not."""
        return not entry.upload or len(self.entries) == 1

    def _last_pasted(self, opened: int | None) -> Entry | None:
        entry = self.entry(opened)
        if entry and self.is_editable(entry):
            return entry
        return next((entry for entry in reversed(self.entries) if not entry.upload), None)

    def _set_entries(self, kept: list[Entry], new: list[Composition], upload: str, limits: Limits) -> None:
        present = [entry.composition for entry in kept]
        size = sum(len(composition.text) for composition in [*present, *new])
        require_room(len(present) + len(new), size, limits)
        named = with_distinct_names(new, [composition.name for composition in present])
        self.entries = kept + [Entry(composition, upload) for composition in named]


def marked(
    entries: Sequence[Entry], strictness: Strictness, allowed: tuple[str, ...]
) -> list[MarkedComposition]:
    without_notes = mark_all([entry.composition for entry in entries], strictness, allowed)
    return [
        replace(composition, key=entry.key, notes=entry.notes)
        for entry, composition in zip(entries, without_notes, strict=True)
    ]
