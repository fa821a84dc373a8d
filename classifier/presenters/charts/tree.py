"""A dendrogram, with a row for each leaf."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from classifier.presenters.charts.axes import Axis
from classifier.presenters.charts.canvas import WIDE, ChartLink, add, fitted, linked, width_of, write

_TOP = 44
_ROW_HEIGHT = 14
_MAX_LABEL_WIDTH = 200
_LEGEND_COLUMN_WIDTH = 180
_LEGEND_ROW_HEIGHT = 20


@dataclass(frozen=True)
class Leaf:
    label: str
    tone: int
    link: ChartLink | None = None


@dataclass(frozen=True)
class Tree:
    """`merges` are the rows of scipy's linkage, and `order` has the leaves from top to bottom."""

    x: Axis
    leaves: Sequence[Leaf]
    order: Sequence[int]
    merges: Sequence[Sequence[float]]
    legend: Mapping[str, int] = field(default_factory=dict)  # the tone of each group of leaves
    width: int = WIDE

    def draw(self, svg: Element, name: str) -> float:
        """Draw the plot, and return its height."""
        top = self._draw_legend(svg)
        return top + self._draw_tree(add(svg, "g", transform=f"translate(0 {top})"))

    def _draw_legend(self, svg: Element) -> int:
        """Draw the legend, which is on top because a tree is long, and return its height."""
        rows = 0
        for place, (label, tone) in enumerate(self.legend.items()):
            row, column = divmod(place, self.width // _LEGEND_COLUMN_WIDTH)
            x, y = 4 + column * _LEGEND_COLUMN_WIDTH, _LEGEND_ROW_HEIGHT * (row + 0.5)
            add(svg, "rect", x=x, y=y - 5, width=10, height=10, fill=f"tone-{tone}")
            write(svg, fitted(label, _LEGEND_COLUMN_WIDTH - 24), x + 16, y)
            rows = row + 1
        return rows * _LEGEND_ROW_HEIGHT

    def _draw_tree(self, svg: Element) -> float:
        room = min(max(width_of(leaf.label) for leaf in self.leaves), _MAX_LABEL_WIDTH)
        left, right = room + 10, self.width - 16
        bottom = _TOP + _ROW_HEIGHT * len(self.leaves)
        write(svg, self.x.title, (left + right) / 2, 9, "middle")
        for x, text in self.x.across(left, right):
            add(svg, "line", x1=x, x2=x, y1=_TOP - 6, y2=bottom, stroke="rule")
            write(svg, text, x, 28, "middle", "faint")
        nodes = {leaf: (left, _TOP + _ROW_HEIGHT * (row + 0.5)) for row, leaf in enumerate(self.order)}
        for number, leaf in enumerate(self.leaves):
            _x, y = nodes[number]
            write(linked(svg, leaf.link), fitted(leaf.label, room), room + 4, y, "end", f"tone-{leaf.tone}")
        path = []
        for first, second, height, *_ in self.merges:
            x1, y1 = nodes[int(first)]
            x2, y2 = nodes[int(second)]
            x = self.x.place(height, left, right)
            path.append(f"M{x1:.1f} {y1:.1f}H{x:.1f}V{y2:.1f}H{x2:.1f}")
            nodes[len(nodes)] = x, (y1 + y2) / 2
        add(svg, "path", d="".join(path), stroke="faint")
        return bottom + 6
