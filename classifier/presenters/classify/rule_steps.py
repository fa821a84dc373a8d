"""How the top-k rule or the sentences' vote came to its verdict, arranged for the templates."""

from dataclasses import dataclass

import numpy as np

from classifier.engine.scoring import top_k
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.recipe import Prior, Rule

SHOWN_PARTS = 100


@dataclass(frozen=True)
class ShownBlock:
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
        scored = model.top_k_blocks([text], rule)
        passes = scored.passes(rule, self.threshold)
        self.count = len(passes)
        self.in_favour = int(passes.sum())
        self.blocks = []
        passing_first = np.argsort(~passes, kind="stable")
        for block in np.sort(passing_first[:SHOWN_PARTS]).tolist():
            in_block = scored.word_blocks == block
            words = map(model.counts.vocabulary.text, scored.word_ids[in_block])
            start = block * top_k.BLOCK_CHARACTERS
            self.blocks.append(
                ShownBlock(
                    first=start + 1,
                    last=min(start + top_k.BLOCK_CHARACTERS, len(text)),
                    words=list(zip(words, scored.word_weights[in_block], strict=True)),
                    total=scored.sums[block],
                    threshold=self.threshold * scored.sizes[block] / rule.k,
                    passes=passes[block],
                )
            )
        self.unlisted = self.count - len(self.blocks)


class VoteSteps:
    def __init__(self, model: Model, text: str, rule: Rule, prior: Prior | None) -> None:
        target = model.target_of(rule)
        votes = model.sentence_votes([text], prior)
        self.target = model.labels[target]
        self.count = len(votes.spans)
        self.in_favour = int((votes.favoured == target).sum())
        self.by_majority = self.count <= rule.votes
        self.sentences = [
            (text[start:end], model.labels[favoured] if favoured >= 0 else None)
            for (start, end), favoured in zip(votes.spans[:SHOWN_PARTS], votes.favoured, strict=False)
        ]
        self.unlisted = self.count - len(self.sentences)
