"""Reads files as an import would, and says what it found. No row is stored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

import msgspec
from django.conf import settings

from classifier.common.errors import InputError
from classifier.common.surrogates import without_surrogates
from classifier.engine.examples import Example
from classifier.formats import ReadOptions, Record, SeveralLabelsError, Source
from classifier.formats.books import CHAPTER_COLUMN
from classifier.formats.tables.cells import NESTED
from classifier.models import Corpus, Import, Split
from classifier.services.corpora import corpora
from classifier.services.db.snapshots import Snapshot, snapshot
from classifier.services.imports import corpus_kinds
from classifier.services.imports.duplicates import Duplicates, find_duplicates
from classifier.services.imports.label_counts import LabelCounts, LabelSetCounts, SingleLabelCounts
from classifier.services.imports.reading import ReadLog
from classifier.services.imports.same_works import IncomingBooks, SameWorks, incoming_books

_SHOWN_ROWS, _SHOWN_CHAPTERS = 20, 5_000
_SHOWN_FOR_EACH_LABEL = 2
_SHOWN_CHARACTERS = 200


class Scan:
    """Reads the files once, and keeps what a preview shows."""

    def __init__(self, sources: Sequence[Source], options: ReadOptions) -> None:
        self._sources, self._options = sources, options
        self.log = ReadLog()
        self.counts: LabelCounts = SingleLabelCounts(None)
        self.sample: list[Record] = []
        self.chapters: list[dict[str, Any]] = []  # of books
        self.books = incoming_books(sources, options)

    def compare_with(self, corpus: Corpus | None, on_row: Callable[[], None]) -> Duplicates:
        """Find the duplicates. A model's label counts as none, so that it never displaces a person's.

        A book that has the name of one of the project's works is imported whole, so it has no duplicates.
        """
        apart = SameWorks(corpus.project, corpus, self.books).names if corpus else set()
        if self._options.multi_label:
            self.counts = LabelSetCounts(corpus)
        else:
            self.counts = SingleLabelCounts(corpus)
            self.log.classes = corpus_kinds.classes_of(corpus)
        with snapshot() as moment:
            existing = self._existing_rows(moment, corpus, apart) if corpus else ()
            duplicates = find_duplicates(existing, self._examples(apart, on_row))
        self.log.remarks[:0] = self.counts.former_name_notices()
        return duplicates

    def _existing_rows(
        self, moment: Snapshot, corpus: Corpus, apart: set[str]
    ) -> Iterator[tuple[int, str, str]]:
        rows = corpus.rows.exclude(source__in=apart)
        found = corpora.stream(moment, corpus, rows, "id", self.counts.field, "split", "text")
        for row_id, stored, split, text in found:
            yield row_id, "" if split == Split.MODEL else self.counts.stored_key(stored), text

    def _examples(self, apart: set[str], on_row: Callable[[], None]) -> Iterator[Example]:
        for number, record in enumerate(self.log.records(self._sources, self._options, settings.LIMITS)):
            seen = self.counts.add(record)
            # The first rows are shown, and a few of each label that turns up later.
            is_early = len(self.sample) < _SHOWN_ROWS // 2
            if is_early or (seen <= _SHOWN_FOR_EACH_LABEL and len(self.sample) < _SHOWN_ROWS):
                self.sample.append(record)
            if self._options.plain == "chapters" and len(self.chapters) < _SHOWN_CHAPTERS:
                self._note_chapter(record)
            on_row()
            label = self.counts.key(record) if record.model is None else ""
            if record.source in apart:  # A prefix of its own keeps the text from equalling any other.
                yield label, f"{number}\0{record.text}"
            else:
                yield label, record.text

    def _note_chapter(self, record: Record) -> None:
        number = record.columns.get(CHAPTER_COLUMN, "")
        if number.isdecimal():
            self.chapters.append(
                {"work": record.source, "heading": record.title, "line": record.line, "number": int(number)}
            )


def preview(
    sources: Sequence[Source], options: ReadOptions, corpus: Corpus | None, on_row: Callable[[], None]
) -> dict[str, Any]:
    """Return the preview page's JSON. It names any error in reading, since the user may correct it there."""
    scan = Scan(sources, options)
    try:
        corpus_kinds.require_same_kind(corpus, options)
        duplicates = scan.compare_with(corpus, on_row)
        found: dict[str, Any] = {
            "duplicates": int(duplicates.duplicate.sum()),
            "conflicts": int(duplicates.conflict.sum()),
        }
        found |= duplicates.to_json()
    except SeveralLabelsError as error:
        found = {"error": error.message.to_json(), "question": {"examples": _shown_examples(error)}}
    except InputError as error:
        found = {"error": error.message.to_json()}
    return {
        **found,
        "revision": corpus.revision if corpus else 0,
        **scan.counts.to_json(),
        "sample": [_shortened(record) for record in scan.sample],
        "layouts": [asdict(layout) for layout in scan.log.layouts],
        "chapters": scan.chapters,
        "books": msgspec.to_builtins(scan.books),
        "files": scan.log.files,
        "kept_columns": list(scan.log.kept_columns),
        "model_labelled": scan.log.model_labelled,
        "picked": scan.log.picked,
        "skipped": scan.log.skipped,
        "remarks": [remark.to_json() for remark in scan.log.remarks],
    }


def _shown_examples(error: SeveralLabelsError) -> list[dict[str, Any]]:
    def shown(cell: str) -> str:
        return without_surrogates(cell[:_SHOWN_CHARACTERS].removeprefix(NESTED))

    return [
        {"text": shown(example.text), "labels": list(map(shown, example.labels[:_SHOWN_ROWS]))}
        for example in error.examples
    ]


def same_works_of(import_: Import) -> SameWorks:
    """Return the project's works that have the names of the books in an import's preview."""
    books = msgspec.convert((import_.preview or {}).get("books", {}), IncomingBooks)
    return SameWorks(import_.project, import_.corpus, books)


def _shortened(record: Record) -> dict[str, Any]:
    return {
        name: value[:_SHOWN_CHARACTERS] if isinstance(value, str) else value
        for name, value in record._asdict().items()
        if name != "columns"
    }
