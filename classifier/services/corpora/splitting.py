"""Sets a share of a corpus's training rows aside for the test."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

from django.contrib.auth.models import User

from classifier.common.errors import InputError
from classifier.common.label_sets import LabelSet
from classifier.common.messages import ReportMessage, TrainingMessage
from classifier.engine.arrays import Flags, Integers
from classifier.engine.evaluation.folds import FoldConfig, assign_folds
from classifier.engine.evaluation.multi_label.cross_validation import rarest_labels
from classifier.engine.text.fingerprints import fingerprints
from classifier.models import Corpus, Split
from classifier.services.corpora import corpora, rows
from classifier.services.db.snapshots import snapshot


def set_aside(corpus: Corpus, *, user: User, config: FoldConfig) -> int:
    """Move one of the folds: so it is seeded and stratified, and equal texts go together.

    Picked rows stay, since they teach well and no report would test on them.
    """
    labelled = corpus.rows.filter(corpora.labelled(Split.TRAIN)).exclude(was_picked=True)
    label_field = "labels" if corpus.is_multi_label else "label"
    with snapshot() as moment:
        found = list(corpora.stream(moment, corpus, labelled, "id", label_field, "text", "source"))
    if not found:
        is_all_picked = bool(corpora.labelled_count([corpus], Split.TRAIN))
        raise InputError(ReportMessage.ALL_PICKED if is_all_picked else TrainingMessage.NO_LABELLED_ROWS)
    ids, labels, texts, sources = zip(*found, strict=True)
    choose = _test_rows_by_label_set if corpus.is_multi_label else _test_rows_by_class
    is_test = choose(labels, fingerprints(texts), sources, config)
    return rows.move_ids(corpus, list(compress(ids, is_test)), user=user, split=Split.TEST)


def _test_rows_by_class(
    classes: Sequence[str], prints: Integers, sources: Sequence[str], config: FoldConfig
) -> Flags:
    folds = assign_folds(classes, prints, sources, config)
    is_test: Flags = folds == folds.min()
    return is_test


def _test_rows_by_label_set(
    sets: Sequence[LabelSet], prints: Integers, sources: Sequence[str], config: FoldConfig
) -> Flags:
    """Stratify by each row's rarest label, and then see that rare labels are on both sides."""
    is_test = _test_rows_by_class(rarest_labels(sets), prints, sources, config)
    if not config.by_source:  # Moving a whole source for one label's sake could upset the share.
        _spread_rare_labels(sets, prints, is_test)
    return is_test


def _spread_rare_labels(sets: Sequence[LabelSet], prints: Integers, is_test: Flags) -> None:
    """For each label that is on one side only, move one text across, if that takes no side's last of a label.

    A label that only one text has goes to the training side, where it can at least be learned.
    """
    rows_by_text = defaultdict(list)
    texts_by_label = defaultdict(set)
    for row, (names, text) in enumerate(zip(sets, prints.tolist(), strict=True)):
        rows_by_text[text].append(row)
        for name in names:
            texts_by_label[name].add(text)
    in_test = set(prints[is_test].tolist())

    def is_last_on_its_side(text: int, name: str) -> bool:
        side = text in in_test
        if len(texts_by_label[name]) == 1:
            return not side
        return all((other in in_test) != side for other in texts_by_label[name] if other != text)

    for _name, texts in sorted(texts_by_label.items(), key=lambda item: (len(item[1]), item[0])):
        if len({text in in_test for text in texts}) == 2:
            continue
        for text in sorted(texts):
            names = tuple(name for row in rows_by_text[text] for name in sets[row])
            if not any(is_last_on_its_side(text, name) for name in names):
                in_test ^= {text}
                is_test[rows_by_text[text]] = text in in_test
                break
