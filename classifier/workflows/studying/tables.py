"""Turns table files into the documents that a profile reads."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from classifier.common.limits import Limits
from classifier.common.messages import FileMessage, Message, StudyMessage
from classifier.engine.study.document_counts import TableDocument
from classifier.engine.study.group_by import GroupBy
from classifier.formats import NO_COLUMN, Layout, Notice, ReadOptions, Record, Skipped, Source, read

# The reader keeps the name "label" for the label, and gives such a column its number too.
_RENAMED_LABEL = re.compile(r"(?i)(label) \(\d+\)")


@dataclass
class TableFiles:
    """Some tables. `columns` and `notices` are filled in as the documents are read."""

    sources: Iterable[Source]
    options: ReadOptions
    limits: Limits
    columns: dict[str, None] = field(default_factory=dict)  # their names, in order
    notices: list[Message] = field(default_factory=list)

    def documents(self, by: GroupBy) -> Iterator[TableDocument]:
        """Yield a document for each row, with every cell but its text. Its key is its place among them."""
        options = replace(self.options, label_from="none", label_column=NO_COLUMN)
        skipped = defaultdict[str, list[Skipped]](list)
        layout = Layout("", "")
        key = 0
        for event in read(self.sources, options, self.limits):
            if isinstance(event, Layout):
                layout = event
                self._add_layout(layout)
            elif isinstance(event, Notice):
                self.notices.append(event.message)
            elif isinstance(event, Skipped):
                skipped[event.file].append(event)
            else:
                if not key:
                    by.check(list(self.columns))
                yield TableDocument(event.text, event.title, _cells(event, layout), key)
                key += 1
        self.notices += map(_left_out, skipped.values())

    def _add_layout(self, layout: Layout) -> None:
        names = layout.title_column, layout.source_column, *map(_own_name, layout.kept_columns)
        self.columns |= dict.fromkeys(name for name in names if name)
        if layout.text_column and not self.options.text_column:
            self.notices.append(
                Message(StudyMessage.TEXT_COLUMN_READ, file=layout.file, column=layout.text_column)
            )


def _own_name(kept_name: str) -> str:
    renamed = _RENAMED_LABEL.fullmatch(kept_name)
    return renamed[1] if renamed else kept_name


def _cells(record: Record, layout: Layout) -> dict[str, str]:
    with_roles = (layout.title_column, record.title), (layout.source_column, record.source)
    cells = {name: cell for name, cell in with_roles if name and cell}
    return cells | {_own_name(name): cell for name, cell in record.columns.items()}


def _left_out(skipped: list[Skipped]) -> Message:
    first = skipped[0]
    if not first.line:
        return Message(FileMessage.SKIPPED, file=first.file, reason=first.reason)
    return Message(
        StudyMessage.ROWS_LEFT_OUT, file=first.file, count=len(skipped), line=first.line, reason=first.reason
    )
