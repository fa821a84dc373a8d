"""A model's own copies of its word lists, which stand in for any that have been deleted."""

from collections.abc import Collection, Iterable

import msgspec
from django.core.files.base import ContentFile
from django.db.models import QuerySet

from classifier.common.errors import GoneError
from classifier.models import TrainedModel, WordList
from classifier.services.db.storage import read_whole


class ListCopy(msgspec.Struct, frozen=True):
    id: int
    name: str
    kind: str
    words: list[str]


def copies_of(lists: QuerySet[WordList], ids: Collection[int]) -> list[ListCopy]:
    lists = lists.filter(kind__in=WordList.FEATURE_KINDS)
    found = [ListCopy(**each) for each in lists.filter(pk__in=ids).values(*ListCopy.__struct_fields__)]
    if len(found) < len(set(ids)):
        raise GoneError
    return found


def as_file(copies: list[ListCopy]) -> ContentFile | None:
    return ContentFile(msgspec.json.encode(copies), "lists") if copies else None


def words_by_kind(copies: Iterable[ListCopy]) -> dict[str, list[str]]:
    words = {kind.value: set[str]() for kind in WordList.FEATURE_KINDS}
    for each in copies:
        words[each.kind].update(each.words)
    return {kind: sorted(its) for kind, its in words.items()}


def deleted_lists(stored: TrainedModel, ids: Collection[int]) -> list[ListCopy]:
    """Return the model's copies of those of its lists that the project no longer has."""
    remaining = stored.project.word_lists.filter(pk__in=ids, kind__in=WordList.FEATURE_KINDS)
    deleted_ids = set(ids) - set(remaining.values_list("pk", flat=True))
    if not deleted_ids:
        return []
    copies = msgspec.json.decode(read_whole(stored.list_copies), type=list[ListCopy])
    return [copy for copy in copies if copy.id in deleted_ids]
