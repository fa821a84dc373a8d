"""The errors that users are told about."""

from typing import Any

from classifier.common.messages import Message, ModelMessage, SiteMessage, Template


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause."""

    def __init__(self, template: Template, /, **values: object) -> None:
        self.message = Message(template, **values)
        super().__init__(str(self.message))

    def __reduce__(self) -> tuple[Any, ...]:
        """Let it travel from a worker process. Python would call the class again, with the English text."""
        return _rebuilt, (type(self), self.message)


def _rebuilt(kind: type[InputError], message: Message) -> InputError:
    error = kind.__new__(kind)
    InputError.__init__(error, message.template, **message.values)
    return error


class ConflictError(InputError):
    """Someone else changed the thing after the user had read it."""


class GoneError(InputError):
    """Someone deleted what the work needs."""

    def __init__(self) -> None:
        super().__init__(SiteMessage.JOB_INPUT_GONE)


class DamagedModelError(InputError):
    """A model's bytes are not those that were written."""

    def __init__(self) -> None:
        super().__init__(ModelMessage.DAMAGED)


class NeedsSingleLabelModelError(InputError):
    """A multi-label model was chosen for work that needs exactly one label for each text."""

    def __init__(self, name: str) -> None:
        super().__init__(ModelMessage.IS_MULTI_LABEL, name=name)


class UnreadableModelError(InputError):
    """A model that a project has stored cannot be opened, through no fault of the request."""

    def __init__(self, name: str, cause: InputError) -> None:
        super().__init__(ModelMessage.UNREADABLE, name=name, cause=cause.message)
