"""Turns a corpus with one label a row into a multi-label one."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F

from classifier.common.label_sets import LabelSet
from classifier.common.messages import ActivityMessage
from classifier.formats.tables.label_sets.splitting import label_sets_of
from classifier.models import Card, Corpus, Job, Labelling
from classifier.services.corpora import corpora, label_sets, labels, row_counts
from classifier.services.jobs import jobs
from classifier.services.projects import activity


def class_names(corpus: Corpus) -> list[str]:
    """Return the names of the classes that rows have, or that the queue offers."""
    offered = corpus.labels.exclude(position=None).values_list("name", flat=True)
    return sorted({*row_counts.RowTotals(corpus).names, *offered})


def combinations(corpus: Corpus, separator: str | None = None) -> dict[str, LabelSet]:
    """Return the labels in each class that combines some, as an import would read them from a cell."""
    sets = label_sets_of(class_names(corpus), set(), separator)
    parts = {part for names in sets.values() for part in names}
    return {name: names for name, names in sorted(sets.items()) if names and name not in parts}


@transaction.atomic
def make_multi_label(corpus: Corpus, *, user: User, splits: dict[str, LabelSet]) -> None:
    """Let rows have any number of labels, and replace each class in `splits` with its labels."""
    corpus.lock()
    corpus.refresh_from_db(fields=["is_multi_label"])
    corpora.require_single_label([corpus])
    set_kind(corpus, is_multi_label=True)
    _split_classes(corpus, splits)
    activity.record(corpus.project, user, ActivityMessage.MADE_MULTI_LABEL, corpus=corpus)


def set_kind(corpus: Corpus, *, is_multi_label: bool) -> None:
    """Change the kind, and drop what was worked out for the other one. The caller holds the lock."""
    corpus.is_multi_label = is_multi_label
    corpus.save(update_fields=["is_multi_label"])
    row_counts.note_change(corpus)
    corpus.reviews.all().delete()
    jobs.cancel_all(Job.objects.filter(labelling__corpus=corpus))
    Labelling.objects.filter(corpus=corpus).update(
        version=F("version") + 1, revision=None, figures={}, model=None, model_revision=None, sure=[]
    )
    if not corpus.row_counts.exists():  # The answers about deleted rows may be of the other kind.
        Card.objects.filter(labelling__corpus=corpus).delete()
    unanswered = Card.objects.filter(labelling__corpus=corpus, kind=Card.Kind.QUEUE, answer_count=0)
    unanswered.update(suggestion=None, runner_up=None, confidence=0, phrases=[])


def _split_classes(corpus: Corpus, sets: dict[str, LabelSet]) -> None:
    old_ids = dict(corpus.labels.single().values_list("name", "pk"))
    # A part that has a former name is to keep it, and not lead to the label that it was renamed to.
    for name in {name for names in sets.values() for name in names} & labels.former_names(corpus).keys():
        labels.release(corpus, name)
    set_ids = label_sets.ids_of_named(corpus, sets.values())
    labels.replace(corpus, {old_ids[name]: set_ids[names] for name, names in sets.items()})
    # A former name stands for one label, so none may lead to a set.
    corpus.labels.filter(replaced_by__set_key__gt="").update(name="")
