"""The screen that ships with Wenbai, and when a filter may use it. scripts/build_screen.py makes its file."""

from functools import cache

import numpy as np

from classifier.common.chunking import chunks
from classifier.common.paths import SHIPPED_DATA
from classifier.engine.arrays import Flags, Floats
from classifier.engine.documents.passage_screen import passes_by_sentence
from classifier.engine.documents.screen import LOWEST_TEXT_SCORE, Screen
from classifier.engine.scoring.model import Model
from classifier.workflows import built_in
from classifier.workflows.annotating.annotations import AnnotationParams

SCREEN_PATH = SHIPPED_DATA / "screen.npz"
SCREENED_FOR = "文言"
_CHARACTERS_BY_SENTENCE = 400_000  # Each may be a segment, with a dozen numbers.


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


def passes_screen(model: Model, texts: list[str], params: AnnotationParams) -> Flags:
    """Say which texts the model must judge. A blank one passes, so that it is reported as having no text."""
    if not params.is_by_sentence:
        return default_screen().text_scores(texts) >= LOWEST_TEXT_SCORE
    least = model.recipe.rule.confidence if params.min_probability is None else params.min_probability
    passes = [
        passes_by_sentence(
            model,
            default_screen(),
            chunk,
            passages=params.passages,
            min_share=params.min_share or 0,
            least=least,
        )
        for chunk in chunks(texts, str, characters=_CHARACTERS_BY_SENTENCE)
    ]
    is_blank = np.array([not text or text.isspace() for text in texts], bool)
    return np.concatenate([np.empty(0, bool), *passes]) | is_blank
