"""The seed words in a word list, and the classes that their labels stand for."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from classifier.common.errors import InputError
from classifier.common.messages import SeedWordMessage
from classifier.engine.text.normalise import normalise
from classifier.formats.seed_words.lines import SeedWord, tidy
from classifier.models import Label, Project, WordList
from classifier.services.corpora.labels import ids_by_name, names_of_classes


class Matched(NamedTuple):
    pairs: list[SeedWord]  # under their classes' present names
    strays: list[SeedWord]  # whose label is no class
    renamed: dict[str, str]  # each label that its class now spells otherwise, with the class's name


def pairs_of(word_list: WordList | None) -> list[SeedWord]:
    if not word_list or not word_list.has_seed_words:
        return []
    return [(label, word) for label, word in word_list.words]


def label_names(project: Project) -> set[str]:
    """Return the names of the project's labels, which help to read a table of seed words."""
    return set(Label.objects.filter(corpus__project=project).exclude(name="").values_list("name", flat=True))


def matched(pairs: Iterable[SeedWord], labels: QuerySet[Label], classes: Sequence[str]) -> Matched:
    """Return the pairs by whether their label is one of the classes.

    A label may be a former name among `labels`, or be in another script or case: 白話 is 白话.
    """
    pairs = list(pairs)
    listed = dict.fromkeys(label for label, _ in pairs)
    names = labels.exclude(name="").values_list("name", flat=True)
    class_of = {
        name: present
        for name, present in names_of_classes(labels, [*names, *classes], {}).items()
        if present in classes
    }
    # The classes come last, so that they win over former names.
    by_folded_name = {_folded(name): class_of[name] for name in [*class_of, *classes] if name in class_of}
    found = {label: class_of.get(label) or by_folded_name.get(_folded(label), "") for label in listed}
    return Matched(
        pairs=list(dict.fromkeys((found[label], word) for label, word in pairs if found[label])),
        strays=[(label, word) for label, word in pairs if not found[label]],
        renamed={label: name for label, name in found.items() if name and tidy(name) != label},
    )


def of_classes(pairs: list[SeedWord], labels: QuerySet[Label]) -> list[SeedWord]:
    """Return the pairs under the labels' present names. Raise InputError if one names none of them."""
    classes = list(ids_by_name(labels))
    if not classes:  # Nothing is labelled yet, so the seed words name the classes.
        return pairs
    found = matched(pairs, labels, classes)
    if found.strays:
        label, _word = found.strays[0]
        raise InputError(SeedWordMessage.NO_SUCH_CLASS, label=label, labels=", ".join(classes[:100]))
    return found.pairs


def _folded(name: str) -> str:
    return normalise(tidy(name))
