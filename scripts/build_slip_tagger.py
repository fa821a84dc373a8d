"""Train proofreading's slip tagger on the folders that are named. See docs/model-card.md.

It needs PyTorch (`pip install torch`), which nothing else in Wenbai does. Build the lexicon first.
"""

import argparse
import random
from itertools import chain

from classifier.engine.proofreading.everyday_words import parse_everyday_words
from classifier.engine.proofreading.lexicon import Lexicon
from classifier.engine.proofreading.slip_tagger import SlipTagger
from classifier.engine.text.words import dictionary_entries
from classifier.workflows.marking.built_in_proofreader import EVERYDAY_WORDS_PATH, LEXICON_PATH, TAGGER_PATH
from scripts.slips.bigram_counts import count_alphabet, count_bigrams
from scripts.slips.corpus import read_corpus
from scripts.slips.lessons import lessons
from scripts.slips.slip_maker import SlipMaker, modern_words
from scripts.slips.training import train
from scripts.training_data import files_in

_STEPS = 10_000  # of about 4,000 characters each


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--steps", type=int, default=_STEPS, help="Use fewer for a trial.")
    arguments = parser.parse_args()

    lexicon = Lexicon.loads(LEXICON_PATH.read_bytes())
    everyday = parse_everyday_words(EVERYDAY_WORDS_PATH.read_text("utf-8"))
    rows = list(chain.from_iterable(files_in(arguments.folders)))
    corpus = read_corpus(rows, modern_words(lexicon, everyday))
    classical = [sentence.text for sentence in corpus.classical]
    vernacular = [sentence.text for sentence in corpus.vernacular]
    alphabet = count_alphabet([*classical, *vernacular])
    dictionary = {word: entry.frequency for word, entry in dictionary_entries().items()}
    bigrams = count_bigrams(alphabet, classical, vernacular, dictionary)
    print(f"{len(classical):,} sentences, {len(alphabet):,} characters, {len(bigrams.keys):,} bigrams")

    chance = random.Random(0)
    maker = SlipMaker(lexicon, everyday, corpus.modern_clauses, chance)
    course = lessons(corpus, alphabet, dictionary, maker, chance)
    for network, loss in train(course, len(alphabet), arguments.steps):
        SlipTagger(bigrams, network).save(TAGGER_PATH)
        print(f"Saved at a loss of {loss:.4f}", flush=True)


if __name__ == "__main__":
    main()
