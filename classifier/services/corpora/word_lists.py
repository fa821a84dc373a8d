from collections.abc import Iterable
from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from classifier.common.errors import ConflictError, InputError
from classifier.common.messages import ActivityMessage, CorpusMessage
from classifier.models import Project, WordList
from classifier.services.projects import activity

MAX_ENTRY_LENGTH = 100


def _entries(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, (" ".join(word.split()) for word in words))))


@dataclass(frozen=True)
class MergedWords:
    words: list[str]
    added_by_others: list[str]
    removed_by_others: list[str]


def merge_words(*, original: Iterable[str], mine: Iterable[str], theirs: Iterable[str]) -> MergedWords:
    """Return my words, with the additions and removals that others have made to the original."""
    before, now = _entries(original), _entries(theirs)
    in_before, in_now = set(before), set(now)
    added = [word for word in now if word not in in_before]
    removed = [word for word in before if word not in in_now]
    kept = [word for word in _entries(mine) if word in in_now or word not in in_before]
    return MergedWords(_entries(kept + added), added, removed)


def _cleaned(words: Iterable[str]) -> list[str]:
    entries = _entries(words)
    if long := next((entry for entry in entries if len(entry) > MAX_ENTRY_LENGTH), None):
        raise InputError(CorpusMessage.WORD_TOO_LONG, start=long[:20], limit=MAX_ENTRY_LENGTH)
    if sum(map(len, entries)) + len(entries) > settings.LIMITS.text_characters:
        raise InputError(CorpusMessage.WORD_LIST_TOO_LONG, limit=f"{settings.LIMITS.text_characters:,}")
    return entries


@transaction.atomic
def create_list(project: Project, *, user: User, name: str, kind: str, words: Iterable[str]) -> WordList:
    activity.record(project, user, ActivityMessage.CREATED_WORD_LIST, name=name)
    return project.word_lists.create(name=name, kind=kind, words=_cleaned(words))


@transaction.atomic
def first_list(project: Project, *, user: User, kind: str) -> WordList:
    """The project's first list of this kind, made if there is none."""
    project.lock()
    found = project.word_lists.filter(kind=kind).order_by("pk").first()
    return found or create_list(project, user=user, name=str(WordList.Kind(kind).label), kind=kind, words=[])


@transaction.atomic
def update_list(
    word_list: WordList, *, user: User, version: int, name: str, kind: str, words: Iterable[str]
) -> None:
    word_list.project.lock()
    seen = WordList.objects.filter(pk=word_list.pk, version=version)
    if not seen.update(name=name, kind=kind, words=_cleaned(words), version=version + 1):
        raise ConflictError(CorpusMessage.WORD_LIST_CHANGED_MEANWHILE)
    activity.record(word_list.project, user, ActivityMessage.EDITED_WORD_LIST, name=name)


@transaction.atomic
def add_word(word_list: WordList, *, user: User, word: str) -> None:
    word_list.project.lock()
    try:
        word_list.refresh_from_db(fields=["words", "version"])
    except WordList.DoesNotExist as error:
        raise ConflictError(CorpusMessage.WORD_LIST_DELETED) from error
    words = _cleaned([*word_list.words, word])
    if words != word_list.words:
        WordList.objects.filter(pk=word_list.pk).update(words=words, version=word_list.version + 1)
        activity.record(word_list.project, user, ActivityMessage.ADDED_WORD, word=word, name=word_list)


@transaction.atomic
def delete_list(word_list: WordList, *, user: User) -> None:
    word_list.project.lock()
    activity.record(word_list.project, user, ActivityMessage.DELETED_WORD_LIST, name=word_list)
    word_list.delete()
