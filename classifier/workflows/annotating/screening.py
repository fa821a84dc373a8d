"""The screen that ships with Wenbai, and when a filter may use it. scripts/build_screen.py makes its file."""

from functools import cache

import numpy as np

from classifier.common.paths import SHIPPED_DATA
from classifier.engine.arrays import Floats
from classifier.engine.documents.screen import Screen
from classifier.engine.scoring.model import Model
from classifier.workflows import built_in
from classifier.workflows.annotating.annotations import AnnotationParams

SCREEN_PATH = SHIPPED_DATA / "screen.npz"
SCREENED_FOR = "文言"


@cache
def default_screen() -> Screen:
    with np.load(SCREEN_PATH) as stored:
        return Screen(stored["groups"], stored["pair_scores"])


@cache
def _bias_of_screened_model() -> Floats:
    with np.load(SCREEN_PATH) as stored:
        return stored["model_bias"]


def can_screen(model: Model, params: AnnotationParams) -> bool:
    """Say whether the default model keeps 文言, and no figure is wanted about the rows that it rejects."""
    return (
        params.screen
        and params.keep == SCREENED_FOR
        # This spares loading the default model beside another, and notices one rebuilt without its screen.
        and np.array_equal(model.weights.bias, _bias_of_screened_model())
        and model is built_in.load(built_in.DEFAULT)
    )
