"""The proofreader that ships with Wenbai."""

from functools import cache
from pathlib import Path

from classifier.engine.proofreading import lexicon_file
from classifier.engine.proofreading.proofreader import Proofreader
from classifier.workflows import built_in

PATH = Path(__file__).parents[2] / "data" / "proofreading.zip"


@cache
def built_in_proofreader() -> Proofreader:
    return Proofreader(*lexicon_file.loads(PATH.read_bytes()), built_in.load(built_in.DEFAULT))
