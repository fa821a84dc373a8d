"""How the top-k rule or the sentences' vote came to its verdict, arranged for the templates."""

from dataclasses import dataclass

import numpy as np

from classifier.engine.scoring import text_rules
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Prior, Rule

SHOWN_PARTS = 100


@dataclass(frozen=True)
class Piece:
    first: int  # characters, counted from 1
    last: int
    words: list[tuple[str, float]]
    total: float
    threshold: float
    passes: bool


class TopKWorking:
    def __init__(self, model: Model, text: str, rule: Rule) -> None:
        self.target = model.labels[text_rules.target_of(model, rule)]
        self.threshold = text_rules.threshold_of(model, rule)
        found = text_rules.top_pieces(model, [text], rule)
        passes = found.passes(rule, self.threshold)
        self.count, self.in_favour = len(passes), int(passes.sum())
        self.pieces = []
        for piece in np.sort(np.argsort(~passes, kind="stable")[:SHOWN_PARTS]).tolist():
            its = found.word_pieces == piece
            words = [
                *zip(
                    map(model.counts.vocabulary.text, found.word_ids[its]),
                    found.word_weights[its],
                    strict=True,
                )
            ]
            start, threshold = piece * text_rules.PIECE, self.threshold * found.sizes[piece] / rule.k
            end = min(start + text_rules.PIECE, len(text))
            self.pieces.append(Piece(start + 1, end, words, found.sums[piece], threshold, passes[piece]))
        self.unlisted = self.count - len(self.pieces)


class VoteWorking:
    def __init__(self, model: Model, text: str, rule: Rule, prior: Prior | None) -> None:
        target = text_rules.target_of(model, rule)
        votes = text_rules.sentence_votes(model, [text], prior)
        self.target = model.labels[target]
        self.count, self.in_favour = len(votes.spans), int((votes.favoured == target).sum())
        self.by_majority = self.count <= rule.votes
        self.sentences = [
            (text[start:end], model.labels[favoured] if favoured >= 0 else None)
            for (start, end), favoured in zip(votes.spans[:SHOWN_PARTS], votes.favoured, strict=False)
        ]
        self.unlisted = self.count - len(self.sentences)
