"""The words that a project marks everywhere, and those that it never marks."""

from typing import cast

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from classifier.common.errors import InputError
from classifier.common.messages import ProofreadingMessage
from classifier.engine.proofreading.marks import FlagKind
from classifier.models import Assignment, MarkingRule, Project, WordList
from classifier.services.corpora import word_lists
from classifier.workflows.marking.notes import Rule


def _allowed_lists(project: Project) -> QuerySet[WordList]:
    return project.word_lists.filter(kind=WordList.Kind.ALLOWED)


def allowed_words(project: Project) -> tuple[str, ...]:
    return tuple(word for words in _allowed_lists(project).values_list("words", flat=True) for word in words)


@transaction.atomic
def allow(project: Project, *, user: User, word: str) -> None:
    word_list = word_lists.first_list(project, user=user, kind=WordList.Kind.ALLOWED)
    word_lists.add_word(word_list, user=user, word=word)
    remove_rule(project, word=word)


@transaction.atomic
def disallow(project: Project, *, user: User, word: str) -> None:
    """Take the word out of each of the project's lists of allowed words."""
    project.lock()
    for word_list in _allowed_lists(project):
        if word in word_list.words:
            word_lists.update_list(
                word_list,
                user=user,
                version=word_list.version,
                name=word_list.name,
                kind=word_list.kind,
                words=[other for other in word_list.words if other != word],
            )


def rules_for(assignment: Assignment) -> list[Rule]:
    stored = assignment.project.marking_rules.filter(since__lte=assignment.created)
    return [Rule(rule.word, cast(FlagKind, rule.kind), rule.suggestion, rule.remark) for rule in stored]


@transaction.atomic
def add_rule(assignment: Assignment, *, user: User, rule: Rule) -> None:
    """Mark the rule's word in this assignment and all later ones. It stops being an allowed word."""
    if len(rule.word) > word_lists.MAX_ENTRY_LENGTH or len(rule.word.strip().splitlines()) != 1:
        raise InputError(ProofreadingMessage.NO_WORD_TO_MARK, limit=word_lists.MAX_ENTRY_LENGTH)
    project = assignment.project
    project.lock()
    disallow(project, user=user, word=rule.word)
    earlier = project.marking_rules.filter(word=rule.word).first()
    since = min(earlier.since, assignment.created) if earlier else assignment.created
    MarkingRule.objects.update_or_create(
        project=project, word=rule.word, defaults={**rule._asdict(), "since": since}
    )


def remove_rule(project: Project, *, word: str) -> None:
    project.marking_rules.filter(word=word).delete()
