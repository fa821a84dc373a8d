"""A corpus's labels: finding one by its id or name, and renaming or merging it.

Whoever still has a merged label's id or a former name, such as an open page or a running job, is led to the
present label. So nothing writes an old name back, unless a person asks for a new class of that name.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from classifier.common.errors import ConflictError
from classifier.common.messages import ActivityMessage, CorpusMessage
from classifier.engine.text.normalise import class_named
from classifier.models import Answer, Card, Corpus, Label, Labelling, LabelPart, Row
from classifier.services.corpora import interning, row_counts, word_lists
from classifier.services.db import bulk
from classifier.services.projects import activity

# For `values_list`: a row's label's name, or "". A join might make the database read rows in another order.
LABEL_NAME = Coalesce(Subquery(Label.objects.filter(pk=OuterRef("label_id")).values("name")), Value(""))

LabelIds = dict[str, list[int]]  # for each of a model's classes, the labels that it was learned from


def present(corpus: Corpus, label_id: int | None) -> Label | None:
    """Return the label with this id, or the one that it was merged into. Hold the lock before writing it."""
    if label_id is None:
        return None
    label = corpus.labels.select_related("replaced_by").filter(pk=label_id).first()
    if not label:
        raise ConflictError(CorpusMessage.NO_SUCH_LABEL)
    return label.replaced_by or label


def having(label: Label) -> Q:
    """Return a filter for the rows, counts or answers that have this single label, alone or in a set."""
    sets = LabelPart.objects.filter(part=label).values("label_set")
    return Q(label=label) | Q(label__in=sets)


def former_names(corpus: Corpus) -> dict[str, str]:
    """Return each former name, with the name that its label has now."""
    replaced = corpus.labels.exclude(replaced_by=None).exclude(name="")
    return dict(replaced.values_list("name", "replaced_by__name"))


def merged_ids(corpus: Corpus) -> dict[int | None, int]:
    """Return the id of each label that was replaced, with the id of the one that took its place."""
    pairs = corpus.labels.exclude(replaced_by=None).values_list("pk", "replaced_by")
    return {label_id: successor_id for label_id, successor_id in pairs if successor_id}


def ids_by_name(labels: QuerySet[Label]) -> LabelIds:
    """Return the present labels' ids, for a model to remember what each of its classes stands for."""
    ids = defaultdict(list)
    for name, label_id in labels.filter(replaced_by=None, set_key="").values_list("name", "pk"):
        ids[name].append(label_id)
    return dict(ids)


def names_of_classes(
    labels: QuerySet[Label], classes: Iterable[str], learned_from: LabelIds
) -> dict[str, str]:
    """Return the present name of each of a model's classes among these labels, or else its own name."""
    # A class that was split into several labels has no present name.
    single = labels.filter(Q(replaced_by=None) | Q(replaced_by__set_key=""), set_key="")
    every = list(single.select_related("replaced_by"))
    by_id = {label.pk: (label.replaced_by or label).name for label in every}
    # A present name in one corpus counts before a former name in another.
    by_name = {label.name: by_id[label.pk] for label in every if label.name}
    by_name |= {label.name: label.name for label in every if not label.replaced_by}
    names = {}
    for name in classes:
        own = [by_id[label_id] for label_id in learned_from.get(name, []) if label_id in by_id]
        names[name] = own[0] if own else by_name.get(name, name)
    return names


@transaction.atomic
def of_classes(corpus: Corpus, classes: Sequence[str], learned_from: LabelIds) -> dict[str, Label]:
    """Return the corpus's label for each of a model's classes, and make those that it lacks."""
    corpus.lock()
    in_use = row_counts.RowTotals(corpus).names
    names = names_of_classes(corpus.labels.all(), classes, learned_from)
    # A corpus that says 白話 is not to gain a second class called 白话.
    names = {own: class_named(name, in_use) or name for own, name in names.items()}
    by_name = all_named(corpus, names.values())
    return {own: by_name[name] for own, name in names.items()}


@transaction.atomic
def named(corpus: Corpus, name: str, *, is_new: bool = False) -> Label | None:
    """Return the label that has or had this name, and make it if there is none. An empty name is no label.

    With `is_new`, a former name is taken for a new class.
    """
    if not name:
        return None
    corpus.lock()
    if is_new:
        release(corpus, name)
    return all_named(corpus, [name])[name]


