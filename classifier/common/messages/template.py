"""The wording of a message, and the id under which it is stored."""

from enum import StrEnum
from functools import cache


def gettext_noop(english: str) -> str:
    """Mark English text for `makemessages`, where Django is out of reach."""
    return english


class Template(StrEnum):
    """English text with %(name)s places for values. Each subclass holds the templates of one subject.

    The database holds a template's id and its values. So the text may be reworded freely, but a released
    template keeps its class, its name and its places.
    """

    @property
    def id(self) -> str:
        """Return the id, such as "file.damaged" for `FileMessage.DAMAGED`."""
        subject = type(self).__name__.removesuffix("Message")
        return f"{subject}.{self.name}".lower()


@cache
def templates_by_id() -> dict[str, Template]:
    return {template.id: template for subject in Template.__subclasses__() for template in subject}
