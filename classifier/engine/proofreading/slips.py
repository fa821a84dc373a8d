"""Turns the tagger's evidence on characters into slips: whole words, particles and patterns."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from classifier.engine.arrays import Flags, Floats, as_spans, covered
from classifier.engine.proofreading.bigrams import COLUMNS
from classifier.engine.proofreading.everyday_words import ACCEPTED, EverydayWord, recommended
from classifier.engine.proofreading.lexicon import MAX_WORD_LENGTH, Lexicon
from classifier.engine.proofreading.marks import MODERN_THING, FlagKind, Strictness, han_flags
from classifier.engine.proofreading.names import name_spans
from classifier.engine.proofreading.rules import LOOKALIKES, RULES
from classifier.engine.proofreading.slip_rate import prior_log_odds
from classifier.engine.proofreading.slip_tagger import SlipTagger
from classifier.engine.text.sentences import Span
from classifier.engine.text.words import tagged_words

# The probability above which a slip is shown. scripts/try_slip_settings.py shows what they do.
THRESHOLDS: dict[Strictness, float] = {"lenient": 0.8, "normal": 0.3, "strict": 0.1}
_MIN_EVIDENCE_IN_A_WORD = -1.0  # for each of its characters, or a sound neighbour would be drawn into it
# An everyday word is about one slip in a thousand, and this one is in none of nine million sound characters.
_UNSEEN_WORD_EVIDENCE = 9.0
_MIN_EVIDENCE_TO_RAISE = -3.0  # Below it, the tagger is sure that the characters only happen to be together.


class Precedence(IntEnum):
    """Where suspects overlap, the one that is first here is marked."""

    RULE = 0
    EVERYDAY_WORD = 1
    LEXICON_WORD = 2
    CHARACTER_BY_RULE = 3
    CHARACTER = 4
    LONG_RULE = 5  # A long pattern gives way to the slips inside it.


class Suspect(NamedTuple):
    """A place in a plain text that may be a slip."""

    start: int
    end: int
    precedence: Precedence
    evidence: float
    kind: FlagKind = "word"
    cause: str = "word"
    suggestions: tuple[str, ...] = ()  # a rule's. With none, the word's are looked up.


class Slip(NamedTuple):
    suspect: Suspect
    probability: float


@dataclass(frozen=True)
class SlipFinder:
    tagger: SlipTagger
    lexicon: Lexicon
    everyday: Mapping[str, EverydayWord]

    def find(self, plain: str) -> list[Slip]:
        """Return the slips in one writer's plain text, in order. None overlaps another."""
        listed = self._everyday_spans(plain)
        is_exempt = ~han_flags(plain) | _covered(self._sound_spans(plain, listed), plain)
        evidence = np.where(is_exempt, -np.inf, self._evidence(plain, listed))
        by_rule = [suspect for suspect in _rule_suspects(plain, evidence) if not is_exempt[suspect.start]]

        # Writing of modern things says nothing about a writer's skill.
        tells_of_skill = ~is_exempt & ~_covered(listed[MODERN_THING], plain)
        prior = prior_log_odds(_with_rules(evidence, by_rule), tells_of_skill)

        least = (logit(THRESHOLDS["strict"]) - prior).tolist()
        suspects = [suspect for suspect in by_rule if suspect.evidence > least[suspect.start]]
        suspects += self._word_suspects(plain, evidence, least)
        return [
            Slip(suspect, float(expit(suspect.evidence + prior[suspect.start])))
            for suspect in _without_overlaps(suspects, is_exempt)
        ]

    def _everyday_spans(self, plain: str) -> defaultdict[str, list[Span]]:
        """Return where the everyday words of several characters stand, by their cause."""
        spans = defaultdict(list)
        openings = self._everyday_openings
        for start in range(len(plain) - 1):
            if plain[start : start + 2] in openings:
                for end in range(start + 2, min(start + MAX_WORD_LENGTH, len(plain)) + 1):
                    listed = self.everyday.get(plain[start:end])
                    if listed:
                        spans[listed.cause].append((start, end))
        return spans

    def _sound_spans(self, plain: str, listed: Mapping[str, list[Span]]) -> list[Span]:
        """Return the spans that are never marked: names, accepted words and lookalikes."""
        return [
            *name_spans(tagged_words(plain), plain, self.everyday),
            *listed[ACCEPTED],
            *(lookalike.span() for lookalike in LOOKALIKES.finditer(plain)),
        ]

    def _evidence(self, plain: str, listed: Mapping[str, list[Span]]) -> Floats:
        """Return the tagger's evidence, raised on each everyday word to what its rarity in 文言 is worth.

        The tagger met such words too seldom to be as sure of them as the list is.
        """
        tagged = self.tagger.evidence(plain)
        bigrams = self.tagger.bigrams
        log_uses = bigrams.log_counts(bigrams.alphabet.ids(plain))[:, COLUMNS.index("文言")]
        evidence = tagged.copy()
        for start, end in chain.from_iterable(listed.values()):
            if tagged[start:end].min() > _MIN_EVIDENCE_TO_RAISE:
                by_rarity = _UNSEEN_WORD_EVIDENCE - log_uses[start : end - 1].min()
                evidence[start:end] = np.maximum(evidence[start:end], by_rarity)
        return evidence

    @cached_property
    def _everyday_openings(self) -> set[str]:
        return {word[:2] for word in self.everyday}

    @cached_property
    def _recommended(self) -> set[str]:
        return {word for word in recommended(self.everyday) if len(word) > 1}

    def _word_suspects(self, plain: str, evidence: Floats, least: list[float]) -> Iterator[Suspect]:
        """Yield each known word that has a character with more than the `least` evidence."""
        values = evidence.tolist()
        for start, end in _suspected_spans(values, least):
            word = plain[start:end]
            listed = self.everyday.get(word)
            if not (listed or word in self.lexicon.entries) or word in self._recommended:
                continue
            precedence = Precedence.EVERYDAY_WORD if listed else Precedence.LEXICON_WORD
            yield Suspect(
                start,
                end,
                precedence if len(word) > 1 else Precedence.CHARACTER,
                max(values[start:end]),
                cause=listed.cause if listed else "word",
            )


