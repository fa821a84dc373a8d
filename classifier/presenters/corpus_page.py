"""A corpus's page: its charts, and one page of the rows that match the filter."""

import re
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet, Value
from django.db.models.functions import Greatest, Lower, StrIndex, Substr
from django.http import QueryDict
from django.utils.text import Truncator

from classifier.formats.registry import EXPORTS
from classifier.forms.corpora.corpora import BulkForm, RowFilterForm
from classifier.models import Corpus, Labelling, Row
from classifier.presenters.row_pages import RowPage, row_page
from classifier.services.corpora.row_counts import LabelCount, RowTotals

_CHARTED_LABELS = 30
_SHOWN_CHARACTERS, _BEFORE_MATCH = 200, 40


def corpus_page(corpus: Corpus, user: User, query: QueryDict, bulk_form: BulkForm) -> dict[str, Any]:
    form = RowFilterForm(query, corpus=corpus, user=user)
    balance = _label_set_balance if corpus.is_multi_label else _class_balance
    lengths = form.totals.lengths
    matching = form.count()
    page = _excerpts(form.rows() if matching else Row.objects.none(), form.cleaned_data.get("q", ""), query)
    return {
        "project": corpus.project,
        "corpus": corpus,
        "form": form,
        "size": form.totals.rows,
        "unlabelled": form.totals.matching(label=""),
        "has_labelling": Labelling.objects.filter(corpus=corpus).exists(),
        "has_books": corpus.imports.filter(is_committed=True, options__plain="chapters").exists(),
        "matching": matching,
        "page": page,
        "bulk_form": bulk_form,
        "label_names": form.totals.names,
        **balance(form.totals),
        "lengths": lengths,
        "commonest_length": max((band.rows for band in lengths), default=0),
        "imports": corpus.imports.filter(is_committed=True).select_related("author"),
        "exports": EXPORTS,
    }


def _class_balance(totals: RowTotals) -> dict[str, Any]:
    labels = sorted(totals.labels, key=lambda count: -count.rows)
    return {
        "can_train": len(totals.names) > 1,
        "labels": labels,
        "charted_labels": labels[:_CHARTED_LABELS],
        "largest_label": labels[0].rows if labels else 0,
    }


def _label_set_balance(totals: RowTotals) -> dict[str, Any]:
    by_name = {count.label: count for count in totals.labels}
    not_labelled = by_name.pop("", LabelCount("", 0, 0, 0))
    labels = sorted(by_name.values(), key=lambda count: -count.rows)
    return {
        "can_train": bool(labels),
        "labels": labels,
        "none_of_these": totals.none_of_these,
        "not_labelled": not_labelled,
        "largest_label": max(count.rows for count in (*labels, totals.none_of_these, not_labelled)),
    }


def _excerpts(rows: QuerySet[Row], sought: str, query: QueryDict) -> RowPage:
    """Return a page of rows. Each has `around_match`: an excerpt, split around what is sought."""
    start = Greatest(StrIndex(Lower("text"), Lower(Value(sought))) - _BEFORE_MATCH, 1) if sought else Value(1)
    shortened = rows.defer("text").annotate(start=start, excerpt=Substr("text", start, _SHOWN_CHARACTERS + 1))
    page = row_page(shortened.prefetch_related("label__parts"), query)
    for row in page.rows:
        excerpt = Truncator(row.excerpt).chars(_SHOWN_CHARACTERS)
        if row.start > 1:
            excerpt = f"…{excerpt}"
        row.around_match = (
            re.split(f"(?i)({re.escape(sought)})", excerpt, maxsplit=1) if sought else [excerpt]
        )
    return page
