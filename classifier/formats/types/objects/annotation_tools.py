"""Where labelling tools put a row's labels: Label Studio, spaCy, Prodigy and doccano."""

from collections.abc import Iterator
from typing import Any

_KEYS = {"annotations", "completions", "cats", "accept"}


def is_task(item: dict[str, Any]) -> bool:
    """Label Studio's name for a row."""
    return isinstance(item.get("data"), dict) and isinstance(_annotations(item), list)


def with_label(item: dict[str, Any]) -> dict[str, Any]:
    """With the labels that the tool recorded as a list under "label". It is empty if nobody gave one."""
    if _KEYS.isdisjoint(item):
        return item
    if is_task(item):  # Its predictions are a model's, and so are not labels.
        given = [each for each in _objects(_annotations(item)) if not each.get("was_cancelled")]
        labels = [
            label for each in given for result in _objects(each.get("result")) for label in _chosen(result)
        ]
    elif item.get("label") not in (None, "", []) and not item.get("accept"):
        return item
    elif isinstance(cats := item.get("cats"), dict):
        labels = [label for label, value in cats.items() if _is_true(value)]
    elif isinstance(cats, list):
        labels = [each.get("label") for each in _objects(cats) if _is_true(each.get("value"))] or [
            each for each in cats if isinstance(each, str)
        ]
    elif isinstance(item.get("accept"), list):
        labels = item["accept"]
    else:  # An annotation with offsets marks a name, and not the whole text.
        whole = [each for each in _objects(_annotations(item)) if {"start", "start_offset"}.isdisjoint(each)]
        if not (labels := [each["label"] for each in whole if "label" in each]):
            return item
    return item | {"label": list({str(label): label for label in labels}.values())}


def _annotations(item: dict[str, Any]) -> Any:
    return item.get("annotations", item.get("completions"))


def _chosen(result: dict[str, Any]) -> Iterator[Any]:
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
    return [each for each in _list(value) if isinstance(each, dict)]
