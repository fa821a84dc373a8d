"""The seed words that a corpus's queue learns from."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext

from classifier.common.errors import ConflictError, GoneError
from classifier.common.messages import ActivityMessage, SeedWordMessage
from classifier.engine.labelling.drawing import lots
from classifier.engine.labelling.seed_words import text_counts, unlike
from classifier.engine.text.feature_config import SeedWords, as_seed_words
from classifier.engine.text.positions import titled
from classifier.formats.seed_words.lines import SeedWord, words_by_label
from classifier.models import Labelling, Row, WordList
from classifier.models.projects import NAME_LENGTH
from classifier.services.cards import keys
from classifier.services.corpora import corpora, rows, word_lists
from classifier.services.corpora.seed_words import Matched, matched, pairs_of
from classifier.services.labelling import drawing
from classifier.services.labelling.classes import NamedClass, described, set_classes
from classifier.services.projects import activity
from classifier.services.training.list_copies import ListCopy

PROPOSALS = "proposed_seed_words"  # where `Labelling.figures` keeps the last round's proposals
SHOWN_PROPOSALS = 10
# A word's rows are counted in a random part of a corpus that is larger than this.
_COUNTED_ROWS = 20_000
_COUNTED_CHARACTERS = 1_000_000


class Seeds(NamedTuple):
    pairs: SeedWords
    lists: list[ListCopy]  # the list that they are from, if any, for a saved model to keep


class Edit(NamedTuple):
    """What a person made of one class's words."""

    before: list[str]
    after: list[str]


class RowCounts(NamedTuple):
    by_word: dict[str, int]
    rows: int  # that were looked at
    is_sample: bool


def list_of(labelling: Labelling) -> WordList | None:
    """Return the queue's list of seed words as it is now, if it has one."""
    chosen = Labelling.objects.filter(pk=labelling.pk).values("seed_words")
    return WordList.objects.filter(pk__in=chosen).first()


def matched_in(labelling: Labelling, word_list: WordList | None) -> Matched:
    if not word_list:
        return Matched([], [], {})
    classes = [label.name for label in keys.classes_of(labelling.corpus)]
    return matched(pairs_of(word_list), labelling.corpus.labels.all(), classes)


def seeds_of(labelling: Labelling) -> Seeds:
    """Return the seed words of the queue's classes, under the classes' present names."""
    word_list = list_of(labelling)
    pairs = as_seed_words(matched_in(labelling, word_list).pairs)
    if not word_list or not pairs:
        return Seeds((), [])
    return Seeds(pairs, [ListCopy(word_list.pk, word_list.name, word_list.kind, list(pairs))])


def seed_words_of(labelling: Labelling) -> SeedWords:
    return seeds_of(labelling).pairs


@transaction.atomic
def choose_list(labelling: Labelling, word_list: WordList | None, *, user: User) -> None:
    """Let the queue take its seed words from this list of its project, or from none."""
    drawing.lock(labelling)
    seed_lists = labelling.project.word_lists.filter(kind=WordList.Kind.SEED_WORDS)
    if word_list and not seed_lists.filter(pk=word_list.pk).exists():
        raise GoneError
    if word_list != list_of(labelling):
        Labelling.objects.filter(pk=labelling.pk).update(
            seed_words=word_list, revision=None, model_revision=None
        )
        activity.record(labelling.project, user, ActivityMessage.CHOSE_SEED_WORDS, corpus=labelling.corpus)


@transaction.atomic
def edit(labelling: Labelling, edits: Mapping[str, Edit], *, user: User, list_id: int | None) -> None:
    """Add and remove each class's words. Whatever colleagues have changed meanwhile stays.

    `list_id` is the list that the user saw. A queue that has none gets a new one.
    """
    drawing.lock(labelling)
    word_list = list_of(labelling)
    if list_id and (not word_list or word_list.pk != list_id):
        raise ConflictError(SeedWordMessage.LIST_CHANGED_MEANWHILE)
    stored = pairs_of(word_list)
    renamed = matched_in(labelling, word_list).renamed
    before = {(label, word) for label, edit in edits.items() for word in edit.before}
    after = dict.fromkeys((label, word) for label, edit in edits.items() for word in edit.after)
    removed = before.difference(after)
    present = {(label, word): (renamed.get(label, label), word) for label, word in stored}
    kept = [pair for pair in stored if present[pair] not in removed]
    known = before.union(present.values())
    added = [pair for pair in after if pair not in known]
    if kept == stored and not added:
        return
    # Another corpus that shares the list may still use the former names.
    if not Labelling.objects.filter(seed_words=word_list).exclude(pk=labelling.pk).exists():
        kept = [present[pair] for pair in kept]
    _store(labelling, word_list, kept + added, user)


def _store(labelling: Labelling, word_list: WordList | None, pairs: list[SeedWord], user: User) -> None:
    kind = WordList.Kind.SEED_WORDS
    if word_list:
        version, name = word_list.version, word_list.name
        word_lists.update_list(word_list, user=user, version=version, name=name, kind=kind, words=pairs)
    else:
        name = gettext("Seed words of %(corpus)s") % {"corpus": labelling.corpus}
        made = word_lists.create_list(
            labelling.project, user=user, name=name[:NAME_LENGTH], kind=kind, words=pairs
        )
        choose_list(labelling, made, user=user)


@transaction.atomic
def make_classes_of_strays(labelling: Labelling, *, user: User) -> None:
    """Add a class for each of the list's labels that is not one yet."""
    drawing.lock(labelling)
    labelling.refresh_from_db(fields=["version"])
    strays = words_by_label(matched_in(labelling, list_of(labelling)).strays)
    wanted = [*described(keys.classes_of(labelling.corpus)), *map(NamedClass, strays)]
    set_classes(labelling.corpus, user=user, classes=wanted, overlap=None, version=labelling.version)


def proposed_for(labelling: Labelling, pairs: Sequence[SeedWord]) -> dict[str, list[str]]:
    """Return each class's proposals from the last round, less those that the seed words now cover."""
    figures = Labelling.objects.filter(pk=labelling.pk).values_list("figures", flat=True).first() or {}
    proposed = [(label, word) for label, words in figures.get(PROPOSALS, {}).items() for word in words]
    classes = [label.name for label in keys.classes_of(labelling.corpus)]
    by_class = words_by_label(matched(proposed, labelling.corpus.labels.all(), classes).pairs)
    seed_words = [word for _, word in pairs]
    return {label: unlike(words, seed_words, SHOWN_PROPOSALS) for label, words in by_class.items()}


def row_counts_of(labelling: Labelling, words: Sequence[str]) -> RowCounts:
    """Return how many rows have each word."""
    if not words:
        return RowCounts({}, 0, is_sample=False)
    corpus = labelling.corpus
    ids = np.fromiter(corpus.rows.values_list("pk", flat=True), np.int64)
    share = _COUNTED_CHARACTERS / max(corpora.size_of([corpus.pk]), 1)
    size = min(max(int(share * len(ids)), 1), _COUNTED_ROWS)
    chosen = np.sort(ids[np.argsort(lots(ids, labelling.seed))[:size]]).tolist()
    texts = [
        titled(title, text)
        for part in rows.with_ids(Row.objects.all(), chosen)
        for title, text in part.values_list("title", "text")
    ]
    return RowCounts(text_counts(words, texts), len(texts), is_sample=len(texts) < len(ids))
