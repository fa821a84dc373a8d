from collections.abc import Mapping, Sequence

from classifier.engine.evaluation.label_issues import LabelIssue
from classifier.models import Card, Label


def suggest(cards: Sequence[Card], issues: Sequence[LabelIssue], labels: Mapping[str, Label]) -> None:
    """Put on each card what a model made of its row. `labels` has a label for each of its classes."""
    for card, issue in zip(cards, issues, strict=True):
        card.suggestion = labels.get(issue.suggestion)
        card.confidence = issue.confidence
        card.runner_up = labels.get(issue.runner_up)
        card.label_probability = issue.p_true
        card.phrases = issue.phrases
