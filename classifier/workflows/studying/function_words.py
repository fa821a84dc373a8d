"""The lists of function words that ship with Wenbai. They are model-written."""

from classifier.common.messages import TitleMessage
from classifier.common.paths import SHIPPED_DATA

FUNCTION_WORDS = {
    "classical": TitleMessage.CLASSICAL_WORDS,
    "early": TitleMessage.EARLY_WORDS,
    "modern": TitleMessage.MODERN_WORDS,
    "cantonese": TitleMessage.CANTONESE_WORDS,
}


def function_words(name: str) -> tuple[str, ...]:
    path = SHIPPED_DATA / "function_words" / f"{name}.txt"
    return tuple(path.read_text("utf-8").split())
