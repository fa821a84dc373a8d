"""A model's own copies of its word lists, which stand in for any that have been deleted."""

from collections.abc import Collection, Iterable
from typing import Any

import msgspec
from django.core.files.base import ContentFile
from django.db.models import QuerySet

from classifier.common.errors import GoneError
from classifier.models import Label, TrainedModel, WordList
from classifier.services.corpora import seed_words
from classifier.services.db.storage import read_whole


class ListCopy(msgspec.Struct, frozen=True):
    id: int
    name: str
    kind: str
    words: list[Any]  # as a WordList of this kind holds them


def copies_of(lists: QuerySet[WordList], ids: Collection[int]) -> list[ListCopy]:
    """Return a copy of each list with one of these ids. Raise GoneError if any has been deleted."""
    chosen = lists.filter(pk__in=ids, kind__in=WordList.MODEL_KINDS)
    copies = [ListCopy(**fields) for fields in chosen.values("id", "name", "kind", "words")]
    if len(copies) < len(set(ids)):
        raise GoneError
    return copies


def as_file(copies: list[ListCopy]) -> ContentFile | None:
    return ContentFile(msgspec.json.encode(copies), "lists") if copies else None


def words_by_kind(copies: Iterable[ListCopy], labels: QuerySet[Label]) -> dict[str, list[Any]]:
    """Return the merged lists of each kind, under the names that a recipe gives them.

    Seed words get the present names of `labels`. Raise InputError if one's label is not among those.
    """
    merged: dict[str, set[Any]] = {kind.value: set() for kind in WordList.FEATURE_KINDS}
    pairs = []
    for copy in copies:
        if copy.kind == WordList.Kind.SEED_WORDS:
            pairs += [(label, word) for label, word in copy.words]
        else:
            merged[copy.kind].update(copy.words)
    if pairs:
        merged[WordList.Kind.SEED_WORDS.value] = set(seed_words.of_classes(pairs, labels))
    return {kind: sorted(words) for kind, words in merged.items()}


def deleted_lists(stored: TrainedModel, ids: Collection[int]) -> list[ListCopy]:
    """Return the model's copies of those of its lists that the project no longer has."""
    remaining = stored.project.word_lists.filter(pk__in=ids, kind__in=WordList.MODEL_KINDS)
    deleted_ids = set(ids) - set(remaining.values_list("pk", flat=True))
    if not deleted_ids:
        return []
    copies = msgspec.json.decode(read_whole(stored.list_copies), type=list[ListCopy])
    return [copy for copy in copies if copy.id in deleted_ids]
