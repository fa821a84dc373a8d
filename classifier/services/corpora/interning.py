"""Keeps one Label record for each set of labels. This module works on ids, and label_sets.py on labels."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet

from classifier.common.label_sets import LabelSet
from classifier.models import Corpus, Label, LabelPart
from classifier.models.labels import set_key
from classifier.services.db import bulk

PartIds = frozenset[int]  # of single labels


def intern_all(corpus: Corpus, sets: Iterable[PartIds]) -> dict[PartIds, int]:
    """Return the id of each set's record, and make those that are missing. The caller holds the lock."""
    wanted = dict.fromkeys(sets)
    ids = {parts: min(parts) for parts in wanted if len(parts) == 1}
    by_key = {set_key(parts): parts for parts in wanted if len(parts) != 1}
    known = _ids_by_key(corpus, list(by_key))
    missing = [key for key in by_key if key not in known]
    columns = ("corpus_id", "set_key", "name", "guidance", "key")
    bulk.insert(Label, columns, [(corpus.pk, key, "", "", "") for key in missing])
    made = _ids_by_key(corpus, missing)
    links = [(made[key], part_id) for key in missing for part_id in sorted(by_key[key])]
    bulk.insert(LabelPart, ("label_set_id", "part_id"), links)
    return ids | {by_key[key]: label_id for key, label_id in (known | made).items()}


def _ids_by_key(corpus: Corpus, keys: list[str]) -> dict[str, int]:
    sets = corpus.labels.exclude(set_key="")  # SQLite uses the partial index only if its condition is stated.
    ids: dict[str, int] = {}
    for some in bulk.query_sized(keys):
        ids.update(sets.filter(set_key__in=some).values_list("set_key", "pk"))
    return ids


def part_ids(labels: QuerySet[Label]) -> dict[int, PartIds]:
    """Return the ids of the single labels that each record stands for."""
    parts = defaultdict(list)
    for label_id, key, part_id in labels.values_list("pk", "set_key", "parts__part"):
        parts[label_id].append(part_id if key else label_id)
    return {label_id: frozenset(filter(None, ids)) for label_id, ids in parts.items()}


def names_by_id(labels: QuerySet[Label]) -> dict[int, LabelSet]:
    """Return the label set that each record stands for. A replaced one has that of its successor."""
    names = defaultdict(list)
    for label_id, own, part in labels.filter(replaced_by=None).values_list("pk", "name", "parts__part__name"):
        names[label_id].append(part or own)
    replaced = labels.exclude(replaced_by=None)
    for label_id, own, part in replaced.values_list(
        "pk", "replaced_by__name", "replaced_by__parts__part__name"
    ):
        names[label_id].append(part or own)
    return {label_id: tuple(sorted(filter(None, each))) for label_id, each in names.items()}
