"""A teacher's notes on a composition, and changes to them."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct, structs
from rapidfuzz.distance import Indel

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
    """None leaves a thing as it is. `seen` is the digest of the remark that the teacher started from."""

    start: int
    end: int
    dismissed: bool | None = None
    remark: str | None = None
    seen: str | None = None


def digest(remark: str) -> str:
    return sha256(remark.encode(errors="replace")).hexdigest()[:8]


def changed(notes: Iterable[Note], changes: Iterable[Change], text: str) -> tuple[list[Note], bool]:
    """The new notes, and whether a colleague had changed one of the remarks meanwhile. Both are then kept."""
    by_span, was_merged = {(each.start, each.end): each for each in notes}, False
    for start, end, dismissed, remark, seen in changes:
        if (start, end) != WHOLE and not 0 <= start < end <= len(text):
            raise InputError(ProofreadingMessage.NO_SUCH_PLACE)
        note = by_span.get((start, end), Note(start, end))
        if remark is None:
            remark = note.remark
        elif seen not in (None, digest(note.remark)) and note.remark not in remark:
            is_there = remark in note.remark
            remark, was_merged = note.remark if is_there else f"{note.remark}\n{remark}", True
        by_span[start, end] = Note(start, end, note.dismissed if dismissed is None else dismissed, remark)
    return [each for each in by_span.values() if each.dismissed or each.remark], was_merged


def moved(notes: Iterable[Note], before: str, after: str) -> list[Note]:
    """After an edit. A remark whose words have gone joins the one on the whole composition."""
    blocks, kept, on_whole = Indel.editops(before, after).as_matching_blocks(), [], []
    for note in sorted(notes, key=lambda each: each.end):
        if block := next(
            (each for each in blocks if each.a <= note.start < note.end <= each.a + each.size), None
        ):
            shift = block.b - block.a
            kept.append(structs.replace(note, start=note.start + shift, end=note.end + shift))
        elif note.remark:
            on_whole.append(f"{before[note.start : note.end]}：{note.remark}" if note.end else note.remark)
    return [*kept, Note(*WHOLE, remark="\n".join(on_whole))] if on_whole else kept
