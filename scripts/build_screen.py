"""Rebuild classifier/data/screen.npz from the default model and the folders of training files that are named.

It then prints how near the screen comes to rejecting a training page that the model keeps.
"""

import random
import sys
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from classifier.engine.arrays import Floats
from classifier.engine.documents.passage_screen import (
    FEWEST_IN_A_SHARE,
    LOWEST_SURE_WINDOW,
    LOWEST_WINDOW,
    SHARE_MARGIN,
    passage_scores,
    segments_of,
)
from classifier.engine.documents.screen import GROUPS, LOWEST_TEXT_SCORE, STEPS_PER_BIT, Screen, pairs_of
from classifier.engine.scoring.model import Model
from classifier.engine.text.batch import Batch
from classifier.engine.text.features import extract_ngrams, prepared
from classifier.engine.text.normalise import Kind, as_text, character_tables, code_points
from classifier.workflows import built_in
from classifier.workflows.annotating.annotations import AnnotationParams
from classifier.workflows.annotating.judging import in_chunks, judge
from classifier.workflows.annotating.screening import SCREEN_PATH, SCREENED_FOR, default_screen
from scripts.training_data import files_in

# The first two groups are not Han. A boundary always parts two characters, and anything else may be layout.
BOUNDARY, MAYBE_LAYOUT, FIRST_HAN_GROUP = range(3)
BOUNDARIES = '\n\r\x1e0123456789,.!?;:"。、“”‘’「」『』《》…—'
SHARED_GROUPS = 32
# The model reads across layout, and the screen cannot. So a character before it is taken for strong 文言.
BITS_BEFORE_LAYOUT = 6
PRIOR_OCCURRENCES = 0.5
PAGES = 6_000


def lead_of_features(model: Model) -> Floats:
    """Return by how many bits each feature favours 文言, and a last 0 for unknown features."""
    weights = model.weights.rows(slice(None))
    return np.append(weights[:, 0] - weights[:, 1], 0)


def scores_by_order(model: Model, leads: Floats, batch: Batch) -> list[Floats]:
    """Return the scores of the unigrams, bigrams and trigrams that start at each position."""
    find = model.counts.vocabulary.find
    return [leads[find(grams)] for grams in extract_ngrams(batch, model.recipe.features)]


def position_scores(model: Model, leads: Floats, batch: Batch) -> Floats:
    """Return the model's score for the pair at each position. A trigram is shared between its two pairs."""
    unigrams, bigrams, trigrams = scores_by_order(model, leads, batch)
    return unigrams + bigrams + (trigrams + np.roll(trigrams, 1)) / 2


def character_scores(model: Model, leads: Floats) -> Floats:
    """Return the score of each code point's unigram."""
    han = np.flatnonzero(character_tables().kinds == Kind.HAN)
    batch = Batch([as_text(han)])
    unigrams, _, _ = scores_by_order(model, leads, batch)
    scores = np.zeros(sys.maxunicode + 1)
    scores[han] = unigrams[1:]  # The first is that of the batch's line break.
    return scores


def character_groups(texts: Sequence[str], scores: Floats) -> NDArray[np.uint16]:
    """Give each common character a group, in both scripts. Rare ones are grouped by their scores."""
    folds, kinds = character_tables()
    is_han = kinds == Kind.HAN
    counts = np.bincount(folds[code_points("".join(texts))], minlength=len(folds)) * is_han
    first_own_group = FIRST_HAN_GROUP + SHARED_GROUPS
    commonest = np.argsort(-counts, kind="stable")[: GROUPS - first_own_group]
    counts[commonest] = 0
    edges = np.quantile(scores[counts > 0], np.linspace(0, 1, SHARED_GROUPS + 1)[1:-1])
    groups = np.where(is_han, FIRST_HAN_GROUP + np.searchsorted(edges, scores), MAYBE_LAYOUT)
    groups[commonest] = np.arange(first_own_group, GROUPS)
    groups[folds[code_points(BOUNDARIES)]] = BOUNDARY
    return groups[folds].astype(np.uint16)


