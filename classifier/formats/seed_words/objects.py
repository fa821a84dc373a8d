"""Seed words in JSON: {"label": ["word"]}, or rows that are objects or lists."""

from collections.abc import Iterable, Iterator
from typing import Any

from classifier.common.errors import InputError
from classifier.common.messages import SeedWordMessage
from classifier.formats.seed_words.lines import QUOTED_LENGTH, SeedWord, tidy, without_label, words_of
from classifier.formats.seed_words.tables import header_of
from classifier.formats.tables.cells import cell_text


def seed_words_in_json(values: Iterable[tuple[int, Any]]) -> Iterator[SeedWord]:
    """Yield the seed words in JSON values, each of which comes with its line."""
    for line, value in values:
        for label, words in _labels_with_words(value):
            name = tidy(cell_text(label))
            if not name or isinstance(label, list | dict):
                raise without_label(line, cell_text(value))
            for item in words if isinstance(words, list) else [words]:
                if isinstance(item, list | dict):
                    raise InputError(SeedWordMessage.NOT_WORDS, label=name[:QUOTED_LENGTH])
                yield from ((name, word) for word in words_of(cell_text(item)))


def _labels_with_words(value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, list) and len(value) > 1:
        label, *rest = value
        return [(label, words) for words in rest]
    if not isinstance(value, dict):
        raise InputError(SeedWordMessage.NO_LABELS)
    header = header_of(list(value))
    if not header:
        return list(value.items())
    fields = list(value.values())
    label = fields[header.label_column]
    unread = {header.label_column, *header.other_columns}
    words = [field for column, field in enumerate(fields) if column not in unread]
    if isinstance(label, list) and isinstance(words[0], list) and len(label) == len(words[0]):
        return list(zip(label, words[0], strict=True))  # {"label": [...], "word": [...]}
    return [(label, field) for field in words]
