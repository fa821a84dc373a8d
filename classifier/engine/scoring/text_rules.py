"""The two rules that read a text part by part: top-k over blocks, and the sentences' vote."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from classifier.engine.arrays import Flags, Floats, Integers, run_starts
from classifier.engine.explanation.keywords import class_weights
from classifier.engine.scoring.recipe import Prior, Rule
from classifier.engine.scoring.scorer import occurrences
from classifier.engine.text.features import prepared
from classifier.engine.text.sentences import sentences
from classifier.errors import InputError, gettext_noop

if TYPE_CHECKING:
    from classifier.engine.scoring.model import Model

BLOCK_CHARACTERS = 500
# Stands in for the infinite weight of a zero probability, so that sums stay numbers.
_MAX_WEIGHT = 1e3


def target_of(model: "Model", rule: Rule) -> int:
    if rule.target is None:
        return int(model.counts.documents.argmin())
    if rule.target not in model.labels:
        raise InputError(
            gettext_noop("The target class “%(label)s” is not one of these: %(labels)s."),
            label=rule.target,
            labels=", ".join(model.labels),
        )
    return model.labels.index(rule.target)


def threshold_of(model: "Model", rule: Rule) -> float:
    """Typed, or else fitted on held-out rows, or else one bit a word."""
    if rule.threshold is not None:
        return rule.threshold
    return rule.k * model.bits_per_word.get(model.labels[target_of(model, rule)], 1.0)


class Blocks(NamedTuple):
    owners: Integers  # for each block, its text
    sizes: Integers  # how many words it may use
    sums: Floats
    # The words that were used, by block and then by weight.
    word_blocks: Integers
    word_ids: Integers
    word_weights: Floats

    def passes(self, rule: Rule, threshold: float) -> Flags:
        return self.sums > threshold * self.sizes / rule.k

    def best_bits_per_word(self, texts: int) -> Floats:
        best = np.full(texts, -np.inf)
        np.maximum.at(best, self.owners, self.sums / self.sizes)
        return best


def top_blocks(model: "Model", texts: Sequence[str], rule: Rule) -> Blocks:
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    counts = -(-lengths // BLOCK_CHARACTERS)
    first_blocks = np.cumsum(counts) - counts
    owners = np.repeat(np.arange(len(texts)), counts)
    block_lengths = np.minimum(
        lengths[owners] - (np.arange(len(owners)) - first_blocks[owners]) * BLOCK_CHARACTERS, BLOCK_CHARACTERS
    )
    sizes = -(-block_lengths * rule.k // BLOCK_CHARACTERS)

    target, done, chosen = (
        target_of(model, rule),
        0,
        [(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))],
    )
    for batch in prepared(texts, model.recipe.features):
        ids, starts, _, values = occurrences(model.counts.vocabulary, batch, model.recipe.features)
        texts_here = np.searchsorted(batch.bounds, starts, "right") - 1
        blocks = first_blocks[done + texts_here] + (starts - batch.bounds[texts_here] - 1) // BLOCK_CHARACTERS
        distinct, places = np.unique(ids, return_inverse=True)
        weights = np.clip(class_weights(model, target, distinct), -_MAX_WEIGHT, _MAX_WEIGHT)[places]
        chosen.append(_highest(blocks, ids, weights, values, sizes))
        done += batch.size
    blocks, ids, weights = map(np.concatenate, zip(*chosen, strict=True))
    return Blocks(
        owners, sizes, np.bincount(blocks, weights, len(owners)).astype(float), blocks, ids, weights
    )


def _highest(
    blocks: Integers, ids: Integers, weights: Floats, values: Floats, sizes: Integers
) -> tuple[Integers, Integers, Floats]:
    """In each block, its allowance of different features. A feature counts where it stands best."""
    pairs = blocks * (ids.max(initial=0) + 1) + ids
    order = np.lexsort((-values, pairs))
    once = order[run_starts(pairs[order])]
    once = once[np.lexsort((-(weights * values)[once], blocks[once]))]
    ranks = np.arange(len(once)) - np.searchsorted(blocks[once], blocks[once])
    once = once[ranks < sizes[blocks[once]]]
    return blocks[once], ids[once], (weights * values)[once]


def fit_bits_per_word(best: Floats, is_target: Flags) -> float:
    """The threshold for each word that sorts these held-out texts best, midway between two of them."""
    levels, places = np.unique(np.maximum(best, -_MAX_WEIGHT), return_inverse=True)
    # Moving the threshold above a level makes its other texts right, and its target texts wrong.
    gains = np.concatenate([[0], np.cumsum(np.bincount(places, np.where(is_target, -1, 1)))])
    edges = np.concatenate([[levels[0] - 1], levels, [levels[-1] + 1]])
    return float(edges[gains.argmax() : gains.argmax() + 2].mean())


class Votes(NamedTuple):
    owners: Integers  # for each sentence, its text
    spans: list[tuple[int, int]]
    favoured: Integers  # a class, or −1 where there is no evidence


def sentence_votes(model: "Model", texts: Sequence[str], prior: Prior | None) -> Votes:
    found = [(owner, span) for owner, text in enumerate(texts) for span in sentences(text)]
    feature_sums = model.feature_sums([texts[owner][start:end] for owner, (start, end) in found])
    favoured = model.decide(feature_sums, prior=prior, rule=Rule("best")).favoured
    return Votes(np.array([owner for owner, _ in found], np.int64), [span for _, span in found], favoured)


def is_in_target(model: "Model", texts: Sequence[str], rule: Rule, prior: Prior | None) -> Flags:
    if rule.name == "top-k":
        blocks = top_blocks(model, texts, rule)
        return np.bincount(blocks.owners, blocks.passes(rule, threshold_of(model, rule)), len(texts)) > 0
    votes = sentence_votes(model, texts, prior)
    cast = np.bincount(votes.owners, minlength=len(texts))
    won = np.bincount(votes.owners, votes.favoured == target_of(model, rule), len(texts))
    return (won > rule.votes) | ((cast <= rule.votes) & (2 * won > cast))
