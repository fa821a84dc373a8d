"""Takes the rows from users' files, and keeps account of what was not a row."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from classifier.engine.examples import Example
from classifier.engine.text.positions import titled
from classifier.errors import InputError, Message, gettext_noop
from classifier.formats import Layout, Notice, ReadOptions, Record, Skipped, Source, read
from classifier.formats.problems import ABOUT_FILE, FILE_SKIPPED
from classifier.limits import Limits

_KEPT_REMARKS, _LATE_NOTICES = 2_000, 50
_KEPT_LAYOUTS = 10


@dataclass
class ReadLog:
    remarks: list[Message] = field(default_factory=list)  # the first few, each with its file and line
    skipped: int = 0
    layouts: list[Layout] = field(default_factory=list)  # how the first few files were read
    files: int = 0
    kept_columns: dict[str, None] = field(default_factory=dict)  # in the files' order

    def records(self, sources: Iterable[Source], options: ReadOptions, limits: Limits) -> Iterator[Record]:
        is_empty = True
        for item in read(sources, options, limits):
            if isinstance(item, Record):
                is_empty = False
                # A line break, as Alt+Enter puts in a cell, cannot come back from a form unchanged.
                yield item if item.label.isprintable() else item._replace(label=" ".join(item.label.split()))
            elif isinstance(item, Skipped):
                self._skip(item.file, item.line, item.reason)
            elif isinstance(item, Layout):
                self.files += 1
                self.kept_columns |= dict.fromkeys(item.kept_columns)
                self.layouts = [*self.layouts, item][:_KEPT_LAYOUTS]
            elif isinstance(item, Notice):
                self._remark(Message(ABOUT_FILE, file=item.file, notice=item.message))
        if is_empty and self.remarks:
            raise InputError(gettext_noop("No row could be read. %(remark)s"), remark=self.remarks[-1])
        if is_empty:
            raise InputError(gettext_noop("The files hold no rows to import."))

    def labelled(
        self, sources: Iterable[Source], options: ReadOptions, limits: Limits, *, and_unlabelled: bool = False
    ) -> Iterator[Example]:
        labelled = unlabelled = 0
        for record in self.records(sources, options, limits):
            if record.label:
                labelled += 1
                yield record.label, titled(record.title, record.text)
            else:
                unlabelled += 1
                if and_unlabelled:
                    yield "", titled(record.title, record.text)
                else:
                    self._skip(record.file, record.line, Message(gettext_noop("The row has no label.")))
        if unlabelled and not labelled:
            raise InputError(
                gettext_noop(
                    "No row has a label. Put a label, a tab and the text on each line, "
                    "or give one file of lines for each class."
                )
            )

    def _skip(self, file: str, line: int, reason: Message) -> None:
        self.skipped += 1
        template = gettext_noop("%(file)s, line %(line)s, was skipped. %(reason)s") if line else FILE_SKIPPED
        self._remark(Message(template, file=file, line=line, reason=reason))

    def _remark(self, message: Message) -> None:
        # Skipped rows must not crowd out the notices that come at the end.
        if len(self.remarks) < _KEPT_REMARKS + _LATE_NOTICES * (message.template == ABOUT_FILE):
            self.remarks.append(message)
