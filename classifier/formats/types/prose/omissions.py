"""What a reader left out or replaced, counted so that the user is told."""

from collections import Counter

from classifier.common.messages import DocumentMessage, Message
from classifier.formats.base import InputFile

MISSING_CHARACTER = "□"
_WORDS_FOR_A_PICTURE = ("图", "圖")


class Omissions(Counter[DocumentMessage]):
    """Counts by the message that will report the count."""

    def report(self, file: InputFile) -> None:
        for template, count in self.items():
            if count:
                file.note(Message(template, count=f"{count:,}"))


def pictured_character(description: str) -> str:
    """Return the character that a picture's alt text names, or "" if it names none."""
    text = description.strip()
    is_character = len(text) == 1 and not text.isascii() and text not in _WORDS_FOR_A_PICTURE
    return text if is_character else ""
