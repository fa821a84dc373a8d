"""Named values on one axis, a row each, with their intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from classifier.presenters.charts.axes import Axis
from classifier.presenters.charts.canvas import WIDTH, ChartLink, add, fitted, linked, width_of, write

_TOP = 20
_ROW_HEIGHT = 22
_MAX_LABEL_WIDTH = 124


@dataclass(frozen=True)
class Dot:
    label: str
    value: float
    interval: tuple[float, float] | None  # A dot with none is hollow.
    figure: str  # in the column on the right
    link: ChartLink | None = None


@dataclass(frozen=True)
class Dots:
    x: Axis
    dots: Sequence[Dot]
    label_title: str
    figure_title: str
    width = WIDTH

    def draw(self, svg: Element, name: str) -> float:
        """Draw the plot, and return its height."""
        labels = [self.label_title, *(dot.label for dot in self.dots)]
        figures = [self.figure_title, *(dot.figure for dot in self.dots)]
        room = min(max(map(width_of, labels)), _MAX_LABEL_WIDTH)
        left = room + 14
        right = WIDTH - max(map(width_of, figures)) - 14
        bottom = _TOP + _ROW_HEIGHT * len(self.dots)
        write(svg, self.label_title, room + 4, 9, "end", "faint")
        write(svg, self.figure_title, WIDTH - 2, 9, "end", "faint")
        self._draw_axis(svg, left, right, bottom)
        for place, dot in enumerate(self.dots):
            y = _TOP + _ROW_HEIGHT * (place + 0.5)
            row = add(linked(svg, dot.link), "g")
            add(row, "title", dot.label)
            write(row, fitted(dot.label, room), room + 4, y, "end")
            write(row, dot.figure, WIDTH - 2, y, "end", "faint")
            add(row, "line", x1=left, x2=right, y1=y, y2=y, stroke="rule", stroke_dasharray="1 3")
            x = self.x.place(dot.value, left, right)
            if dot.interval is None:
                add(row, "circle", cx=x, cy=y, r=3.5, fill="card", stroke="ink")
                continue
            low, high = (self.x.place(end, left, right) for end in dot.interval)
            # An interval that runs off the axis ends in an arrow.
            start = f"M{left + 4} {y - 3}l-4 3 4 3" if low < left - 0.5 else f"M{low:.1f} {y - 3}v6"
            end = f"M{right - 4} {y - 3}l4 3-4 3" if high > right + 0.5 else f"M{high:.1f} {y - 3}v6"
            add(row, "path", d=f"{start}M{max(low, left):.1f} {y}H{min(high, right):.1f}{end}", stroke="edge")
            add(row, "circle", cx=x, cy=y, r=3.5, fill="ink")
        return bottom + 42

    def _draw_axis(self, svg: Element, left: float, right: float, bottom: float) -> None:
        for x, text in self.x.across(left, right):
            add(svg, "line", x1=x, x2=x, y1=_TOP, y2=bottom, stroke="rule")
            write(svg, text, x, bottom + 12, "middle", "faint")
        add(svg, "line", x1=left, x2=right, y1=bottom, y2=bottom, stroke="edge")
        write(svg, self.x.title, (left + right) / 2, bottom + 31, "middle")
