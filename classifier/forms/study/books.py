from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import Message, StudyMessage
from classifier.engine.study.document_counts import TableDocument
from classifier.engine.study.group_by import GroupBy
from classifier.formats import ReadOptions, Source
from classifier.formats.book_files import Book, are_tables, read_books
from classifier.forms.fields import (
    AddHeadingsField,
    DropHeadingsField,
    EncodingField,
    FilesField,
    MarkBadBytesField,
    upload_source,
)
from classifier.forms.study.group_by import GroupByForm
from classifier.workflows.studying.books import with_distinct_works
from classifier.workflows.studying.tables import TableFiles

_BOOKS = 3  # An upload may be this many times as long as one text.
Text = TypeVar("Text", Book, TableDocument)


class BookForm(GroupByForm):
    """Books, or else tables of documents, which can be grouped."""

    uploads = FilesField(label=_("Books (txt, Markdown, docx, EPUB), or a table of documents"))
    encoding = EncodingField()
    mark_bad_bytes = MarkBadBytesField()
    drop_headings = DropHeadingsField()
    add_headings = AddHeadingsField()
    text_column = forms.CharField(label=_("Text column"), required=False, max_length=200)
    chapter = forms.IntegerField(required=False, min_value=0)  # a chapter or a document to open

    @cached_property
    def _sources(self) -> list[Source]:
        return [upload_source(upload) for upload in self.cleaned_data["uploads"]]

    def _options(self) -> ReadOptions:
        names = "encoding", "mark_bad_bytes", "add_headings", "drop_headings"
        return ReadOptions(**{name: self.cleaned_data[name] for name in names})

    def table_fields(self) -> list[forms.BoundField]:
        """Return the settings for a table. They stand with the result, outside the form's own element."""
        names = [*GroupByForm.base_fields, "text_column"]
        for name in names:
            self.fields[name].widget.attrs["form"] = "book"
        return [self[name] for name in names]

    def has_tables(self, limits: Limits) -> bool:
        return are_tables(self._sources, self._options(), limits)

    def books(self, limits: Limits) -> list[Book]:
        self.notices: list[Message] = []
        books = read_books(self._sources, self._options(), limits, self.notices.append)
        return _within_limit(with_distinct_works(books))

    def documents(self, limits: Limits) -> list[TableDocument]:
        """Return the tables' documents, and offer their columns to group by."""
        options = replace(self._options(), text_column=self.cleaned_data["text_column"] or None)
        tables = TableFiles(self._sources, options, limits)
        self.columns = tables.columns
        self.notices = tables.notices
        documents = _within_limit(tables.documents(GroupBy()))
        self.offer_columns({name: name for name in tables.columns}, ungrouped="–")
        return documents


def _within_limit(texts: Iterable[Text]) -> list[Text]:
    limit = _BOOKS * settings.LIMITS.text_characters
    held = []
    characters = 0
    for text in texts:
        held.append(text)
        characters += len(text.text)
        if characters > limit:
            raise InputError(StudyMessage.TOO_LONG_FOR_PAGE, limit=f"{limit:,}")
    return held
