"""A model's own copies of its word lists, which stand in for any that have been deleted."""

from collections.abc import Collection, Iterable

import msgspec
from django.core.files.base import ContentFile
from django.db.models import QuerySet

from classifier.common.errors import GoneError
from classifier.models import TrainedModel, WordList
from classifier.services.db.storage import read_whole
from classifier.services.trained_models import trained_models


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
    """The model's copies of those of its lists that the project no longer has."""
    lists = stored.project.word_lists.filter(pk__in=ids, kind__in=WordList.FEATURE_KINDS)
    left = dict(lists.values_list("pk", "kind"))
    if not (gone := set(ids) - left.keys()):
        return []
    if stored.list_copies:
        copies = msgspec.json.decode(read_whole(stored.list_copies), type=list[ListCopy])
        return [each for each in copies if each.id in gone]
    # A model of release 0.1.0 has only its recipe, in which all the lists of a kind are merged.
    features = trained_models.load(stored).recipe.features
    kinds = [kind.value for kind in WordList.FEATURE_KINDS if getattr(features, kind)]
    without_list = [kind for kind in kinds if kind not in left.values()]
    return [
        ListCopy(0, str(WordList.Kind(kind).label), kind, list(getattr(features, kind)))
        for kind in (without_list if len(without_list) == len(gone) else kinds)
    ]
