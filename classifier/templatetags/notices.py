"""What a page needs to show a notice from the reading of a file. A stored notice is a dictionary."""

from typing import Any

from django import template

from classifier.common.messages import LabelSetMessage, Message

register = template.Library()


@register.filter
def is_about_empty_rows(notice: Message | dict[str, Any]) -> bool:
    """Say whether the notice asks what the rows without a label mean."""
    about_file = Message.from_json(notice) if isinstance(notice, dict) else notice
    said = about_file.values.get("notice")
    asking = (LabelSetMessage.BLANK_ROWS, LabelSetMessage.EMPTY_SETS)
    return isinstance(said, Message) and said.template in asking
