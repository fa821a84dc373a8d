"""Why a text gets no verdict at any threshold, in a few words and in a sentence."""

from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _


class Refusal(NamedTuple):
    name: Any
    sentence: Any


_REFUSALS = {
    "no_evidence": Refusal(
        _("no evidence"),
        _("There is no evidence: the model knows none of the words or characters in this text."),
    ),
    "scrambled": Refusal(
        _("unlike any class"),
        _(
            "This is unlike any class: its characters do not follow one another as they do in real text. "
            "It may be scrambled, or a list of names."
        ),
    ),
    "other_language": Refusal(
        _("not Chinese"),
        _("This is mainly in another language or script, and the model judges only Chinese."),
    ),
    "garbled": Refusal(
        _("garbled"),
        _(
            "This looks garbled, as text does when a file is opened in the wrong encoding. "
            "Open the original in another encoding, such as UTF-8 or GBK, and copy it again."
        ),
    ),
    "repetitive": Refusal(
        _("repetitive"),
        _("This mostly repeats the same characters. To judge the repeated part, paste it once."),
    ),
    "mixed": Refusal(_("mixed"), _("Its parts clearly belong to different classes.")),
}


def refusal(reason: str | None) -> Refusal | None:
    """Return the wording for a verdict's reason or the name of its Outcome, if that is a refusal."""
    return _REFUSALS.get((reason or "").lower())
