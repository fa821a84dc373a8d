"""A visitor's compositions and notes. Nothing is stored, so the page carries them from request to request."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from msgspec import Struct

from classifier.engine.proofreading.marks import Strictness
from classifier.formats.compositions import Composition
from classifier.workflows.marking import notes
from classifier.workflows.marking.marked_compositions import MarkedComposition, mark_all
from classifier.workflows.marking.notes import Change, Note

_PASTED = "pasted"


class UnsavedClass(Struct, omit_defaults=True):
    compositions: list[Composition] = []  # from files
    notices: list[dict[str, Any]] = []
    pasted: Composition | None = None
    # By a digest of the composition, so that they are still there when its file is chosen again.
    notes: dict[str, list[Note]] = {}
    opened: int | None = None  # the place in `shown` of the composition that is open

    @property
    def shown(self) -> list[Composition]:
        return [self.pasted] if self.pasted else self.compositions

    def _key(self, composition: Composition) -> str:
        if composition is self.pasted:
            return _PASTED
        return notes.digest(f"{composition.name}\n{composition.text}")

    def _notes_of(self, composition: Composition) -> list[Note]:
        return self.notes.get(self._key(composition), [])

    def change_notes(self, changes: Sequence[Change]) -> None:
        """Change the notes of the composition that was open."""
        if not changes or self.opened is None or not 0 <= self.opened < len(self.shown):
            return
        composition = self.shown[self.opened]
        # A visitor has no colleagues, so there is never a remark to merge with.
        changes = [change._replace(seen=None) for change in changes]
        changed = notes.changed(self._notes_of(composition), changes, composition.text)
        self.notes[self._key(composition)] = changed.notes

    def paste(self, composition: Composition) -> None:
        """Show a pasted composition. It may be an edit of the only one shown, whose notes then go with it."""
        moved_notes = []
        if len(self.shown) == 1:
            (earlier,) = self.shown
            earlier_notes = self._notes_of(earlier)
            if earlier_notes:
                moved_notes = notes.moved(earlier_notes, earlier.text, composition.text)
        self.notes[_PASTED] = moved_notes
        self.pasted = composition
        self.compositions = []
        self.notices = []
        self.opened = 0

    def marked(
        self, strictness: Strictness, allowed: tuple[str, ...], *, only: int | None = None
    ) -> list[MarkedComposition]:
        keys = range(len(self.shown)) if only is None else [only]
        without_notes = mark_all([self.shown[key] for key in keys], strictness, allowed)
        return [
            replace(marked, key=key, notes=self._notes_of(marked.composition))
            for key, marked in zip(keys, without_notes, strict=True)
        ]
