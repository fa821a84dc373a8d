"""The models that ship with Wenbai."""

from dataclasses import replace
from functools import cache

from classifier.common.messages import TitleMessage
from classifier.common.paths import SHIPPED_DATA
from classifier.engine.scoring import model_file
from classifier.engine.scoring.model import Model

DEFAULT = "default"
REGISTERS = "registers"
CLASSIC = "classic"
TITLES = {
    DEFAULT: TitleMessage.DEFAULT_MODEL,
    REGISTERS: TitleMessage.REGISTERS_MODEL,
    CLASSIC: TitleMessage.CLASSIC_MODEL,
}
PATHS = {name: SHIPPED_DATA / f"{name}.wenbai" for name in TITLES}
_HIDDEN_BY_DEFAULT = "近代白话", "粤语"


@cache
def load(name: str) -> Model:
    model = model_file.loads(PATHS[name].read_bytes())
    # Words say little about the order of characters, so the classic model borrows the check for scrambling.
    return replace(model, fluency=load(DEFAULT).fluency) if name == CLASSIC else model


def hidden_register(text: str) -> str | None:
    """Return the register that `registers` is sure of, if the default model has no class for it."""
    (verdict,) = load(REGISTERS).classify([text])
    return verdict.label if verdict.decided and verdict.label in _HIDDEN_BY_DEFAULT else None
