"""The classes that a card offers, and the key that chooses each."""

from collections.abc import Iterable, Sequence

from classifier.models import Corpus, Label
from classifier.services.corpora.row_counts import RowTotals

# Every card uses F, L, S and U. Some use A, D, K or N, so those are given out last.
KEYS = "123456789BCEGHIJMOPQRTVWXYZ0ADKN"
_NUMBER_KEYS = 9


def classes_of(corpus: Corpus, also: Iterable[int] = ()) -> list[Label]:
    """Return the classes named for the queue, then the labels that rows have and those in `also`."""
    sizes = {count.label: count.rows for count in RowTotals(corpus).labels}
    also = set(also)
    labels = list(corpus.labels.single().filter(replaced_by=None).order_by("position"))
    named = [label for label in labels if label.position is not None]
    others = [
        label for label in labels if label.position is None and (label.name in sizes or label.pk in also)
    ]
    others.sort(key=lambda label: (-sizes.get(label.name, 0), label.name))
    # The commonest get the number keys, in a model's order, so that they have their colours on other pages.
    others[:_NUMBER_KEYS] = sorted(others[:_NUMBER_KEYS], key=lambda label: label.name)
    give_keys([*named, *others])
    return named + sorted(others, key=lambda label: KEYS.index(label.key) if label.key else len(KEYS))


def give_keys(labels: Sequence[Label]) -> None:
    """Give a free key to each label that has none of its own, while there are any. Nothing is saved."""
    owners: dict[str, Label] = {}
    for label in labels:
        owners.setdefault(label.key, label)
    free = iter(key for key in KEYS if key not in owners)
    for label in labels:
        if not label.key or owners[label.key] is not label:
            label.key = next(free, "")


def keep_keys(corpus: Corpus, also: Iterable[int] = ()) -> None:
    """Store the keys that newer labels have got, so that later ones cannot shift them."""
    stored = dict(corpus.labels.values_list("pk", "key"))
    changed = [label for label in classes_of(corpus, also) if label.key != stored[label.pk]]
    Label.objects.bulk_update(changed, ["key"])
