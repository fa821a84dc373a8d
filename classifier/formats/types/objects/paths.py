"""A path of keys into a row. One that meets a list goes on into each item, as MNBVC's 段落.内容 does."""

from collections.abc import Iterator, Sequence
from typing import Any

from classifier.formats.tables.cells import text_of

Keys = tuple[str, ...]
Passages = Sequence[Sequence[int]]  # the start and the end of each, in order


def value_at(value: Any, keys: Keys) -> Any:
    """Return the value at a path, or None if it is missing. A path through lists gives one flat list."""
    for depth, key in enumerate(keys):
        if isinstance(value, list):
            return list(values_at(value, keys[depth:]))
        value = value.get(key) if isinstance(value, dict) else None
    return value


def values_at(value: Any, keys: Keys) -> Iterator[Any]:
    """Yield each value at a path, leaving out those that are missing."""
    if isinstance(value, list):
        for item in value:
            yield from values_at(item, keys)
    elif keys:
        if isinstance(value, dict):
            yield from values_at(value.get(keys[0]), keys[1:])
    elif value is not None:
        yield value


def without(value: Any, keys: Keys) -> Any:
    """Return a copy of the value that lacks the field at a path."""
    if isinstance(value, list):
        return [without(item, keys) for item in value]
    if not isinstance(value, dict) or keys[0] not in value:
        return value
    if len(keys) == 1:
        return {key: inner for key, inner in value.items() if key != keys[0]}
    return value | {keys[0]: without(value[keys[0]], keys[1:])}


def cut_paragraphs(value: Any, keys: Keys, passages: Passages) -> Any:
    """Return a copy of the value in which the text at a path is cut down to its passages.

    The passages count in the paragraphs as `text_of` joins them. A list's item with no text left is dropped.
    """
    start = 0
    first_passage = 0  # that does not end before the paragraph in hand

    def cut_text(paragraph: str) -> str:
        nonlocal start, first_passage
        while first_passage < len(passages) and passages[first_passage][1] <= start:
            first_passage += 1
        parts = []
        for place in range(first_passage, len(passages)):
            passage_start, passage_end = passages[place]
            if passage_start >= start + len(paragraph):
                break
            parts.append(paragraph[max(passage_start - start, 0) : passage_end - start])
        start += len(paragraph) + 1
        return "\n".join(parts)

    def cut(inner: Any, inner_keys: Keys) -> Any:
        if isinstance(inner, list):
            items = (cut(item, inner_keys) for item in inner)
            return [item for item in items if any(values_at(item, inner_keys))]
        if not inner_keys:
            return None if inner is None else cut_text(text_of(inner))
        key = inner_keys[0]
        if isinstance(inner, dict) and key in inner:
            return inner | {key: cut(inner[key], inner_keys[1:])}
        return inner

    return cut(value, keys)
