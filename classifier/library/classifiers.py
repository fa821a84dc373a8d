"""What `classifier.load` gives. Its methods and their results are public; the engine is not."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from classifier.common.errors import InputError
from classifier.common.limits import DEFAULT_LIMITS, Limits
from classifier.common.messages import FileMessage
from classifier.engine.arrays import Flags, Floats
from classifier.engine.documents.pieces import SpanVerdict, Unit, classify_document
from classifier.engine.explanation.keywords import Keyword, top_keywords
from classifier.engine.explanation.phrases import runners_up, top_phrases
from classifier.engine.scoring import model_file
from classifier.engine.scoring.model import REASONS, Model, Verdict
from classifier.workflows import built_in

_PHRASES = 8


class LabelledPhrase(Struct, frozen=True):
    """One occurrence of `text` puts the class `label` this many bits ahead of the other."""

    text: str
    start: int
    end: int
    label: str
    bits: float


class Verdicts(NamedTuple):
    """Each has a row for each text. Where a verdict has None, these have ""."""

    labels: NDArray[np.str_]
    decided: Flags
    probabilities: Floats  # a column for each of the model's labels
    reasons: NDArray[np.str_]


class Classifier:
    def __init__(self, model: Model, source: str | bytes, limits: Limits) -> None:
        self._model, self._source, self._limits = model, source, limits

    def __reduce__(self) -> tuple[Any, ...]:
        """It travels to another process as its name or its model file."""
        return from_source, (self._source, self._limits)

    @property
    def labels(self) -> tuple[str, ...]:
        return self._model.labels

    def classify(self, text: str) -> Verdict:
        return self.classify_many([text])[0]

    def classify_many(self, texts: Iterable[str]) -> list[Verdict]:
        """Far quicker than one at a time."""
        return self._model.classify(as_list(texts))

    def predict(self, texts: Iterable[str]) -> Verdicts:
        """The same as `classify_many`, in arrays."""
        found = self._model.predict(as_list(texts))
        labels, reasons = np.array([*self.labels, ""]), np.array([each or "" for each in REASONS])
        return Verdicts(
            labels[found.favoured], found.outcomes == 0, found.probabilities, reasons[found.outcomes]
        )

    def evidence(self, text: str) -> list[LabelledPhrase]:
        """The phrases that most separate the favoured class from the next, strongest first."""
        return strongest_phrases(self._model, as_list([text]))[0]

    def split(self, text: str, *, unit: Unit = "sentence", neighbours: bool = True) -> list[SpanVerdict]:
        """A verdict for each sentence or clause of a long text."""
        if unit not in get_args(Unit):
            raise ValueError('unit must be "sentence" or "clause"')
        return classify_document(self._model, *as_list([text]), unit=unit, neighbours=neighbours).verdicts()

    def keywords(self, label: str, k: int = 20) -> list[Keyword]:
        if label not in self.labels or k < 1:
            raise ValueError(f"label must be one of {self.labels}, and k at least 1")
        return top_keywords(self._model, self.labels.index(label), k)


@lru_cache(2)  # Dask and Spark unpickle it for every task.
def from_source(source: str | bytes, limits: Limits = DEFAULT_LIMITS) -> Classifier:
    """From a built-in model's name, or a model file's bytes."""
    model = built_in.load(source) if isinstance(source, str) else model_file.loads(source, limits=limits)
    return Classifier(model, source, limits)


def model_in(classifier: Classifier) -> Model:
    return classifier._model


def model_digest(classifier: Classifier) -> str:
    source = classifier._source
    return sha256(built_in.PATHS[source].read_bytes() if isinstance(source, str) else source).hexdigest()


def open_model(name: str | PathLike[str]) -> Classifier:
    if isinstance(name, str) and name in built_in.PATHS:
        return from_source(name)
    try:
        return from_source(Path(name).read_bytes())
    except InputError as error:
        raise InputError(FileMessage.ABOUT_FILE, file=name, notice=error.message) from error


def strongest_phrases(model: Model, texts: list[str]) -> list[list[LabelledPhrase]]:
    predictions = model.predict(texts)
    ahead = predictions.favoured.clip(0)
    behind = runners_up(predictions.scores, ahead)
    return [
        [
            LabelledPhrase(
                text[start:end], start, end, model.labels[first if bits >= 0 else second], abs(bits)
            )
            for start, end, bits in found
        ]
        for text, first, second, found in zip(
            texts, ahead, behind, top_phrases(model, texts, ahead, behind, _PHRASES), strict=True
        )
    ]


def as_list(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise TypeError("classify_many takes several texts. Give one text to classify.")
    listed = list(texts)
    for kind in set(map(type, listed)):
        if not issubclass(kind, str):
            raise TypeError(f"A text must be a str, not {kind.__name__}.")
    return listed
