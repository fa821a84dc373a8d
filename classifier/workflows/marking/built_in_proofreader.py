"""The proofreader that ships with Wenbai."""

from functools import cache

from classifier.common.paths import SHIPPED_DATA
from classifier.engine.proofreading.everyday_words import parse_everyday_words
from classifier.engine.proofreading.lexicon import Lexicon
from classifier.engine.proofreading.proofreader import Proofreader
from classifier.engine.proofreading.slip_tagger import SlipTagger
from classifier.engine.proofreading.slips import SlipFinder
from classifier.workflows import built_in

FOLDER = SHIPPED_DATA / "proofreading"
LEXICON_PATH = FOLDER / "lexicon.json.gz"
TAGGER_PATH = FOLDER / "tagger.npz"
EVERYDAY_WORDS_PATH = FOLDER / "everyday_words.txt"


@cache
def built_in_proofreader() -> Proofreader:
    finder = SlipFinder(
        SlipTagger.load(TAGGER_PATH),
        Lexicon.loads(LEXICON_PATH.read_bytes()),
        parse_everyday_words(EVERYDAY_WORDS_PATH.read_text("utf-8")),
    )
    return Proofreader(finder, built_in.load(built_in.DEFAULT))
