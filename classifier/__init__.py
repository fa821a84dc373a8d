"""Wenbai's Python API, which needs no Django set-up. See docs/python.md."""

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING, Literal, overload

from classifier.common.errors import InputError

if TYPE_CHECKING:
    from classifier.engine.degree.scale import Degree
    from classifier.engine.proofreading.marks import Strictness
    from classifier.library.classifiers import AnyClassifier, Classifier
    from classifier.library.proofreaders import Proofreader

__version__ = "0.3.0"
__all__ = ["InputError", "__version__", "degree", "degrees", "load", "proofreader"]


@overload
def load(model: Literal["default", "registers", "classic"] = "default") -> "Classifier": ...
@overload
def load(model: "str | PathLike[str]") -> "AnyClassifier": ...
def load(model: "str | PathLike[str]" = "default") -> "AnyClassifier":
    """A built-in model, "default", "registers" or "classic", or the path of a model file."""
    from classifier.library.classifiers import (
        open_model,
    )  # Django imports this package, and should not wait for numpy.

    return open_model(model)


def degree(text: str) -> "Degree | None":
    """Return the text's degree of 文言, or None if it is too short or is junk."""
    return degrees([text])[0]


def degrees(texts: Iterable[str]) -> "list[Degree | None]":
    """Return each text's degree of 文言. This is far quicker than one text at a time."""
    from classifier.library.degrees import degrees_of

    return degrees_of(texts)


def proofreader(*, strictness: "Strictness" = "normal", allowed: Iterable[str] = ()) -> "Proofreader":
    """Marks 白话 in 文言. The strictness is "lenient", "normal" or "strict"."""
    from classifier.library.proofreaders import Proofreader

    return Proofreader(strictness, allowed)
