"""What the list of a book's chapters needs. A stored chapter or notice is a dictionary."""

from collections.abc import Sequence
from typing import Any

from django import template

from classifier.common.messages import Message, StudyMessage
from classifier.formats.books import Chapter
from classifier.structure.headings.numbering import own_numbers

register = template.Library()


def _as_stored(chapters: Sequence[Chapter | dict[str, Any]]) -> list[dict[str, Any]]:
    return [chapter if isinstance(chapter, dict) else chapter._asdict() for chapter in chapters]


@register.filter
def chapter_count(chapters: Sequence[Chapter | dict[str, Any]]) -> int:
    """Count the chapters, without the front and back matter."""
    return sum(1 for chapter in _as_stored(chapters) if chapter["number"])


@register.filter
def with_own_numbers(chapters: Sequence[Chapter | dict[str, Any]]) -> list[dict[str, Any]]:
    listed = _as_stored(chapters)
    headings = {chapter["number"]: chapter["heading"] for chapter in listed if chapter["number"]}
    numbers = dict(zip(headings, own_numbers(list(headings.values())) or headings, strict=True))
    return [{**chapter, "own_number": numbers.get(chapter["number"])} for chapter in listed]


@register.filter
def offered_heading(notice: Message | dict[str, Any]) -> dict[str, object] | None:
    """Return the file, line, context and entry of a notice that offers a place for a heading."""
    about_file = Message.from_json(notice) if isinstance(notice, dict) else notice
    offer = about_file.values.get("notice")
    if isinstance(offer, Message) and offer.template is StudyMessage.POSSIBLE_HEADING:
        return {"file": about_file.values["file"], **offer.values}
    return None
