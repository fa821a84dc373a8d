"""Where labelling tools put a row's labels: Label Studio, spaCy, Prodigy and doccano."""

from collections.abc import Iterator
from typing import Any

_KEYS = {"annotations", "completions", "cats", "accept"}


def is_task(item: dict[str, Any]) -> bool:
    """Say whether the item is a task, which is Label Studio's name for a row."""
    return isinstance(item.get("data"), dict) and isinstance(_annotations(item), list)


def with_label(item: dict[str, Any]) -> dict[str, Any]:
    """Return the item with a tool's labels as a list under "label", or None there if nobody has seen it."""
    if _KEYS.isdisjoint(item):
        return item
    if is_task(item) and not _finished(item):
        return item | {"label": None}
    labels = _recorded_labels(item)
    if labels is None:
        return item
    distinct = {str(label): label for label in labels}  # A label may be a list, which no set can hold.
    return item | {"label": list(distinct.values())}


def _recorded_labels(item: dict[str, Any]) -> list[Any] | None:
    """Return the labels that a tool recorded, or None if the item's own "label" should stand."""
    if is_task(item):  # Its predictions are a model's, and so are not labels.
        results = [result for annotation in _finished(item) for result in _objects(annotation.get("result"))]
        return [label for result in results for label in _chosen(result)]
    if item.get("label") not in (None, "", []) and not item.get("accept"):
        return None
    categories = item.get("cats")
    if isinstance(categories, dict) and categories:
        return [label for label, value in categories.items() if _is_true(value)]
    if isinstance(categories, list):
        labels = [
            category.get("label") for category in _objects(categories) if _is_true(category.get("value"))
        ]
        return labels or [category for category in categories if isinstance(category, str)]
    if isinstance(item.get("accept"), list):
        return item["accept"]
    annotations = _objects(_annotations(item))
    # An annotation with offsets marks a name, and not the whole text.
    of_whole_text = [
        annotation for annotation in annotations if {"start", "start_offset"}.isdisjoint(annotation)
    ]
    return [annotation["label"] for annotation in of_whole_text if "label" in annotation] or None


def _finished(task: dict[str, Any]) -> list[dict[str, Any]]:
    return [annotation for annotation in _objects(_annotations(task)) if not annotation.get("was_cancelled")]


def _annotations(item: dict[str, Any]) -> Any:
    return item.get("annotations", item.get("completions"))


def _chosen(result: dict[str, Any]) -> Iterator[Any]:
    """Yield the labels that one of Label Studio's results gives to the whole text."""
    value = result.get("value")
    if isinstance(value, dict) and "start" not in value:
        yield from _list(value.get("choices"))
        yield from ("/".join(map(str, _list(path))) for path in _list(value.get("taxonomy")))
        if "rating" in value:
            yield value["rating"]


def _is_true(value: Any) -> bool:
    return isinstance(value, int | float) and value > 0.5


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in _list(value) if isinstance(item, dict)]
