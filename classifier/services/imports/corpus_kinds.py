"""Matches how files are read, with one label a row or with any number, to the kind of their corpus."""

from dataclasses import replace

from classifier.common.errors import InputError
from classifier.common.messages import CorpusMessage
from classifier.formats import ReadOptions
from classifier.models import Corpus
from classifier.services.corpora import conversion


def options_for(corpus: Corpus | None, options: ReadOptions) -> ReadOptions:
    """Return the options, which read label sets for a multi-label corpus unless they say otherwise."""
    if corpus and corpus.is_multi_label and options.multi_label is None:
        return replace(options, multi_label=True)
    return options


def answered(options: ReadOptions) -> ReadOptions:
    """Return the options of an import that is past its preview, when it is too late to ask."""
    return replace(options, multi_label=bool(options.multi_label))


def is_kind_settled(corpus: Corpus | None) -> bool:
    """Say whether the corpus decides how many labels a row has. An empty one follows its first import."""
    return corpus is not None and (corpus.is_multi_label or corpus.row_counts.exists())


def classes_of(corpus: Corpus | None) -> set[str] | None:
    """Return the present and former names of the corpus's classes, which reading never takes for lists."""
    if corpus is None or not is_kind_settled(corpus):
        return None
    return set(corpus.labels.single().values_list("name", flat=True))


def require_same_kind(corpus: Corpus | None, options: ReadOptions) -> None:
    """Refuse files that are read as the other kind, unless the corpus has no rows yet."""
    if corpus and _differs(corpus, options) and corpus.row_counts.exists():
        message = CorpusMessage.NEEDS_LABEL_SETS if corpus.is_multi_label else CorpusMessage.NEEDS_ONE_LABEL
        raise InputError(message, corpus=corpus.name)


def take_kind(corpus: Corpus, options: ReadOptions) -> None:
    """Give an empty corpus the kind of its first import, and refuse any other mismatch. Hold the lock."""
    corpus.refresh_from_db(fields=["is_multi_label"])
    require_same_kind(corpus, options)
    if _differs(corpus, options):
        conversion.set_kind(corpus, is_multi_label=bool(options.multi_label))


def _differs(corpus: Corpus, options: ReadOptions) -> bool:
    return options.multi_label not in (None, corpus.is_multi_label)
