"""Takes the rows from users' files, and keeps account of what was not a row."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

from classifier.common.errors import InputError
from classifier.common.label_sets import LabelSet, LabelSetExample
from classifier.common.limits import Limits
from classifier.common.messages import (
    CorpusMessage,
    FileMessage,
    Message,
    ReportMessage,
    RowMessage,
)
from classifier.engine.examples import Example
from classifier.engine.text.positions import titled
from classifier.formats import Layout, Notice, ReadOptions, Record, Skipped, Source, read
from classifier.formats.books import CHAPTER_COLUMN
from classifier.workflows.studying.books import unused_name

_KEPT_REMARKS, _LATE_NOTICES = 2_000, 50
_KEPT_LAYOUTS = 10
_NO_LABEL = Message(RowMessage.NO_LABEL)


def _with_distinct_works(items: Iterable[Any]) -> Iterator[Any]:
    """Yield the items, with a number added to the name of a book that an earlier file has taken."""
    taken: set[str] = set()
    names: dict[str, str] = {}  # in the file that is being read
    for item in items:
        if isinstance(item, Layout):
            names = {}
        if isinstance(item, Record) and CHAPTER_COLUMN in item.columns:
            if item.source not in names:
                names[item.source] = unused_name(item.source, taken)
                taken.add(names[item.source])
            yield item._replace(source=names[item.source])
        else:
            yield item


@dataclass
class ReadLog:
    remarks: list[Message] = field(default_factory=list)  # the first few, each with its file and line
    skipped: int = 0
    layouts: list[Layout] = field(default_factory=list)  # how the first few files were read
    files: int = 0
    kept_columns: dict[str, None] = field(default_factory=dict)  # in the files' order
    model_labelled: int = 0
    picked: int = 0  # of the rows that a person labelled
    unlabelled: int = 0  # rows that a test skipped for want of a label
    # The classes of the single-label corpus or model that the rows are for. None of them is taken for a list.
    classes: Collection[str] | None = None

    def records(self, sources: Iterable[Source], options: ReadOptions, limits: Limits) -> Iterator[Record]:
        is_empty = True
        items = read(sources, options, limits, classes=self.classes)
        for item in _with_distinct_works(items) if options.plain == "chapters" else items:
            if isinstance(item, Record):
                is_empty = False
                if item.model is not None:
                    self.model_labelled += 1
                elif item.was_picked:
                    self.picked += 1
                # A line break, as Alt+Enter puts in a cell, cannot come back from a form unchanged.
                yield item if item.label.isprintable() else item._replace(label=" ".join(item.label.split()))
            elif isinstance(item, Skipped):
                self._skip(item.file, item.line, item.reason)
            elif isinstance(item, Layout):
                self.files += 1
                self.kept_columns |= dict.fromkeys(item.kept_columns)
                self.layouts = [*self.layouts, item][:_KEPT_LAYOUTS]
            elif isinstance(item, Notice):
                self._remark(Message(FileMessage.ABOUT_FILE, file=item.file, notice=item.message))
        if is_empty and self.remarks:
            raise InputError(CorpusMessage.NO_ROW_READ, remark=self.remarks[-1])
        if is_empty:
            raise InputError(CorpusMessage.NO_ROWS)

    def training_examples(
        self,
        sources: Iterable[Source],
        options: ReadOptions,
        limits: Limits,
        *,
        and_unlabelled: bool = False,
        needs_labels: bool = True,
        picked: set[str] | None = None,
    ) -> Iterator[Example]:
        """Yield the rows to learn from, among which model-labelled rows count as unlabelled.

        Each picked example's text is added to `picked` before the example is yielded.
        """
        has_labels = False
        for record in self.records(sources, options, limits):
            text = titled(record.title, record.text)
            if record.label and record.model is None:
                has_labels = True
                if record.was_picked and picked is not None:
                    picked.add(text)
                yield record.label, text
            elif and_unlabelled:
                yield "", text
            elif not record.label:
                self._skip(record.file, record.line, _NO_LABEL)
        if needs_labels and not has_labels:
            self._refuse_unlabelled()

    def training_label_sets(
        self,
        sources: Iterable[Source],
        options: ReadOptions,
        limits: Limits,
        *,
        needs_labels: bool = True,
        picked: set[str] | None = None,
    ) -> Iterator[LabelSetExample]:
        """Yield every row with its label set, which is None if no person has labelled the row."""
        has_labels = False
        for record in self.records(sources, replace(options, multi_label=True), limits):
            text = titled(record.title, record.text)
            labels = record.labels if record.model is None else None
            has_labels = has_labels or bool(labels)
            if labels is not None and record.was_picked and picked is not None:
                picked.add(text)
            yield labels, text
        if needs_labels and not has_labels:
            self._refuse_unlabelled()

    def _refuse_unlabelled(self) -> NoReturn:
        if self.model_labelled:
            raise InputError(CorpusMessage.ONLY_MODEL_LABELS, count=f"{self.model_labelled:,}")
        raise InputError(CorpusMessage.NO_LABELS)

    def test_examples(
        self, sources: Iterable[Source], options: ReadOptions, limits: Limits
    ) -> Iterator[Example]:
        for record in self._test_records(sources, options, limits):
            yield record.label, titled(record.title, record.text)

    def test_label_sets(
        self, sources: Iterable[Source], options: ReadOptions, limits: Limits
    ) -> Iterator[tuple[LabelSet, str]]:
        for record in self._test_records(sources, replace(options, multi_label=True), limits):
            yield record.labels or (), titled(record.title, record.text)

    def _test_records(
        self, sources: Iterable[Source], options: ReadOptions, limits: Limits
    ) -> Iterator[Record]:
        """Yield the rows that can measure a model: those that are neither model-labelled nor picked."""
        has_examples = False
        for record in self.records(sources, options, limits):
            if not record.is_labelled:
                self.unlabelled += 1
                self._skip(record.file, record.line, _NO_LABEL)
            elif record.model is None and not record.was_picked:
                has_examples = True
                yield record
        if not has_examples and (self.model_labelled or self.picked):
            raise InputError(
                ReportMessage.NO_FAIR_ROWS,
                model_labelled=f"{self.model_labelled:,}",
                picked=f"{self.picked:,}",
            )
        if not has_examples:
            raise InputError(CorpusMessage.NO_LABELS)

    def _skip(self, file: str, line: int, reason: Message) -> None:
        self.skipped += 1
        template = FileMessage.LINE_SKIPPED if line else FileMessage.SKIPPED
        self._remark(Message(template, file=file, line=line, reason=reason))

    def _remark(self, message: Message) -> None:
        # Skipped rows must not crowd out the notices that come at the end.
        is_notice = message.template == FileMessage.ABOUT_FILE
        room = _KEPT_REMARKS + _LATE_NOTICES if is_notice else _KEPT_REMARKS
        if len(self.remarks) < room:
            self.remarks.append(message)
