"""A mixed text's shares and parts, arranged for the templates. They are the ones that made it mixed."""

import re
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from classifier.engine.scoring.mixing import SURE
from classifier.engine.scoring.model import Model
from classifier.engine.text.features import prepared
from classifier.engine.text.positions import TITLE_END
from classifier.presenters.tones import tone

_MOSTLY = 2 / 3
_MOST_SENTENCES_TO_COUNT = 9
# The engine cuts at a stop. For a reader, the marks that close a sentence belong to it.
_CLOSING_MARKS = re.compile(r"[。！？!?…”’」』）)】]*")
_ENDS_WITH_STOP = re.compile(r"[。｡！？!?.．]\W*$")


class _Part(NamedTuple):
    start: int
    end: int
    column: int  # −1 if it counts for no class
    is_sentence: bool


class ClassShare(NamedTuple):
    label: str
    tone: int
    share: float
    sentences: int | None  # None if some of its parts are not whole sentences


class PartRun(NamedTuple):
    """Neighbouring parts that count for the same class, or for none."""

    text: str
    label: str | None
    tone: int


class Mixture:
    sure = SURE

    def __init__(self, model: Model, text: str, shares: dict[str, float], *, shown_characters: int) -> None:
        parts = _parts(model, text)
        self.shares = []
        for column, label in enumerate(model.labels):
            if shares[label] > 0:
                are_sentences = [part.is_sentence for part in parts if part.column == column]
                sentences = len(are_sentences) if all(are_sentences) else None
                self.shares.append(ClassShare(label, tone(column), shares[label], sentences))
        self.shares.sort(key=attrgetter("share"), reverse=True)
        self.has_unsure_parts = any(part.column < 0 for part in parts)
        self.unshown_characters = max(len(text) - shown_characters, 0)

        shown = text[:shown_characters].replace(TITLE_END, "\n")
        self.runs = []
        for column, group in groupby(parts, attrgetter("column")):
            run = list(group)
            run_text = shown[run[0].start : run[-1].end]
            if run_text:
                self.runs.append(
                    PartRun(run_text, model.labels[column] if column >= 0 else None, tone(column))
                )

    @property
    def summary(self) -> str:
        """Return one plain sentence that says what the text is made of."""
        first, second, *others = self.shares
        names = {"first": first.label, "second": second.label, "count": second.sentences}
        if others:
            return _("This text mixes %(first)s, %(second)s and more.") % names
        if not _is_mostly(first, second):
            return _("This text is partly %(first)s and partly %(second)s.") % names
        if second.sentences == 1:
            return _("This text is mostly %(first)s, with one %(second)s sentence.") % names
        if second.sentences and second.sentences <= _MOST_SENTENCES_TO_COUNT:
            return _("This text is mostly %(first)s, with %(count)s %(second)s sentences.") % names
        return _("This text is mostly %(first)s, with some %(second)s.") % names


def _is_mostly(larger: ClassShare, smaller: ClassShare) -> bool:
    """Say whether the larger class has twice the characters of the other, or twice the sentences."""
    if larger.share >= _MOSTLY:
        return True
    return bool(larger.sentences and smaller.sentences and larger.sentences >= 2 * smaller.sentences)


def _parts(model: Model, text: str) -> list[_Part]:
    """Return the parts as the model judged them, with offsets that cover the whole text."""
    (batch,) = prepared([text], model.recipe.features)
    _sums, _known, judged = model.score_by_parts(batch)
    cuts = [0]
    for cut in batch.offsets(judged.parts.bounds[1:-1] + 1, 0).tolist():
        closing = _CLOSING_MARKS.match(text, cut)
        cuts.append(max(closing.end() if closing else cut, cuts[-1]))
    cuts.append(len(text))
    parts: list[_Part] = []
    for number in np.flatnonzero(judged.parts.characters).tolist():
        start = parts[-1].end if parts else 0  # A part with no Han characters joins the next.
        end = cuts[number + 1]
        is_complete = end == len(text) or bool(_ENDS_WITH_STOP.search(text, max(start, end - 10), end))
        is_sentence = is_complete and not judged.parts.is_window[number]
        parts.append(_Part(start, end, int(judged.classes[number]), is_sentence))
    return parts
