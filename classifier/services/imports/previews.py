"""Reads files as an import would, and says what it found. No row is stored."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.conf import settings

from classifier.common.errors import InputError
from classifier.common.messages import CorpusMessage, Message, RowMessage
from classifier.engine.examples import Example, require_class_limit
from classifier.formats import ReadOptions, Record, Source
from classifier.formats.books import CHAPTER_COLUMN
from classifier.models import Corpus, Split
from classifier.models.labels import LABEL_LENGTH
from classifier.services.corpora import corpora, labels
from classifier.services.db.snapshots import Snapshot, snapshot
from classifier.services.imports.duplicates import Duplicates, find_duplicates
from classifier.services.imports.reading import ReadLog

_SHOWN_ROWS, _SHOWN_CHAPTERS = 20, 5_000
_SHOWN_FOR_EACH_LABEL = 2
_SHOWN_CHARACTERS = 200


class Scan:
    """Reads the files once, and keeps what a preview shows."""

    def __init__(self, sources: Sequence[Source], options: ReadOptions) -> None:
        self._sources, self._options = sources, options
        self.log = ReadLog()
        self.labels: Counter[str] = Counter()
        self.sample: list[Record] = []
        self.chapters: list[dict[str, Any]] = []  # of books

    def compare_with(self, corpus: Corpus | None, on_row: Callable[[], None]) -> Duplicates:
        """Find the duplicates. A model's label counts as none, so that it never displaces a person's."""
        renamed = labels.former_names(corpus) if corpus else {}
        with snapshot() as moment:
            existing = _existing_rows(moment, corpus) if corpus else ()
            duplicates = find_duplicates(existing, self._examples(renamed, on_row))
        for old in sorted(renamed.keys() & self.labels.keys()):
            self.log.remarks.insert(0, Message(CorpusMessage.FORMER_NAME, old=old, new=renamed[old]))
        return duplicates

    def _examples(self, renamed: Mapping[str, str], on_row: Callable[[], None]) -> Iterator[Example]:
        for record in self.log.records(self._sources, self._options, settings.LIMITS):
            self.labels[record.label] += 1
            seen = self.labels[record.label]
            if seen == 1:
                _check_label(record, self.labels)
            # The first rows are shown, and a few of each label that turns up later.
            is_early = len(self.sample) < _SHOWN_ROWS // 2
            if is_early or (seen <= _SHOWN_FOR_EACH_LABEL and len(self.sample) < _SHOWN_ROWS):
                self.sample.append(record)
            if self._options.plain == "chapters" and len(self.chapters) < _SHOWN_CHAPTERS:
                self._note_chapter(record)
            on_row()
            yield renamed.get(record.label, record.label) if record.model is None else "", record.text

    def _note_chapter(self, record: Record) -> None:
        number = record.columns.get(CHAPTER_COLUMN, "")
        if number.isdecimal():
            self.chapters.append(
                {"work": record.source, "heading": record.title, "line": record.line, "number": int(number)}
            )


def _existing_rows(moment: Snapshot, corpus: Corpus) -> Iterator[tuple[int, str, str]]:
    for row_id, label, split, text in corpora.stream(
        moment, corpus, corpus.rows, "id", "label", "split", "text"
    ):
        yield row_id, "" if split == Split.MODEL else label, text


def _check_label(record: Record, seen: Counter[str]) -> None:
    require_class_limit(len(seen.keys() - {""}), settings.LIMITS.classes)
    if len(record.label) > LABEL_LENGTH:
        raise InputError(RowMessage.LABEL_TOO_LONG, file=record.file, line=record.line, limit=LABEL_LENGTH)


def preview(
    sources: Sequence[Source], options: ReadOptions, corpus: Corpus | None, on_row: Callable[[], None]
) -> dict[str, Any]:
    """Return the preview page's JSON. It names any error in reading, since the user may correct it there."""
    scan = Scan(sources, options)
    try:
        duplicates = scan.compare_with(corpus, on_row)
        found: dict[str, Any] = {
            "duplicates": int(duplicates.duplicate.sum()),
            "conflicts": int(duplicates.conflict.sum()),
        }
        found |= duplicates.to_json()
    except InputError as error:
        found = {"error": error.message.to_json()}
    return {
        **found,
        "revision": corpus.revision if corpus else 0,
        "rows": scan.labels.total(),
        "labels": sorted(scan.labels.items()),
        "sample": [_shortened(record) for record in scan.sample],
        "layouts": [asdict(layout) for layout in scan.log.layouts],
        "chapters": scan.chapters,
        "files": scan.log.files,
        "kept_columns": list(scan.log.kept_columns),
        "model_labelled": scan.log.model_labelled,
        "picked": scan.log.picked,
        "skipped": scan.log.skipped,
        "remarks": [remark.to_json() for remark in scan.log.remarks],
    }


def _shortened(record: Record) -> dict[str, Any]:
    return {
        name: value[:_SHOWN_CHARACTERS] if isinstance(value, str) else value
        for name, value in record._asdict().items()
        if name != "columns"
    }
