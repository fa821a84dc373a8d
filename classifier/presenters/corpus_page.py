"""A corpus's page: its charts, and one page of the rows that match the filter."""

import re
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Value
from django.db.models.functions import Greatest, Lower, StrIndex, Substr
from django.http import QueryDict
from django.utils.text import Truncator

from classifier.formats.registry import EXPORTS
from classifier.forms.corpora.corpora import BulkForm, RowFilterForm
from classifier.models import Corpus, Labelling
from classifier.presenters.row_pages import row_page

_CHARTED_LABELS = 30
_SHOWN_CHARACTERS, _BEFORE_MATCH = 200, 40


def corpus_page(corpus: Corpus, user: User, query: QueryDict, bulk_form: BulkForm) -> dict[str, Any]:
    form = RowFilterForm(query, corpus=corpus, user=user)
    labels, lengths, matching = form.summary.labels, form.summary.lengths, form.count()
    sought = form.cleaned_data.get("q", "")
    start = Greatest(StrIndex(Lower("text"), Lower(Value(sought))) - _BEFORE_MATCH, 1) if sought else Value(1)
    listed = (
        form.rows().defer("text").annotate(start=start, excerpt=Substr("text", start, _SHOWN_CHARACTERS + 1))
    )
    page = row_page(listed if matching else listed.none(), query)
    for row in page.rows:
        excerpt = "…" * (row.start > 1) + Truncator(row.excerpt).chars(_SHOWN_CHARACTERS)
        row.around_match = (
            re.split(f"(?i)({re.escape(sought)})", excerpt, maxsplit=1) if sought else [excerpt]
        )
    return {
        "project": corpus.project,
        "corpus": corpus,
        "form": form,
        "size": form.summary.rows,
        "unlabelled": form.summary.matching(label=""),
        "has_labelling": Labelling.objects.filter(corpus=corpus).exists(),
        "has_books": corpus.imports.filter(is_committed=True, options__plain="chapters").exists(),
        "can_train": len(form.summary.names) > 1,
        "matching": matching,
        "page": page,
        "bulk_form": bulk_form,
        "labels": labels,
        "charted_labels": sorted(labels, key=lambda each: -each.rows)[:_CHARTED_LABELS],
        "lengths": lengths,
        "commonest_length": max((rows for _, _, rows in lengths), default=0),
        "imports": corpus.imports.filter(is_committed=True).select_related("author"),
        "exports": EXPORTS,
    }
