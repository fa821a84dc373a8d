"""The label sets of a multi-label corpus. Each is one Label record, to which rows, cards and answers refer.

The readers here take a single-label corpus too, whose every label is a set of one.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from django.db import transaction

from classifier.common.errors import ConflictError
from classifier.common.label_sets import LabelSet, LabelSetExample
from classifier.common.messages import CorpusMessage
from classifier.engine.text.positions import titled
from classifier.models import Corpus, Label, RowCount
from classifier.services.corpora import corpora, interning, labels, row_counts
from classifier.services.corpora.interning import names_by_id as names_by_id
from classifier.services.corpora.labels import having as having
from classifier.services.db.snapshots import Snapshot


@transaction.atomic
def interned(corpus: Corpus, parts: Iterable[Label]) -> Label:
    """Return the record of the set of these single labels, or of those that they were merged into."""
    corpus.lock()
    wanted = {part.pk for part in parts}
    present = [label.replaced_by_id or label.pk for label in corpus.labels.filter(pk__in=wanted)]
    if len(present) < len(wanted):
        raise ConflictError(CorpusMessage.NO_SUCH_LABEL)
    # A class that combined several labels leads to their set.
    ids = frozenset[int]().union(*interning.part_ids(corpus.labels.filter(pk__in=present)).values())
    return corpus.labels.get(pk=interning.intern_all(corpus, [ids])[ids])


def named(corpus: Corpus, names: LabelSet | None) -> Label | None:
    """Return the record of the set of labels that have or had these names, and make any that are missing."""
    if names is None:
        return None
    return corpus.labels.get(pk=ids_of_named(corpus, [names])[names])


@transaction.atomic
def ids_of_named(corpus: Corpus, sets: Iterable[LabelSet]) -> dict[LabelSet, int]:
    """Return the id of each set's record, as `named` finds it, in a few queries for any number of sets."""
    wanted = dict.fromkeys(sets)
    by_name = labels.all_named(corpus, (name for names in wanted for name in names))
    parts = {names: frozenset(by_name[name].pk for name in names if name) for names in wanted}
    ids = interning.intern_all(corpus, parts.values())
    return {names: ids[parts[names]] for names in wanted}


def parts_of(label: Label) -> list[Label]:
    """Return the single labels in the set, in the order of their names."""
    if not label.is_set:
        return [label]
    return sorted((link.part for link in label.parts.all()), key=lambda part: part.name)


def sizes(sources: Iterable[Corpus], split: str) -> Counter[str]:
    """Return how many rows a person has given each single label, in one split or in both if it is empty."""
    counts = RowCount.objects.filter(corpora.labelled(split), corpus__in=sources)
    totals: Counter[str] = Counter()
    for (name, _split), rows in sorted(row_counts.by_single_label(counts).items()):
        totals[name] += rows
    return totals


def examples(
    moment: Snapshot, sources: Sequence[Corpus], split: str, counter: Callable[[int], Callable[[], None]]
) -> Iterator[LabelSetExample]:
    """Yield the rows that a person has labelled. `counter` takes their number and gives a callback."""
    for names, title, text in corpora.labelled_rows(
        moment, sources, split, counter, "labels", "title", "text"
    ):
        yield names, titled(title, text)
