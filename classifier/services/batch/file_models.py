"""The model that was chosen for a file. It may be single-label or multi-label."""

from typing import NamedTuple

from classifier.common.errors import GoneError
from classifier.common.messages import Message, TitleMessage
from classifier.engine.multi_label.model import AnyModel
from classifier.models import BatchFile
from classifier.services.trained_models import trained_models
from classifier.workflows import built_in


class NamedModel(NamedTuple):
    name: Message
    model: AnyModel


def model_for(file: BatchFile) -> NamedModel:
    key = file.model_key
    if key in built_in.PATHS:
        return NamedModel(Message(built_in.TITLES[key]), built_in.load(key))
    stored = file.project.trained_models.filter(pk=key).first() if trained_models.is_id(key) else None
    if not stored:
        raise GoneError
    return NamedModel(Message(TitleMessage.OWN_NAME, name=stored), trained_models.load_any(stored))
