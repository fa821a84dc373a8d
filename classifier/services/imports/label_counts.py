"""Counts the labels of the rows that a preview reads, and says which rows have the same ones."""

from abc import ABC, abstractmethod
from collections import Counter
from typing import Any

from django.conf import settings

from classifier.common.errors import InputError
from classifier.common.label_sets import LabelSet, label_set
from classifier.common.messages import CorpusMessage, Message, RowMessage
from classifier.engine.examples import require_class_limit
from classifier.formats import Record
from classifier.models import Corpus
from classifier.models.labels import LABEL_LENGTH
from classifier.services.corpora import labels


class LabelCounts(ABC):
    field: str  # under which `corpora.stream` gives the labels of the corpus's own rows

    def __init__(self, corpus: Corpus | None) -> None:
        self.rows = 0
        self.by_label: Counter[str] = Counter()  # Unlabelled rows are counted under "".
        self._renamed = labels.former_names(corpus) if corpus else {}

    @abstractmethod
    def add(self, record: Record) -> int:
        """Count the row, and return how many rows so far have had its rarest label."""

    @abstractmethod
    def key(self, record: Record) -> str:
        """Return a string that rows with the same labels share, which is "" for an unlabelled row."""

    @abstractmethod
    def stored_key(self, stored: Any) -> str:
        """Return that string for a row of the corpus."""

    def to_json(self) -> dict[str, Any]:
        return {"rows": self.rows, "is_multi_label": False, "labels": sorted(self.by_label.items())}

    def former_name_notices(self) -> list[Message]:
        used = sorted(self._renamed.keys() & self.by_label.keys())
        return [Message(CorpusMessage.FORMER_NAME, old=old, new=self._renamed[old]) for old in used]

    def _count(self, label: str, record: Record) -> int:
        self.by_label[label] = count = self.by_label[label] + 1
        if count == 1:
            require_class_limit(len(self.by_label.keys() - {""}), settings.LIMITS.classes)
            if len(label) > LABEL_LENGTH:
                raise InputError(
                    RowMessage.LABEL_TOO_LONG, file=record.file, line=record.line, limit=LABEL_LENGTH
                )
        return count


class SingleLabelCounts(LabelCounts):
    field = "label"

    def add(self, record: Record) -> int:
        self.rows += 1
        return self._count(record.label, record)

    def key(self, record: Record) -> str:
        return self._renamed.get(record.label, record.label)

    def stored_key(self, stored: str) -> str:
        return stored


class LabelSetCounts(LabelCounts):
    field = "labels"

    def __init__(self, corpus: Corpus | None) -> None:
        super().__init__(corpus)
        self._none_of_these = 0
        self._several = 0

    def add(self, record: Record) -> int:
        self.rows += 1
        if record.labels is None:
            return self._count("", record)
        if not record.labels:
            self._none_of_these += 1
            return self._none_of_these
        if len(record.labels) > 1:
            self._several += 1
        return min(self._count(label, record) for label in record.labels)

    def key(self, record: Record) -> str:
        if record.labels is None:
            return ""
        return self.stored_key(label_set(self._renamed.get(label, label) for label in record.labels))

    def stored_key(self, stored: LabelSet | None) -> str:
        return "" if stored is None else repr(stored)

    def to_json(self) -> dict[str, Any]:
        sets = {"is_multi_label": True, "none_of_these": self._none_of_these, "several": self._several}
        return super().to_json() | sets
