"""How the top-k rule or the sentences' vote came to its verdict, arranged for the templates."""

from dataclasses import dataclass

import numpy as np

from classifier.engine.scoring import top_k
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Prior, Rule

SHOWN_PARTS = 100


@dataclass(frozen=True)
class Block:
    first: int  # characters, counted from 1
    last: int
    words: list[tuple[str, float]]
    total: float
    threshold: float
    passes: bool


class TopKSteps:
    def __init__(self, model: Model, text: str, rule: Rule) -> None:
        self.target = model.labels[model.target_of(rule)]
        self.threshold = model.top_k_threshold(rule)
        self.is_guessed = rule.threshold is None and self.target not in model.bits_per_word
        found = model.top_k_blocks([text], rule)
        passes = found.passes(rule, self.threshold)
        self.count, self.in_favour = len(passes), int(passes.sum())
        self.blocks = []
        for block in np.sort(np.argsort(~passes, kind="stable")[:SHOWN_PARTS]).tolist():
            its = found.word_blocks == block
            words = [
                *zip(
                    map(model.counts.vocabulary.text, found.word_ids[its]),
                    found.word_weights[its],
                    strict=True,
                )
            ]
            start, threshold = (
                block * top_k.BLOCK_CHARACTERS,
                self.threshold * found.sizes[block] / rule.k,
            )
            end = min(start + top_k.BLOCK_CHARACTERS, len(text))
            self.blocks.append(Block(start + 1, end, words, found.sums[block], threshold, passes[block]))
        self.unlisted = self.count - len(self.blocks)


class VoteSteps:
    def __init__(self, model: Model, text: str, rule: Rule, prior: Prior | None) -> None:
        target = model.target_of(rule)
        votes = model.sentence_votes([text], prior)
        self.target = model.labels[target]
        self.count, self.in_favour = len(votes.spans), int((votes.favoured == target).sum())
        self.by_majority = self.count <= rule.votes
        self.sentences = [
            (text[start:end], model.labels[favoured] if favoured >= 0 else None)
            for (start, end), favoured in zip(votes.spans[:SHOWN_PARTS], votes.favoured, strict=False)
        ]
        self.unlisted = self.count - len(self.sentences)