@transaction.atomic
def all_named(corpus: Corpus, names: Iterable[str]) -> dict[str, Label]:
    """Return the label that has or had each name that is not empty, and make those that are missing."""
    corpus.lock()
    wanted = dict.fromkeys(names)
    known = set(corpus.labels.single().values_list("name", flat=True))
    Label.objects.bulk_create(
        Label(corpus=corpus, name=name) for name in wanted if name and name not in known
    )
    single = corpus.labels.single().select_related("replaced_by")
    every = {label.name: label.replaced_by or label for label in single}
    return {name: every[name] for name in wanted if name}


@transaction.atomic
def rename(corpus: Corpus, *, user: User, old: str, new: str) -> int:
    """Rename a label, or merge it into the one that has the new name. Return its number of rows."""
    corpus.lock()
    label = corpus.labels.single().filter(name=old, replaced_by=None).first()
    if not label:
        raise ConflictError(CorpusMessage.NO_SUCH_LABEL)
    count = row_counts.RowTotals(corpus).matching(label=old)
    if new == old:
        return count
    release(corpus, new)
    if other := corpus.labels.filter(name=new).first():
        _merge(corpus, label, into=other)
    else:
        corpus.labels.filter(pk=label.pk).update(name=new)
        corpus.labels.create(name=old, replaced_by=label)
    row_counts.note_change(corpus)
    Labelling.objects.filter(corpus=corpus).update(version=F("version") + 1)
    activity.record(
        corpus.project, user, ActivityMessage.RENAMED_LABEL, old=old, new=new, corpus=corpus, count=count
    )
    return count


def release(corpus: Corpus, name: str) -> None:
    """Let a former name be used again. Seed words that still go by it stay with their label."""
    if present_name := former_names(corpus).get(name):
        word_lists.rename_seed_label(corpus, old=name, new=present_name)
    corpus.labels.filter(name=name).exclude(replaced_by=None).update(name="")


def _merge(corpus: Corpus, label: Label, *, into: Label) -> None:
    """Replace the label with the other, alone and in every set. Sets that become equal merge too."""
    if into.position is None and label.position is not None:
        corpus.labels.filter(pk=into.pk).update(
            position=label.position, key=label.key, guidance=label.guidance
        )
    sets = LabelPart.objects.filter(part=label).values("label_set")
    before = interning.part_ids(corpus.labels.filter(pk__in=sets, replaced_by=None))
    after = {set_id: (parts - {label.pk}) | {into.pk} for set_id, parts in before.items()}
    ids = interning.intern_all(corpus, after.values())
    replace(corpus, {label.pk: into.pk} | {set_id: ids[parts] for set_id, parts in after.items()})


def replace(corpus: Corpus, successors: Mapping[int, int]) -> None:
    """Point every reference to each label or set at its successor. The caller holds the lock.

    Rows keep their versions, as nobody has judged them anew.
    """
    bulk.update(Label, "replaced_by_id", successors)
    for ids in bulk.query_sized(list(successors)):
        Label.objects.filter(pk__in=ids).update(position=None, key="")
        before = row_counts.count(corpus.rows.filter(label__in=ids))
        after = row_counts.changed(
            before, lambda cell: cell._replace(label_id=successors[cell.label_id or 0])
        )
        row_counts.adjust(corpus, added=after, removed=before)
        follow_merges(Row.objects.filter(corpus=corpus), "label", ids)
        follow_merges(Answer.objects.all(), "label", ids)
        for field in ("label", "suggestion", "runner_up"):
            follow_merges(Card.objects.all(), field, ids)
        follow_merges(corpus.labels.all(), "replaced_by", ids)


def follow_merges(records: QuerySet[Any], field: str, replaced_ids: Sequence[int]) -> None:
    """Where this field of a record refers to one of the replaced labels, point it at the successor."""
    successor = Label.objects.filter(pk=OuterRef(field)).values("replaced_by")
    records.filter(**{f"{field}__in": replaced_ids}).update(**{field: Subquery(successor)})