def fitted_screen(model: Model, texts: Sequence[str]) -> Screen:
    """Score each pair by the model's mean score where it occurs. An unseen one gets its unigram's."""
    leads = lead_of_features(model)
    unigrams = character_scores(model, leads)
    groups = character_groups(texts, unigrams)
    priors = np.bincount(groups, unigrams) / np.bincount(groups).clip(1)
    sums = np.repeat(priors, GROUPS) * PRIOR_OCCURRENCES
    counts = np.full(GROUPS**2, PRIOR_OCCURRENCES)
    for batch in prepared(texts, model.recipe.features, 2_000_000):
        pairs = pairs_of(batch, groups)
        sums += np.bincount(pairs, position_scores(model, leads, batch), GROUPS**2)
        counts += np.bincount(pairs, minlength=GROUPS**2)
    bits = (sums / counts).reshape(GROUPS, GROUPS)
    bits[MAYBE_LAYOUT] = 0
    bits[:FIRST_HAN_GROUP, :FIRST_HAN_GROUP] = 0
    bits[FIRST_HAN_GROUP:, MAYBE_LAYOUT] = BITS_BEFORE_LAYOUT
    return Screen(groups, (bits * STEPS_PER_BIT).round().clip(-127, 127).astype(np.int8).ravel())


def training_pages(files: Sequence[Sequence[str]]) -> Iterator[str]:
    """Yield pages of one to three runs of rows, each from any file, so that many pages are mixed."""
    chance = random.Random(0)
    for _ in range(PAGES):
        runs = []
        for rows in chance.choices(files, k=chance.randint(1, 3)):
            start = chance.randrange(len(rows))
            runs.append("".join(rows[start : start + chance.choice([1, 2, 4, 8, 16])]))
        yield "\n".join(runs)


def print_margins(model: Model, rows: list[str], pages: list[str]) -> None:
    """Print the lowest figure of any text that the model can keep, beside the screen's limit."""

    def kept(texts: list[str], params: AnnotationParams) -> list[str]:
        reasons = chain.from_iterable(judge(model, chunk, params).reason for chunk in in_chunks(model, texts))
        return [text for text, reason in zip(texts, reasons, strict=True) if not reason]

    screen = default_screen()
    anything = AnnotationParams(SCREENED_FOR, min_probability=0, add_columns=False)
    lowest = screen.text_scores(kept(rows + pages, anything)).min()
    print(f"Whole texts: {lowest:.2f}, against {LOWEST_TEXT_SCORE}")
    for least, limit in ((0, LOWEST_WINDOW), (0.9, LOWEST_SURE_WINDOW)):
        for length in (1, 10, 50):
            texts = kept(pages, structs.replace(anything, min_probability=least, passages=length))
            lowest = passage_scores(model, texts, segments_of(screen, texts), length).min()
            print(f"Passages of {length}, at a probability of {least}: {lowest:.2f}, against {limit}")
    for share in (0.1, 0.2, 0.5):
        long_pages = [page for page in pages if len(page) * share >= FEWEST_IN_A_SHARE]
        texts = kept(long_pages, structs.replace(anything, min_share=share))
        lowest = segments_of(screen, texts).doubtful_shares().min()
        print(f"A share of {share}: {lowest:.2f}, against {share / SHARE_MARGIN}")


def main() -> None:
    model = built_in.load(built_in.DEFAULT)
    files = [[row.text for row in rows] for rows in files_in(sys.argv[1:])]
    rows = list(chain.from_iterable(files))
    fitted = fitted_screen(model, rows)
    np.savez_compressed(
        SCREEN_PATH, groups=fitted.groups, pair_scores=fitted.pair_scores, model_bias=model.weights.bias
    )
    print_margins(model, rows, list(training_pages(files)))


if __name__ == "__main__":
    main()
