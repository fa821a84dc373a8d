"""Gives a corpus's row the label of an answer, and puts back what that replaced."""

from classifier.common.errors import ConflictError
from classifier.common.messages import LabellingMessage
from classifier.models import Answer, Corpus, Row, Split
from classifier.services.corpora import labels, rows


def row_as_seen(corpus: Corpus, answer: Answer, version: int) -> Row:
    """Return the answer's row, if its text is still that of the version that the user saw."""
    seen = corpus.rows.filter(pk=answer.card.row_id, text_version__lte=version, version__gte=version)
    if row := seen.defer("text").first():
        return row
    raise ConflictError(LabellingMessage.ROW_TAKEN)


def label_row(corpus: Corpus, row: Row, answer: Answer, *, picked: bool = False) -> None:
    answer.row_before = {"label_id": row.label_id, "labeller": row.labeller, "split": row.split}
    labeller = answer.user.username if answer.user else None
    rows.set_label(corpus, corpus.rows.filter(pk=row.pk), answer.label, labeller=labeller, picked=picked)


def put_label_back(corpus: Corpus, answer: Answer) -> bool:
    """Restore the row's earlier label, unless someone has labelled it since. Return whether it was."""
    assert answer.user
    row = corpus.rows.filter(pk=answer.card.row_id, label=answer.label, labeller=answer.user.username)
    before = Row(**answer.row_before)
    if before.label_id and before.split == Split.MODEL:
        return rows.set_model_label(corpus, row, before.label_id, model=before.labeller) > 0
    return rows.set_label(corpus, row, labels.present(corpus, before.label_id), labeller=before.labeller) > 0