def _covered(spans: list[Span], plain: str) -> Flags:
    return covered(*as_spans(spans), len(plain))


def _suspected_spans(evidence: list[float], least: list[float]) -> Iterator[Span]:
    """Yield each short span in which one character has over the `least` evidence, and none is sound."""
    for start, first in enumerate(evidence):
        if first < _MIN_EVIDENCE_IN_A_WORD:  # as most are
            continue
        for end in range(start + 1, min(start + MAX_WORD_LENGTH, len(evidence)) + 1):
            if evidence[end - 1] < _MIN_EVIDENCE_IN_A_WORD:
                break
            if max(evidence[start:end]) > least[start]:
                yield start, end


def _rule_suspects(plain: str, evidence: Floats) -> Iterator[Suspect]:
    """Yield each rule's matches, with the rule's own evidence or the tagger's, whichever is greater."""
    for rule in RULES:
        for match in rule.pattern.finditer(plain):
            start, end = match.span("slip") if "slip" in rule.pattern.groupindex else match.span()
            if end - start > MAX_WORD_LENGTH:
                precedence, tagged = Precedence.LONG_RULE, evidence[start]
            elif end - start > 1 or rule.is_evidence:
                precedence, tagged = Precedence.RULE, evidence[start:end].max()
            else:
                precedence, tagged = Precedence.CHARACTER_BY_RULE, evidence[start]
            suggestions = tuple(match.expand(new) if match.lastindex else new for new in rule.suggestions)
            yield Suspect(
                start, end, precedence, max(rule.evidence, tagged), rule.kind, rule.cause, suggestions
            )


def _with_rules(evidence: Floats, suspects: list[Suspect]) -> Floats:
    """Return the characters' evidence. A rule that knows more than the tagger adds its own, once a match."""
    raised = evidence.copy()
    for suspect in suspects:
        if suspect.evidence > raised[suspect.start : suspect.end].max():
            raised[suspect.start] = suspect.evidence
    return raised


def _without_overlaps(suspects: list[Suspect], is_exempt: Flags) -> list[Suspect]:
    """Choose suspects by precedence, and then by length. Return them in the text's order."""
    is_taken = is_exempt.tolist()
    chosen = []
    for suspect in sorted(suspects, key=lambda suspect: (suspect.precedence, suspect.start - suspect.end)):
        if suspect.precedence == Precedence.LONG_RULE and any(is_taken[suspect.start : suspect.end]):
            suspect = _first_character(suspect)
        if not any(is_taken[suspect.start : suspect.end]):
            is_taken[suspect.start : suspect.end] = [True] * (suspect.end - suspect.start)
            chosen.append(suspect)
    return sorted(chosen, key=lambda suspect: suspect.start)


def _first_character(suspect: Suspect) -> Suspect:
    """Shrink a long pattern to the character that opens it, as 当…之时 to 当."""
    openings = tuple(suggestion[:1] for suggestion in suspect.suggestions)
    return suspect._replace(end=suspect.start + 1, suggestions=openings)
