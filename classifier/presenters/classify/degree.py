"""The Classify page's panel on a text's degree of 文言."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from django.utils.translation import gettext as _

from classifier.engine.degree.scale import MIN_WORDS, Degree, junk_among
from classifier.presenters.charts.axes import number_axis
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.dots import Dot, Dots
from classifier.workflows.degree_scale import degree_file, degree_scale, has_degree


class WordCount(NamedTuple):
    word: str
    times: int


class Side(NamedTuple):
    """The text's function words that are commoner in one register, the most frequent first."""

    label: str
    tone: int
    words: list[WordCount]

    @property
    def total(self) -> int:
        return sum(word.times for word in self.words)


@dataclass(frozen=True)
class DegreePanel:
    degree: Degree | None  # None if the text is too short
    sides: list[Side]
    min_words = MIN_WORDS

    @property
    def words(self) -> int:
        return sum(side.total for side in self.sides)

    @property
    def points(self) -> list[int]:
        """Return the degree and the two ends of its interval, out of 100."""
        assert self.degree
        return [round(100 * share) for share in (self.degree.value, *self.degree.interval)]

    @property
    def is_pure_classical(self) -> bool:
        return self.degree is not None and self.points[0] == 100

    @property
    def chart(self) -> Chart:
        value, low, high = self.points
        dots = [Dot("▶ " + _("This text"), value, (low, high), str(value))]
        for title, degree in degree_file().works.items():
            points = round(100 * degree)
            dots.append(Dot(title, points, (points, points), str(points)))
        dots.sort(key=attrgetter("value"), reverse=True)
        plot = Dots(number_axis(_("Degree of 文言"), [0, 100]), dots, _("Work"), "")
        in_words = ", ".join(f"{dot.label} {dot.figure}" for dot in dots)
        return Chart("degree-scale", _("This text among well-known works"), in_words, plot)


def degree_panel(text: str, labels: Sequence[str]) -> DegreePanel | None:
    """Return the panel, or None if a degree makes no sense for this text or for a model with these labels."""
    if not has_degree(labels) or any(junk_among([text])):
        return None
    scale = degree_scale()
    (counts,) = scale.count([text])
    classical = Side("文言", tone=0, words=[])
    vernacular = Side("白话", tone=1, words=[])
    for column in (-counts).argsort(kind="stable"):
        if counts[column]:
            side = classical if scale.is_classical[column] else vernacular
            side.words.append(WordCount(scale.words[column], int(counts[column])))
    return DegreePanel(scale.measure(counts), [classical, vernacular])
