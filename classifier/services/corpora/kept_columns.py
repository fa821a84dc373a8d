"""Keeps a corpus's list of kept columns in step with its rows."""

from collections.abc import Iterable

from classifier.common.errors import InputError
from classifier.common.messages import CorpusMessage
from classifier.models import Corpus, KeptColumn
from classifier.models.cells import has_cell

MAX_COLUMNS = 1_000


def names_of(corpus: Corpus) -> list[str]:
    return list(corpus.kept_columns.values_list("name", flat=True))


def add(corpus: Corpus, names: Iterable[str]) -> None:
    """Note the columns that the corpus does not have yet. Call it in the transaction that adds the rows."""
    wanted = dict.fromkeys(names)
    if not wanted:
        return
    known = set(names_of(corpus))
    if len(known | wanted.keys()) > MAX_COLUMNS:
        raise InputError(CorpusMessage.TOO_MANY_COLUMNS, limit=f"{MAX_COLUMNS:,}")
    KeptColumn.objects.bulk_create(
        KeptColumn(corpus=corpus, name=name) for name in wanted if name not in known
    )


def drop_unused(corpus: Corpus) -> None:
    for column in corpus.kept_columns.all():
        if not corpus.rows.filter(has_cell(column.name)).exists():
            column.delete()
