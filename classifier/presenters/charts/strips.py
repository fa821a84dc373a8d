"""A dispersion plot: a strip for each work, with a stroke wherever something occurs in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from classifier.presenters.charts.axes import Axis
from classifier.presenters.charts.canvas import WIDE, add, fitted, width_of, write

_ROW_HEIGHT = 26
_GAP = 8
_MAX_LABEL_WIDTH = 124


@dataclass(frozen=True)
class Strips:
    x: Axis
    strips: Mapping[str, Sequence[float]]
    width: int = WIDE

    def draw(self, svg: Element, name: str) -> float:
        """Draw the plot, and return its height."""
        room = min(max(map(width_of, self.strips)), _MAX_LABEL_WIDTH)
        left, right = room + 12, self.width - 20
        top = 4
        for label, places in self.strips.items():
            write(svg, fitted(label, room), room + 4, top + _ROW_HEIGHT / 2, "end")
            add(svg, "rect", x=left, y=top, width=right - left, height=_ROW_HEIGHT, stroke="edge")
            strokes = "".join(
                f"M{self.x.place(place, left, right):.1f} {top}v{_ROW_HEIGHT}" for place in places
            )
            add(svg, "path", d=strokes or "M0 0", stroke="tone-1", stroke_width=0.7)
            top += _ROW_HEIGHT + _GAP
        for x, text in self.x.across(left, right):
            write(svg, text, x, top + 4, "middle", "faint")
        write(svg, self.x.title, (left + right) / 2, top + 23, "middle")
        return top + 34
