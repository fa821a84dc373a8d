"""Wenbai's Python API, which needs no Django set-up. See docs/python.md."""

from os import PathLike
from typing import TYPE_CHECKING

from classifier.errors import InputError

if TYPE_CHECKING:
    from classifier.library import Classifier

__version__ = "0.1.0"
__all__ = ["InputError", "__version__", "load"]


def load(model: "str | PathLike[str]" = "default") -> "Classifier":
    """A built-in model, "default", "registers" or "classic", or the path of a model file."""
    from classifier.library import open_model  # Django imports this package, and should not wait for numpy.

    return open_model(model)
