from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import Message, StudyMessage
from classifier.formats import ReadOptions
from classifier.formats.book_files import Book, read_books
from classifier.forms.fields import (
    AddHeadingsField,
    DropHeadingsField,
    EncodingField,
    FilesField,
    MarkBadBytesField,
    upload_source,
)
from classifier.workflows.studying.books import with_distinct_works

_BOOKS = 3  # An upload may be this many times as long as one text.


class BookForm(forms.Form):
    uploads = FilesField(label=_("A book, or a few: txt, Markdown, docx or EPUB"))
    encoding = EncodingField()
    mark_bad_bytes = MarkBadBytesField()
    drop_headings = DropHeadingsField()
    add_headings = AddHeadingsField()
    chapter = forms.IntegerField(required=False, min_value=0)  # one to open

    def books(self, limits: Limits) -> list[Book]:
        options = {
            name: self.cleaned_data[name]
            for name in ("encoding", "mark_bad_bytes", "add_headings", "drop_headings")
        }
        self.notices: list[Message] = []
        sources = map(upload_source, self.cleaned_data["uploads"])
        limit = _BOOKS * settings.LIMITS.text_characters
        books = []
        characters = 0
        for book in with_distinct_works(
            read_books(sources, ReadOptions(**options), limits, self.notices.append)
        ):
            books.append(book)
            characters += len(book.text)
            if characters > limit:
                raise InputError(StudyMessage.TOO_LONG_FOR_PAGE, limit=f"{limit:,}")
        return books
