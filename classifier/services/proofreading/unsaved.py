"""A visitor's compositions and notes. Nothing is stored, so the page carries them from request to request."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from msgspec import Struct

from classifier.engine.proofreading.detector import Strictness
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
    opened: int | None = None

    @property
    def shown(self) -> list[Composition]:
        return [self.pasted] if self.pasted else self.compositions

    def _key(self, composition: Composition) -> str:
        return (
            _PASTED if composition is self.pasted else notes.digest(f"{composition.name}\n{composition.text}")
        )

    def change_notes(self, changes: Sequence[Change]) -> None:
        """Of the composition that was open."""
        if changes and self.opened in range(len(self.shown)):
            composition = self.shown[self.opened or 0]
            key, mine = self._key(composition), [each._replace(seen=None) for each in changes]
            self.notes[key] = notes.changed(self.notes.get(key, []), mine, composition.text)[0]

    def paste(self, composition: Composition) -> None:
        """It may be an edit of the one that was open, whose notes then go with it."""
        earlier = self.shown[0] if len(self.shown) == 1 else None
        own = self.notes.get(self._key(earlier), []) if earlier else []
        self.notes[_PASTED] = notes.moved(own, earlier.text, composition.text) if earlier and own else []
        self.pasted, self.compositions, self.notices, self.opened = composition, [], [], 0

    def marked(
        self, strictness: Strictness, allowed: tuple[str, ...], *, only: int | None = None
    ) -> list[MarkedComposition]:
        keys = range(len(self.shown)) if only is None else [only]
        found = mark_all([self.shown[key] for key in keys], strictness, allowed)
        return [
            replace(each, key=key, notes=self.notes.get(self._key(each.composition), []))
            for key, each in zip(keys, found, strict=True)
        ]
