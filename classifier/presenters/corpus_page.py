"""A corpus's page: its charts, and one page of the rows that match the filter."""

from typing import Any

from django.db.models.functions import Left
from django.http import QueryDict

from classifier.formats.registry import EXPORTS
from classifier.forms.corpora.corpora import BulkForm, RowFilterForm
from classifier.models import Corpus
from classifier.presenters.row_pages import row_page

_CHARTED_LABELS = 30
_SHOWN_CHARACTERS = 200


def corpus_page(corpus: Corpus, query: QueryDict, bulk_form: BulkForm) -> dict[str, Any]:
    form = RowFilterForm(query, corpus=corpus)
    labels, lengths, matching = form.summary.labels, form.summary.lengths, form.count()
    listed = form.rows().defer("text").annotate(opening=Left("text", _SHOWN_CHARACTERS + 1))
    return {
        "project": corpus.project,
        "corpus": corpus,
        "form": form,
        "size": form.summary.rows,
        "matching": matching,
        "page": row_page(listed if matching else listed.none(), query),
        "bulk_form": bulk_form,
        "labels": labels,
        "charted_labels": sorted(labels, key=lambda each: -each.rows)[:_CHARTED_LABELS],
        "lengths": lengths,
        "commonest_length": max((rows for _, _, rows in lengths), default=0),
        "imports": corpus.imports.filter(landed=True).select_related("author"),
        "exports": EXPORTS,
    }
