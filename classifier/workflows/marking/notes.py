"""A teacher's notes on a composition, and changes to them."""

from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple

from msgspec import UNSET, Meta, Struct, UnsetType, structs
from rapidfuzz.distance import Indel, MatchingBlock

from classifier.common.errors import InputError
from classifier.common.messages import ProofreadingMessage
from classifier.engine.proofreading.marks import FlagKind
from classifier.engine.text.sentences import Span

WHOLE: Span = (0, 0)  # the place of a remark on the whole composition
MAX_REMARK_LENGTH = 2_000
MAX_SUGGESTION_LENGTH = 200
_MAX_NOTED_CHARACTERS = 100_000  # of one composition, counted again for each note over them
Offset = Annotated[int, Meta(ge=0)]
NoteKind = FlagKind | Literal[""]
Suggestion = Annotated[str, Meta(max_length=MAX_SUGGESTION_LENGTH)]


class Note(Struct, frozen=True, omit_defaults=True):
    start: Offset
    end: Offset
    dismissed: bool = False
    remark: str = ""
    kind: NoteKind = ""  # A kind makes it the teacher's own mark.
    suggestion: Suggestion | None = None  # the one that the pupil sees; an empty one means "delete it"

    @property
    def is_mark(self) -> bool:
        return bool(self.kind) or self.suggestion is not None


class Rule(NamedTuple):
    """A teacher's mark that goes on a word wherever it stands."""

    word: str
    kind: FlagKind
    suggestion: str | None = None
    remark: str = ""


class Change(Struct, frozen=True):
    """A teacher's edit to the note at one place. A field that is unset stays as it is."""

    start: Offset
    end: Offset
    dismissed: bool | UnsetType = UNSET
    remark: str | UnsetType = UNSET
    kind: NoteKind | UnsetType = UNSET
    suggestion: Suggestion | UnsetType | None = UNSET
    # The versions that the teacher's page has shown or sent. Any other is a colleague's, and is kept.
    seen_remarks: list[str] | None = None
    seen_suggestions: list[str | None] | None = None

    def fits(self, text: str) -> bool:
        return (self.start, self.end) == WHOLE or self.start < self.end <= len(text)


class ChangedNotes(NamedTuple):
    notes: list[Note]
    was_merged: bool  # A colleague had changed one of them meanwhile, so both versions were kept.


def changed(notes: Iterable[Note], changes: Iterable[Change], text: str) -> ChangedNotes:
    """Apply the changes to a text's notes. A note that is left with nothing to say is dropped."""
    by_span = {(note.start, note.end): note for note in notes}
    was_merged = False
    for change in changes:
        if not change.fits(text):
            raise InputError(ProofreadingMessage.NO_SUCH_PLACE)
        span = change.start, change.end
        before = by_span.get(span, Note(*span))
        fields = {name: getattr(change, name) for name in Note.__struct_fields__}
        mine = structs.replace(before, **{name: new for name, new in fields.items() if new is not UNSET})
        by_span[span] = _with_colleagues_words(mine, before, change)
        was_merged |= by_span[span] != mine
    kept = [note for note in by_span.values() if note.dismissed or note.remark or note.is_mark]
    require_room_for(kept)
    return ChangedNotes(kept, was_merged)


def require_room_for(notes: Iterable[Note]) -> None:
    """Refuse a composition's notes if they cover too much, since each is shown with the words under it."""
    if sum(abs(note.end - note.start) for note in notes) > _MAX_NOTED_CHARACTERS:
        raise InputError(ProofreadingMessage.TOO_MANY_MARKS)


def _with_colleagues_words(mine: Note, stored: Note, change: Change) -> Note:
    """Return my note, with any stored remark or suggestion that I had not seen joined to its remark."""
    remark = mine.remark
    is_remark_unseen = change.seen_remarks is not None and stored.remark not in change.seen_remarks
    if is_remark_unseen and stored.remark not in remark:
        remark = stored.remark if remark in stored.remark else f"{stored.remark}\n{remark}"
    seen = change.seen_suggestions
    if seen is not None and stored.suggestion not in (None, mine.suggestion, *seen):
        remark = f"{remark}\n→ {stored.suggestion or '∅'}".strip()
    return structs.replace(mine, remark=remark)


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
