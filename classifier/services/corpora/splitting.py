"""Sets a share of a corpus's training rows aside for the test."""

from itertools import compress

from django.contrib.auth.models import User

from classifier.common.errors import InputError
from classifier.common.messages import ReportMessage, TrainingMessage
from classifier.engine.evaluation.folds import FoldConfig, assign_folds
from classifier.engine.text.fingerprints import fingerprints
from classifier.models import Corpus, Split
from classifier.services.corpora import corpora, rows
from classifier.services.db.snapshots import snapshot


def set_aside(corpus: Corpus, *, user: User, config: FoldConfig) -> int:
    """Move one of the folds: so it is seeded and stratified, and equal texts go together.

    Picked rows stay, since they teach well and no report would test on them.
    """
    labelled = corpus.rows.filter(corpora.labelled(Split.TRAIN)).exclude(was_picked=True)
    with snapshot() as moment:
        found = list(corpora.stream(moment, corpus, labelled, "id", "label", "text", "source"))
    if not found:
        is_all_picked = bool(corpora.labelled_sizes([corpus], Split.TRAIN))
        raise InputError(ReportMessage.ALL_PICKED if is_all_picked else TrainingMessage.NO_LABELLED_ROWS)
    ids, labels, texts, sources = zip(*found, strict=True)
    folds = assign_folds(labels, fingerprints(texts), sources, config)
    return rows.move_ids(corpus, list(compress(ids, folds == folds.min())), user=user, split=Split.TEST)
