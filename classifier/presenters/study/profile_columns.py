"""The columns that every table of a profile has: sizes, shares and the degree."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from django.utils.translation import gettext as _

from classifier.engine.study.document_counts import DocumentProfile
from classifier.engine.study.estimates import Estimates
from classifier.presenters.charts.axes import Axis
from classifier.presenters.study.exhibit import Column

_CHARTED_CLASSES = 4


def in_percent(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 2)


def in_points(degree: float) -> str:
    return f"{100 * degree:.0f}"


def degree_axis() -> Axis:
    return Axis(_("Degree of 文言"), {step / 5: in_points(step / 5) for step in range(6)})


def degree_method() -> str:
    return _(
        "The degree of 文言 is the weight of 文言 in the mixture of 文言 and 白话 that makes the text's "
        "function words likeliest, from 0 to 100. It does not depend on the model."
    )


def charted_classes(labels: Sequence[str], parts: Sequence[Estimates]) -> list[str]:
    """Return the classes with the most characters, in the model's order."""
    if len(labels) == 2:  # One's share says it all.
        return [labels[0]]
    sizes = {label: sum(part.judged * part.shares.get(label, 0) for part in parts) for label in labels}
    largest = sorted(sizes, key=lambda label: -sizes[label])[:_CHARTED_CLASSES]
    return [label for label in labels if label in largest]


def column_names(rows: Iterable[Mapping[str, str]]) -> list[str]:
    return list(dict.fromkeys(name for cells in rows for name in cells))


class FigureColumns:
    """The headings of a profile's figures, and the cells that go under them."""

    def __init__(self, labels: Sequence[str], parts: Sequence[Estimates]) -> None:
        self._labels = labels
        self.charted = charted_classes(labels, parts)
        self.has_degree = any(part.degree is not None for part in parts)

    def headings(self, *, with_intervals: bool = True) -> Iterator[Column]:
        yield Column(_("Characters written"), ",")
        yield Column(_("Of those, judged"), ",", is_shown=False)
        for label in self._labels:
            yield Column(f"{label} (%)", ".1f", label in self.charted or len(self._labels) == 2)
            if with_intervals:
                shows_interval = self.charted == [label]
                yield Column(_("%(label)s, low") % {"label": label}, ".1f", shows_interval)
                yield Column(_("%(label)s, high") % {"label": label}, ".1f", shows_interval)
        if self.has_degree:
            yield Column(_("Degree of 文言"), ".0f")
            yield Column(_("Degree, low"), ".0f")
            yield Column(_("Degree, high"), ".0f")

    def cells(self, part: Estimates, *, has_intervals: bool = True) -> list[float | None]:
        intervals = part.intervals if has_intervals else {}
        figures: list[float | None] = []
        for label in self._labels:
            figures += [part.shares.get(label), *intervals.get(label, (None, None))]
        figures += self._degree(part, has_interval=has_intervals)
        return [part.characters, part.judged, *map(in_percent, figures)]

    def document_cells(self, document: DocumentProfile) -> list[float | None]:
        """Return the cells that go under the headings without intervals."""
        figures = [*map(document.shares.get, self._labels), *self._degree(document, has_interval=True)]
        return [document.characters, document.judged, *map(in_percent, figures)]

    def _degree(self, part: Estimates | DocumentProfile, *, has_interval: bool) -> list[float | None]:
        if not self.has_degree:
            return []
        if has_interval and part.degree_interval:
            return [part.degree, *part.degree_interval]
        return [part.degree, None, None]
