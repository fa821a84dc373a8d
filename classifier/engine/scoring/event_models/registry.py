"""Every event model, by the name that model files store. Pages, commands and the API offer these."""

from classifier.common.errors import InputError
from classifier.common.messages import TrainingMessage, gettext_noop
from classifier.engine.scoring.event_models.base import EventModel
from classifier.engine.scoring.event_models.bernoulli import Bernoulli, Presence
from classifier.engine.scoring.event_models.complement import Complement
from classifier.engine.scoring.event_models.language_model import LanguageModel
from classifier.engine.scoring.event_models.multinomial import Multinomial
from classifier.engine.scoring.event_models.nb_logistic import NbLogistic
from classifier.engine.scoring.event_models.semi_supervised import SemiSupervised
from classifier.engine.scoring.hyperparameters import Hyperparameters

_ONCE = {"counts_once": True, "scores_once": True}

EVENT_MODELS: dict[str, EventModel] = {
    "multinomial": Multinomial(gettext_noop("Multinomial: every occurrence counts")),
    "binary": Multinomial(
        gettext_noop("Binary: once a text (伯努利模型 in many Chinese tutorials)"), **_ONCE
    ),
    "mixed": Multinomial(gettext_noop("Mixed: learns from every occurrence, scores once"), scores_once=True),
    "bernoulli": Bernoulli(gettext_noop("Bernoulli: absent features count too"), **_ONCE),
    "presence": Presence(gettext_noop("Presence: Bernoulli without the absent features"), **_ONCE),
    "complement": Complement(gettext_noop("Complement: learns from the other classes")),
    "nb-logistic": NbLogistic(gettext_noop("NB-logistic: regression on every occurrence")),
    "nb-logistic-binary": NbLogistic(gettext_noop("NB-logistic: regression, once a text"), **_ONCE),
    "language-model": LanguageModel(gettext_noop("n-gram language model: the order of tokens counts")),
    "em": SemiSupervised(gettext_noop("EM: learns from unlabelled rows too"), **_ONCE),
}


def event_model_named(name: str) -> EventModel:
    if name not in EVENT_MODELS:
        raise InputError(TrainingMessage.UNKNOWN_EVENT_MODEL, name=name, names=", ".join(EVENT_MODELS))
    return EVENT_MODELS[name]


def event_model_of(config: Hyperparameters) -> EventModel:
    return event_model_named(config.event_model)
