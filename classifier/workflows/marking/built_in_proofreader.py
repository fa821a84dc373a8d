"""The proofreader that ships with Wenbai."""

from functools import cache

from classifier.common.paths import SHIPPED_DATA
from classifier.engine.proofreading import lexicon_file
from classifier.engine.proofreading.proofreader import Proofreader
from classifier.workflows import built_in

PATH = SHIPPED_DATA / "proofreading.zip"


@cache
def built_in_proofreader() -> Proofreader:
    return Proofreader(*lexicon_file.loads(PATH.read_bytes()), built_in.load(built_in.DEFAULT))
