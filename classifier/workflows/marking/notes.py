"""A teacher's notes on a composition, and changes to them."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct, structs
from rapidfuzz.distance import Indel, MatchingBlock

from classifier.common.errors import InputError
from classifier.common.messages import ProofreadingMessage
from classifier.engine.text.sentences import Span

WHOLE: Span = (0, 0)  # the place of a remark on the whole composition
MAX_REMARK_LENGTH = 2_000
Offset = Annotated[int, Meta(ge=0)]


class Note(Struct, frozen=True, omit_defaults=True):
    start: Offset
    end: Offset
    dismissed: bool = False
    remark: str = ""


class Change(NamedTuple):
    """A teacher's edit to the note at one place. A field that is None stays as it is."""

    start: int
    end: int
    dismissed: bool | None = None
    remark: str | None = None
    seen: str | None = None  # the digest of the remark that the teacher started from


def digest(remark: str) -> str:
    return sha256(remark.encode(errors="replace")).hexdigest()[:8]


class ChangedNotes(NamedTuple):
    notes: list[Note]
    was_merged: bool  # A colleague had changed one of the remarks meanwhile, so both versions were kept.


def changed(notes: Iterable[Note], changes: Iterable[Change], text: str) -> ChangedNotes:
    """Apply the changes to a text's notes. A note that is left with nothing to say is dropped."""
    by_span = {(note.start, note.end): note for note in notes}
    was_merged = False
    for change in changes:
        span = change.start, change.end
        if span != WHOLE and not 0 <= change.start < change.end <= len(text):
            raise InputError(ProofreadingMessage.NO_SUCH_PLACE)
        note = by_span.get(span, Note(*span))
        dismissed = note.dismissed if change.dismissed is None else change.dismissed
        remark = note.remark if change.remark is None else change.remark
        was_changed_meanwhile = change.seen not in (None, digest(note.remark))
        if was_changed_meanwhile and note.remark not in remark:
            remark = note.remark if remark in note.remark else f"{note.remark}\n{remark}"
            was_merged = True
        by_span[span] = Note(*span, dismissed, remark)
    return ChangedNotes([note for note in by_span.values() if note.dismissed or note.remark], was_merged)


def moved(notes: Iterable[Note], before: str, after: str) -> list[Note]:
    """Move notes to their places in an edited text. A remark whose words have gone joins the overall one."""
    unchanged_blocks = Indel.editops(before, after).as_matching_blocks()
    kept = []
    overall_remarks = []
    for note in sorted(notes, key=lambda note: note.end):
        shift = _shift_of(note, unchanged_blocks)
        if shift is not None:
            kept.append(structs.replace(note, start=note.start + shift, end=note.end + shift))
        elif note.remark:
            words = before[note.start : note.end]
            overall_remarks.append(f"{words}：{note.remark}" if note.end else note.remark)
    if overall_remarks:
        kept.append(Note(*WHOLE, remark="\n".join(overall_remarks)))
    return kept


def _shift_of(note: Note, unchanged_blocks: Iterable[MatchingBlock]) -> int | None:
    """Return how far the note's words have moved, or None if they were edited."""
    for block in unchanged_blocks:  # It starts at `a` in the old text, and at `b` in the new.
        if block.a <= note.start < note.end <= block.a + block.size:
            return block.b - block.a
    return None
