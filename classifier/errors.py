"""Messages for users, raised where Django is out of reach and translated where they are shown."""

from collections.abc import Callable


def gettext_noop(template: str) -> str:
    """Mark a template for `makemessages`."""
    return template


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

    def __str__(self) -> str:
        return self.render(str)


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.message = Message(template, **values)
        super().__init__(str(self.message))
