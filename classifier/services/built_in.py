"""The two models that ship with Wenbai."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from classifier.engine import model_file
from classifier.engine.model import Model

DEFAULT = "default"
CLASSIC = "classic"
PATHS = {name: Path(__file__).parent.parent / "data" / f"{name}.wenbai" for name in (DEFAULT, CLASSIC)}


@cache
def load(name: str) -> Model:
    model = model_file.loads(PATHS[name].read_bytes())
    # Words say little about the order of characters, so the classic model borrows the check for scrambling.
    return replace(model, fluency=load(DEFAULT).fluency) if name == CLASSIC else model
