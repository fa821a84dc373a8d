"""What the marking page's editor sends, and how a project stores it."""

from collections.abc import Sequence
from typing import Literal

from django.contrib.auth.models import User
from django.db import transaction

from classifier.models import Composition
from classifier.services.proofreading import assignments, everywhere
from classifier.workflows.marking.notes import Change, Rule


class Edit(Change, frozen=True):
    """A change to one composition's notes. Sending it twice does no harm."""

    composition: int = 0  # its key
    everywhere: Literal["mark", "allow"] | None = None  # what to do with the same words elsewhere


@transaction.atomic
def save(composition: Composition, *, user: User, edits: Sequence[Edit]) -> bool:
    """Store the edits, and return whether one was joined to what a colleague wrote meanwhile."""
    assignment = composition.assignment
    was_merged = assignments.change_notes(composition, user=user, changes=edits)
    for edit in edits:
        word = composition.text[edit.start : edit.end]
        if edit.everywhere == "allow":
            everywhere.allow(assignment.project, user=user, word=word)
        elif edit.everywhere == "mark":
            (marked,) = assignments.marked(assignment, only=composition.pk)
            mark = next(
                (mark for mark in marked.marks if (mark.start, mark.end) == (edit.start, edit.end)), None
            )
            rule = Rule(word, "word")
            if mark:
                rule = Rule(word, mark.flag.kind if mark.flag else "word", mark.suggestion, mark.remark)
            everywhere.add_rule(assignment, user=user, rule=rule)
    return was_merged
