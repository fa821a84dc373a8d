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
    """Return a copy of each list with one of these ids. Raise GoneError if any has been deleted."""
    chosen = lists.filter(pk__in=ids, kind__in=WordList.FEATURE_KINDS)
    copies = [ListCopy(**fields) for fields in chosen.values("id", "name", "kind", "words")]
    if len(copies) < len(set(ids)):
        raise GoneError
    return copies


def as_file(copies: list[ListCopy]) -> ContentFile | None:
    return ContentFile(msgspec.json.encode(copies), "lists") if copies else None


def words_by_kind(copies: Iterable[ListCopy]) -> dict[str, list[str]]:
    """Return the merged stopwords and the merged keywords, under the names that a recipe gives them."""
    merged = {kind.value: set[str]() for kind in WordList.FEATURE_KINDS}
    for copy in copies:
        merged[copy.kind].update(copy.words)
    return {kind: sorted(words) for kind, words in merged.items()}


def deleted_lists(stored: TrainedModel, ids: Collection[int]) -> list[ListCopy]:
    """Return the model's copies of those of its lists that the project no longer has."""
    remaining = stored.project.word_lists.filter(pk__in=ids, kind__in=WordList.FEATURE_KINDS)
    deleted_ids = set(ids) - set(remaining.values_list("pk", flat=True))
    if not deleted_ids:
        return []
    copies = msgspec.json.decode(read_whole(stored.list_copies), type=list[ListCopy])
    return [copy for copy in copies if copy.id in deleted_ids]
