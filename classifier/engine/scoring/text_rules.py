"""The two rules that read a text part by part: top-k over pieces, and the sentences' vote."""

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

PIECE = 500
# Stands in for the infinite weight of a zero probability, so that sums stay numbers.
_LARGEST_WEIGHT = 1e3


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
    return rule.k * model.bits_a_word.get(model.labels[target_of(model, rule)], 1.0)


class Pieces(NamedTuple):
    owners: Integers  # for each piece, its text
    sizes: Integers  # how many words it may use
    sums: Floats
    # The words that were used, by piece and then by weight.
    word_pieces: Integers
    word_ids: Integers
    word_weights: Floats

    def passes(self, rule: Rule, threshold: float) -> Flags:
        return self.sums > threshold * self.sizes / rule.k

    def best_bits_a_word(self, texts: int) -> Floats:
        best = np.full(texts, -np.inf)
        np.maximum.at(best, self.owners, self.sums / self.sizes)
        return best


def top_pieces(model: "Model", texts: Sequence[str], rule: Rule) -> Pieces:
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    counts = -(-lengths // PIECE)
    first_pieces = np.cumsum(counts) - counts
    owners = np.repeat(np.arange(len(texts)), counts)
    piece_lengths = np.minimum(
        lengths[owners] - (np.arange(len(owners)) - first_pieces[owners]) * PIECE, PIECE
    )
    sizes = -(-piece_lengths * rule.k // PIECE)

    target, done, chosen = (
        target_of(model, rule),
        0,
        [(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))],
    )
    for batch in prepared(texts, model.recipe.features):
        ids, starts, _, values = occurrences(model.counts.vocabulary, batch, model.recipe.features)
        texts_here = np.searchsorted(batch.bounds, starts, "right") - 1
        pieces = first_pieces[done + texts_here] + (starts - batch.bounds[texts_here] - 1) // PIECE
        distinct, places = np.unique(ids, return_inverse=True)
        weights = np.clip(class_weights(model, target, distinct), -_LARGEST_WEIGHT, _LARGEST_WEIGHT)[places]
        chosen.append(_highest(pieces, ids, weights, values, sizes))
        done += batch.size
    pieces, ids, weights = map(np.concatenate, zip(*chosen, strict=True))
    return Pieces(
        owners, sizes, np.bincount(pieces, weights, len(owners)).astype(float), pieces, ids, weights
    )


def _highest(
    pieces: Integers, ids: Integers, weights: Floats, values: Floats, sizes: Integers
) -> tuple[Integers, Integers, Floats]:
    """In each piece, its allowance of different features. A feature counts where it stands best."""
    pairs = pieces * (ids.max(initial=0) + 1) + ids
    order = np.lexsort((-values, pairs))
    once = order[run_starts(pairs[order])]
    once = once[np.lexsort((-(weights * values)[once], pieces[once]))]
    ranks = np.arange(len(once)) - np.searchsorted(pieces[once], pieces[once])
    once = once[ranks < sizes[pieces[once]]]
    return pieces[once], ids[once], (weights * values)[once]


def fit_bits_a_word(best: Floats, is_target: Flags) -> float:
    """The threshold for each word that sorts these held-out texts best, midway between two of them."""
    levels, places = np.unique(np.maximum(best, -_LARGEST_WEIGHT), return_inverse=True)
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
    evidence = model.evidence([texts[owner][start:end] for owner, (start, end) in found])
    favoured = model.judge(evidence, prior=prior, rule=Rule("best")).favoured
    return Votes(np.array([owner for owner, _ in found], np.int64), [span for _, span in found], favoured)


def is_in_target(model: "Model", texts: Sequence[str], rule: Rule, prior: Prior | None) -> Flags:
    if rule.name == "top-k":
        pieces = top_pieces(model, texts, rule)
        return np.bincount(pieces.owners, pieces.passes(rule, threshold_of(model, rule)), len(texts)) > 0
    votes = sentence_votes(model, texts, prior)
    cast = np.bincount(votes.owners, minlength=len(texts))
    won = np.bincount(votes.owners, votes.favoured == target_of(model, rule), len(texts))
    return (won > rule.votes) | ((cast <= rule.votes) & (2 * won > cast))
