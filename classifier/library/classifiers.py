"""What `classifier.load` gives. Its methods and their results are public; the engine is not."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any, Generic, NamedTuple, get_args, overload

import numpy as np
from numpy.typing import NDArray

from classifier.common.errors import InputError
from classifier.common.limits import DEFAULT_LIMITS, Limits
from classifier.common.messages import FileMessage
from classifier.engine.arrays import Flags, Floats
from classifier.engine.documents.pieces import SpanVerdict, Unit, classify_document
from classifier.engine.explanation.keywords import Keyword, label_keywords, top_keywords
from classifier.engine.multi_label import model_file
from classifier.engine.multi_label.model import AnyModel, ModelKind, MultiLabelModel, MultiLabelVerdict
from classifier.engine.scoring.model import REASONS, Model, Verdict
from classifier.engine.scoring.rules import Outcome
from classifier.library.phrases import LabelledPhrase, phrases_of_labels, strongest_phrases
from classifier.workflows import built_in


class Verdicts(NamedTuple):
    """Many texts' verdicts, as arrays with a row for each text. Where a `Verdict` has None, these have ""."""

    labels: NDArray[np.str_]
    decided: Flags
    probabilities: Floats  # a column for each of the model's labels
    reasons: NDArray[np.str_]


class MultiLabelVerdicts(NamedTuple):
    """Many texts' label sets, as arrays with a row for each text."""

    chosen: Flags  # a column for each of the model's labels: whether the text gets it
    decided: Flags
    probabilities: Floats  # a column for each of the model's labels
    reasons: NDArray[np.str_]


class _OpenedModel(Generic[ModelKind]):
    def __init__(self, model: ModelKind, source: str | bytes, limits: Limits) -> None:
        self._model: ModelKind = model
        self._source = source
        self._limits = limits

    def __reduce__(self) -> tuple[Any, ...]:
        """Send it to another process as its name or its model file."""
        return from_source, (self._source, self._limits)

    @property
    def labels(self) -> tuple[str, ...]:
        return self._model.labels


class Classifier(_OpenedModel[Model]):
    """A model that gives each text one label."""

    def classify(self, text: str) -> Verdict:
        return self.classify_many([text])[0]

    def classify_many(self, texts: Iterable[str]) -> list[Verdict]:
        """Return a verdict for each text. This is far quicker than one text at a time."""
        return self._model.classify(as_list(texts))

    def predict(self, texts: Iterable[str]) -> Verdicts:
        """Return the same verdicts as `classify_many`, in arrays."""
        predictions = self._model.predict(as_list(texts))
        labels = np.array([*self.labels, ""])  # A text with no verdict favours -1, which picks the "".
        reasons = np.array([reason or "" for reason in REASONS])
        return Verdicts(
            labels=labels[predictions.favoured],
            decided=predictions.outcomes == Outcome.DECIDED,
            probabilities=predictions.probabilities,
            reasons=reasons[predictions.outcomes],
        )

    def evidence(self, text: str) -> list[LabelledPhrase]:
        """Return the phrases that most separate the favoured class from the next, strongest first."""
        return strongest_phrases(self._model, as_list([text]))[0]

    def split(self, text: str, *, unit: Unit = "sentence", neighbours: bool = True) -> list[SpanVerdict]:
        """Return a verdict for each sentence or clause of a long text."""
        if unit not in get_args(Unit):
            raise ValueError('unit must be "sentence" or "clause"')
        (text,) = as_list([text])
        return classify_document(self._model, text, unit=unit, neighbours=neighbours).verdicts()

    def keywords(self, label: str, k: int = 20) -> list[Keyword]:
        """Return the `k` features that speak most for a class."""
        if label not in self.labels or k < 1:
            raise ValueError(f"label must be one of {self.labels}, and k at least 1")
        return top_keywords(self._model, self.labels.index(label), k)


class MultiLabelClassifier(_OpenedModel[MultiLabelModel]):
    """A model that gives each text any number of labels."""

    def classify(self, text: str) -> MultiLabelVerdict:
        return self.classify_many([text])[0]

    def classify_many(self, texts: Iterable[str]) -> list[MultiLabelVerdict]:
        """Return a verdict for each text. This is far quicker than one text at a time."""
        return self._model.classify(as_list(texts))

    def predict(self, texts: Iterable[str]) -> MultiLabelVerdicts:
        """Return the same verdicts as `classify_many`, in arrays."""
        predictions = self._model.predict(as_list(texts))
        return MultiLabelVerdicts(
            chosen=predictions.chosen,
            decided=predictions.has_evidence,
            probabilities=predictions.probabilities,
            reasons=np.where(predictions.has_evidence, "", "no_evidence"),
        )

    def evidence(self, text: str, label: str | None = None) -> list[LabelledPhrase]:
        """Return the strongest phrases for and against the label, or else each one that the text gets."""
        if label is not None and label not in self.labels:
            raise ValueError(f"label must be one of {self.labels}")
        labels = self.classify(text).labels if label is None else [label]
        return phrases_of_labels(self._model, as_list([text]), [labels])[0]

    def keywords(self, label: str, k: int = 20, *, against: bool = False) -> list[Keyword]:
        """Return the `k` features that speak most for a label, or most against it."""
        if label not in self.labels or k < 1:
            raise ValueError(f"label must be one of {self.labels}, and k at least 1")
        found = label_keywords(self._model, label, k)
        return found.against if against else found.in_favour


AnyClassifier = Classifier | MultiLabelClassifier


@lru_cache(2)  # Dask and Spark unpickle it for every task.
def from_source(source: str | bytes, limits: Limits = DEFAULT_LIMITS) -> AnyClassifier:
    """Return the classifier for a built-in model's name, or a model file's bytes."""
    model = built_in.load(source) if isinstance(source, str) else model_file.loads(source, limits=limits)
    if isinstance(model, MultiLabelModel):
        return MultiLabelClassifier(model, source, limits)
    return Classifier(model, source, limits)


@overload
def model_in(classifier: Classifier) -> Model: ...
@overload
def model_in(classifier: AnyClassifier) -> AnyModel: ...
def model_in(classifier: AnyClassifier) -> AnyModel:
    return classifier._model


def model_digest(classifier: AnyClassifier) -> str:
    source = classifier._source
    return sha256(built_in.PATHS[source].read_bytes() if isinstance(source, str) else source).hexdigest()


def open_model(name: str | PathLike[str]) -> AnyClassifier:
    if isinstance(name, str) and name in built_in.PATHS:
        return from_source(name)
    try:
        return from_source(Path(name).read_bytes())
    except InputError as error:
        raise InputError(FileMessage.ABOUT_FILE, file=name, notice=error.message) from error


def as_list(texts: Iterable[str]) -> list[str]:
    """Return the texts as a list, or raise TypeError if one is not a str."""
    if isinstance(texts, str):
        raise TypeError("classify_many takes several texts. Give one text to classify.")
    listed = list(texts)
    for kind in set(map(type, listed)):
        if not issubclass(kind, str):
            raise TypeError(f"A text must be a str, not {kind.__name__}.")
    return listed
