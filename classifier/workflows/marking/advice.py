"""A mark in words, as the pupil reads it on any page or in any file."""

from collections.abc import Callable, Iterable

from classifier.common.messages import gettext_noop
from classifier.engine.proofreading.marks import FlagKind
from classifier.workflows.marking.marked_compositions import Mark

Translate = Callable[[str], str]

KIND_NAMES: dict[FlagKind, str] = {
    "word": gettext_noop("白话 word"),
    "particle": gettext_noop("Misused particle"),
    "pattern": gettext_noop("白话 pattern"),
    "clause": gettext_noop("白话 clause"),
}


def kind_name(kind: FlagKind, is_modern_thing: bool, translate: Translate) -> str:
    return translate(gettext_noop("Modern thing") if is_modern_thing else KIND_NAMES[kind])


def listed(suggestions: Iterable[str], translate: Translate) -> str:
    return "、".join(suggestion or translate(gettext_noop("(delete it)")) for suggestion in suggestions)


def correction(mark: Mark, translate: Translate) -> str:
    """Return what to write instead: the teacher's choice, or else the proofreader's suggestions, if any."""
    suggestions = mark.flag.suggestions if mark.flag else []
    if not suggestions:
        return ""
    if suggestions == [""]:
        return translate(gettext_noop("Delete it."))
    is_chosen = mark.suggestion is not None
    sentence = gettext_noop("Write: %(words)s") if is_chosen else gettext_noop("Consider: %(words)s")
    return translate(sentence) % {"words": listed(suggestions, translate)}
