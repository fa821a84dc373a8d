from collections.abc import Iterable
from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from classifier.common.errors import ConflictError, InputError, gettext_noop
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
        raise InputError(
            gettext_noop("“%(start)s…” is over %(limit)s characters long. Put one word on each line."),
            start=long[:20],
            limit=MAX_ENTRY_LENGTH,
        )
    if sum(map(len, entries)) + len(entries) > settings.LIMITS.text_characters:
        raise InputError(
            gettext_noop("A word list holds at most %(limit)s characters."),
            limit=f"{settings.LIMITS.text_characters:,}",
        )
    return entries


@transaction.atomic
def create_list(project: Project, *, user: User, name: str, kind: str, words: Iterable[str]) -> WordList:
    activity.record(project, user, gettext_noop("created the word list “%(name)s”"), name=name)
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
        raise ConflictError(
            gettext_noop("Someone else changed this list meanwhile, so your changes are not saved yet.")
        )
    activity.record(word_list.project, user, gettext_noop("edited the word list “%(name)s”"), name=name)


@transaction.atomic
def add_word(word_list: WordList, *, user: User, word: str) -> None:
    word_list.project.lock()
    try:
        word_list.refresh_from_db(fields=["words", "version"])
    except WordList.DoesNotExist as error:
        raise ConflictError(gettext_noop("Someone has just deleted this word list.")) from error
    words = _cleaned([*word_list.words, word])
    if words != word_list.words:
        WordList.objects.filter(pk=word_list.pk).update(words=words, version=word_list.version + 1)
        what = gettext_noop("added “%(word)s” to the word list “%(name)s”")
        activity.record(word_list.project, user, what, word=word, name=word_list)


@transaction.atomic
def delete_list(word_list: WordList, *, user: User) -> None:
    word_list.project.lock()
    activity.record(word_list.project, user, gettext_noop("deleted the word list “%(name)s”"), name=word_list)
    word_list.delete()
