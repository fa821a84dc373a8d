"""Takes the rows from users' files, and keeps account of what was not a row."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from classifier.engine.examples import Example
from classifier.engine.text.positions import titled
from classifier.errors import InputError, Message, gettext_noop
from classifier.formats import Layout, Notice, ReadOptions, Record, Skipped, Source, read
from classifier.limits import Limits

_KEPT_REMARKS = 2_000
_KEPT_LAYOUTS = 10


@dataclass
class ReadLog:
    remarks: list[Message] = field(default_factory=list)  # the first few, each with its file and line
    skipped: int = 0
    layouts: list[Layout] = field(default_factory=list)  # how the first few files were read
    files: int = 0

    def records(self, sources: Iterable[Source], options: ReadOptions, limits: Limits) -> Iterator[Record]:
        for item in read(sources, options, limits):
            if isinstance(item, Record):
                # A line break, as Alt+Enter puts in a cell, cannot come back from a form unchanged.
                yield item if item.label.isprintable() else item._replace(label=" ".join(item.label.split()))
            elif isinstance(item, Skipped):
                self._skip(item.file, item.line, item.reason)
            elif isinstance(item, Layout):
                self.files += 1
                self.layouts = [*self.layouts, item][:_KEPT_LAYOUTS]
            elif isinstance(item, Notice):
                self._remark(
                    Message(gettext_noop("%(file)s: %(notice)s"), file=item.file, notice=item.message)
                )

    def labelled(self, sources: Iterable[Source], options: ReadOptions, limits: Limits) -> Iterator[Example]:
        labelled = unlabelled = 0
        for record in self.records(sources, options, limits):
            if record.label:
                labelled += 1
                yield record.label, titled(record.title, record.text)
            else:
                unlabelled += 1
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
        template = gettext_noop("%(file)s, line %(line)s, was skipped. %(reason)s")
        if not line:
            template = gettext_noop("%(file)s was skipped. %(reason)s")
        self._remark(Message(template, file=file, line=line, reason=reason))

    def _remark(self, message: Message) -> None:
        if len(self.remarks) < _KEPT_REMARKS:
            self.remarks.append(message)
