"""A message for a user, which is translated only where it is shown."""

from collections.abc import Callable
from typing import Any

from classifier.common.messages.template import Template, templates_by_id


class Message:
    """A template, and the values that fill its places. A value may be another message."""

    def __init__(self, template: Template, /, **values: object) -> None:
        self.template = template
        self.values = values

    def render(self, translate: Callable[[str], str]) -> str:
        values = {
            name: value.render(translate) if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        return translate(self.template.value) % values

    def to_json(self) -> dict[str, Any]:
        """Return the message as it is stored: untranslated, so that each reader gets their own language."""
        values = {
            name: value.to_json() if isinstance(value, Message) else str(value)
            for name, value in self.values.items()
        }
        return {"id": self.template.id, "values": values}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Message":
        values = {
            name: cls.from_json(value) if isinstance(value, dict) else value
            for name, value in stored["values"].items()
        }
        return cls(templates_by_id()[stored["id"]], **values)

    def __str__(self) -> str:
        return self.render(str)
