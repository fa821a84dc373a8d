from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from classifier.common.errors import ConflictError, InputError
from classifier.common.messages import ActivityMessage, CorpusMessage, SeedWordMessage
from classifier.formats.seed_words.lines import seed_words_in_lines, tidy, without_label
from classifier.models import Corpus, Labelling, Project, WordList
from classifier.models.labels import LABEL_LENGTH
from classifier.services.projects import activity

MAX_ENTRY_LENGTH = 100

# A word. In a list of seed words it is a pair of label and word, or a line such as `口味：好吃、难吃`.
Entry = str | Sequence[str]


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


def _cleaned(kind: str, entries: Iterable[Entry]) -> list[Any]:
    """Return the entries as a list of this kind stores them."""
    numbered = list(enumerate(entries, 1))
    lines = [(number, entry) for number, entry in numbered if isinstance(entry, str)]
    pairs = [_pair(number, entry) for number, entry in numbered if not isinstance(entry, str)]
    if kind == WordList.Kind.SEED_WORDS:
        pairs = list(dict.fromkeys(pairs + seed_words_in_lines(lines)))
        if long := next((label for label, _ in pairs if len(label) > LABEL_LENGTH), None):
            raise InputError(SeedWordMessage.LABEL_TOO_LONG, start=long[:20], limit=LABEL_LENGTH)
        _check_sizes([word for _, word in pairs], label_characters=sum(len(label) for label, _ in pairs))
        return [list(pair) for pair in pairs]
    if pairs:
        raise InputError(SeedWordMessage.PAIRS_IN_PLAIN_LIST)
    words = _entries(line for _, line in lines)
    _check_sizes(words)
    return words


def _pair(number: int, entry: Sequence[str]) -> tuple[str, str]:
    label, word = map(tidy, entry)
    if not label or not word:
        raise without_label(number, label or word)
    return label, word


def _check_sizes(words: list[str], label_characters: int = 0) -> None:
    if long := next((word for word in words if len(word) > MAX_ENTRY_LENGTH), None):
        raise InputError(CorpusMessage.WORD_TOO_LONG, start=long[:20], limit=MAX_ENTRY_LENGTH)
    if sum(map(len, words)) + len(words) + label_characters > settings.LIMITS.text_characters:
        raise InputError(CorpusMessage.WORD_LIST_TOO_LONG, limit=f"{settings.LIMITS.text_characters:,}")


def _outdate_queues(word_list: WordList) -> None:
    """Make the queues that take their seed words from this list learn again."""
    Labelling.objects.filter(seed_words=word_list).update(revision=None, model_revision=None)


@transaction.atomic
def create_list(project: Project, *, user: User, name: str, kind: str, words: Iterable[Entry]) -> WordList:
    activity.record(project, user, ActivityMessage.CREATED_WORD_LIST, name=name)
    return project.word_lists.create(name=name, kind=kind, words=_cleaned(kind, words))


@transaction.atomic
def first_list(project: Project, *, user: User, kind: str) -> WordList:
    """The project's first list of this kind, made if there is none."""
    project.lock()
    found = project.word_lists.filter(kind=kind).order_by("pk").first()
    return found or create_list(project, user=user, name=str(WordList.Kind(kind).label), kind=kind, words=[])


@transaction.atomic
def update_list(
    word_list: WordList, *, user: User, version: int, name: str, kind: str, words: Iterable[Entry]
) -> None:
    word_list.project.lock()
    seen = WordList.objects.filter(pk=word_list.pk, version=version)
    if not seen.update(name=name, kind=kind, words=_cleaned(kind, words), version=version + 1):
        raise ConflictError(CorpusMessage.WORD_LIST_CHANGED_MEANWHILE)
    labelling = Labelling.objects.filter(seed_words=word_list).first()
    if labelling and kind != WordList.Kind.SEED_WORDS:
        raise InputError(SeedWordMessage.KIND_IN_USE, corpus=labelling.corpus)
    _outdate_queues(word_list)
    activity.record(word_list.project, user, ActivityMessage.EDITED_WORD_LIST, name=name)


@transaction.atomic
def add_word(word_list: WordList, *, user: User, word: str) -> None:
    word_list.project.lock()
    try:
        word_list.refresh_from_db(fields=["kind", "words", "version"])
    except WordList.DoesNotExist as error:
        raise ConflictError(CorpusMessage.WORD_LIST_DELETED) from error
    if word_list.has_seed_words:
        raise InputError(SeedWordMessage.NEEDS_LABEL)
    words = _cleaned(word_list.kind, [*word_list.words, word])
    if words != word_list.words:
        WordList.objects.filter(pk=word_list.pk).update(words=words, version=word_list.version + 1)
        activity.record(word_list.project, user, ActivityMessage.ADDED_WORD, word=word, name=word_list)


def rename_seed_label(corpus: Corpus, *, old: str, new: str) -> None:
    """Rename a label in the seed words of the corpus's queue, unless another queue shares the list."""
    chosen = Labelling.objects.filter(corpus=corpus).values("seed_words")
    word_list = WordList.objects.filter(pk__in=chosen).first()
    if not word_list or Labelling.objects.filter(seed_words=word_list).count() > 1:
        return
    pairs = dict.fromkeys((new if label == old else label, word) for label, word in word_list.words)
    words = [list(pair) for pair in pairs]
    if words != word_list.words:
        WordList.objects.filter(pk=word_list.pk).update(words=words, version=word_list.version + 1)


@transaction.atomic
def delete_list(word_list: WordList, *, user: User) -> None:
    word_list.project.lock()
    activity.record(word_list.project, user, ActivityMessage.DELETED_WORD_LIST, name=word_list)
    _outdate_queues(word_list)
    word_list.delete()
