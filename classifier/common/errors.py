"""Messages for users, raised where Django is out of reach and translated where they are shown."""

from collections.abc import Callable
from typing import Any

from classifier.common.reworded import REWORDED


def gettext_noop(template: str) -> str:
    """Mark a template for `makemessages`."""
    return template


# No longer raised, but jobs and previews of an earlier release hold them.
gettext_noop("“%(pattern)s” is not a usable expression. Look-around and back-references are not allowed.")
gettext_noop("The files hold no rows to import.")


class Message:
    """An English template with %(name)s places, and the values that fill them."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def render(self, translate: Callable[[str], str]) -> str:
        values = {
            name: value.render(translate) if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        return translate(self.template) % values

    def to_json(self) -> dict[str, Any]:
        """For storing untranslated, so that each reader later gets their own language."""
        values = {
            name: value.to_json() if isinstance(value, Message) else str(value)
            for name, value in self.values.items()
        }
        return {"template": self.template, "values": values}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Message":
        values = {
            name: cls.from_json(value) if isinstance(value, dict) else value
            for name, value in stored["values"].items()
        }
        return cls(REWORDED.get(stored["template"], stored["template"]), **values)

    def __str__(self) -> str:
        return self.render(str)


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.message = Message(template, **values)
        super().__init__(str(self.message))


class ConflictError(InputError):
    """Someone else changed the thing after the user had read it."""


class GoneError(InputError):
    """Someone deleted what the work needs."""

    def __init__(self) -> None:
        super().__init__(
            gettext_noop(
                "A corpus, model or word list that this job needs is not in the project, or has been deleted."
            )
        )


class DamagedModelError(InputError):
    """A model's bytes are not those that were written."""

    def __init__(self) -> None:
        super().__init__(
            gettext_noop("The model file is damaged: it was cut short or altered. Copy or train it again.")
        )


class UnreadableModelError(InputError):
    """A model that a project has stored cannot be opened, through no fault of the request."""

    def __init__(self, name: str, cause: InputError) -> None:
        template = gettext_noop("The model “%(name)s” cannot be opened. %(cause)s")
        super().__init__(template, name=name, cause=cause.message)
