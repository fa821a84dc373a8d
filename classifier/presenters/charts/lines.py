"""Lines between two numeric axes, with their legend below."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from xml.etree.ElementTree import Element

from classifier.presenters.charts.axes import Axis
from classifier.presenters.charts.canvas import WIDTH, ChartLink, add, fitted, linked, width_of, write

Point = tuple[float, float]

# Tones repeat after six classes, so each line has a pattern of its own.
_DASHES = ("none", "2 2", "7 3", "9 2 2 2", "14 3", "1.5 5", "4 4", "8 2 2 2 2 2", "12 2 5 2", "2 2 2 7")
# Dots that are not joined have a shape for each series instead: a circle, a square, a triangle, and so on.
_SHAPES = ("", "m-3-3h6v6h-6z", "m0-4 4 7h-8z", "m0-4 4 4-4 4-4-4z", "m0 4 4-7h-8z", "m-4 0 7-4v8z")
_TOP, _BOTTOM = 10, 220
_LEGEND_TOP = _BOTTOM + 56
_LEGEND_ROW_HEIGHT = 18
_SAMPLE_WIDTH = 36  # of a line in the legend


@dataclass(frozen=True)
class Series:
    label: str
    points: Sequence[Point]
    tone: int | None = None
    figure: str = ""  # follows the label in the legend, and is never cut
    dots: Sequence[float] = ()  # a radius for each point
    links: Sequence[ChartLink] = ()  # for each dot
    band: Sequence[Point] = ()  # each point's interval
    is_joined: bool = True
    # Each point's interval as a stroke, for points that stand apart. One with None is drawn hollow.
    whiskers: Sequence[Point | None] = ()


@dataclass(frozen=True)
class Marker:
    label: str
    point: Point


@dataclass(frozen=True)
class Lines:
    x: Axis
    y: Axis
    series: Sequence[Series]
    diagonal: str = ""  # the name of the line y = x, if it is drawn
    marker: Marker | None = None
    width: int = WIDTH

    @property
    def _left(self) -> float:
        return 27 + max(map(width_of, self.y.ticks.values()))

    @property
    def _right(self) -> float:
        return self.width - 4 - max(width_of(self.x.ticks[self.x.high]) / 2, 6)

    def draw(self, svg: Element, name: str) -> float:
        """Draw the plot, and return its height."""
        self._draw_axes(svg)
        area = add(svg, "clipPath", id=f"{name}-area")
        width = self._right - self._left
        add(area, "rect", x=self._left - 1, y=_TOP - 1, width=width + 2, height=_BOTTOM - _TOP + 2)
        clip = f"url(#{name}-area)"
        keys = [(series.label, series.figure) for series in self.series]
        if self.diagonal:
            keys.append((self.diagonal, ""))
        if self.marker:
            keys.append((self.marker.label, ""))
        legend = _Legend(keys, self.width)
        for number, series in enumerate(self.series):
            self._draw_series(svg, series, number, clip, legend)
        if self.diagonal:
            group = add(svg, "g", stroke="edge", stroke_dasharray="4 3")
            ends = [(end, end) for end in (self.x.low, self.x.high)]
            add(group, "polyline", points=self._path(ends), clip_path=clip)
            add(group, "path", d=_sample_path(legend.add(svg, self.diagonal)))
        if self.marker:
            left, middle = legend.add(svg, self.marker.label)
            for x, y in (self._at(self.marker.point), (left + _SAMPLE_WIDTH / 2, middle)):
                add(svg, "path", d=f"M{x:.1f} {y - 6:.1f}l6 6-6 6-6-6z", fill="ink", stroke="card")
        return legend.bottom

    def _at(self, point: Point) -> Point:
        x, y = point
        return self.x.place(x, self._left, self._right), self.y.place(y, _BOTTOM, _TOP)

    def _path(self, points: Sequence[Point]) -> str:
        return " ".join("{:.1f},{:.1f}".format(*self._at(point)) for point in points)

    def _draw_axes(self, svg: Element) -> None:
        left, right = self._left, self._right
        for x, text in self.x.across(left, right):
            add(svg, "line", x1=x, x2=x, y1=_TOP, y2=_BOTTOM, stroke="rule")
            write(svg, text, x, _BOTTOM + 14, "middle", "faint")
        for tick, text in self.y.ticks.items():
            y = self.y.place(tick, _BOTTOM, _TOP)
            add(svg, "line", x1=left, x2=right, y1=y, y2=y, stroke="rule")
            write(svg, text, left - 6, y, "end", "faint")
        # The ranges let a script place a point of its own.
        ranges = json.dumps([self.x.low, self.x.high, self.y.low, self.y.high])
        add(svg, "path", d=f"M{left:.1f} {_TOP}V{_BOTTOM}H{right:.1f}", stroke="edge", data_ranges=ranges)
        write(svg, self.x.title, (left + right) / 2, _BOTTOM + 33, "middle")
        write(svg, self.y.title, -(_TOP + _BOTTOM) / 2, 8, "middle").set("transform", "rotate(-90)")

    def _draw_series(self, svg: Element, series: Series, number: int, clip: str, legend: "_Legend") -> None:
        colour = "faint" if series.tone is None else f"tone-{series.tone}"
        group = add(svg, "g", data_series="")
        add(group, "title", f"{series.label} {series.figure}".strip())
        sample_start = legend.add(group, series.label, series.figure)
        if series.band:
            lows, highs = [], []
            for (x, _y), (low, high) in zip(series.points, series.band, strict=True):
                lows.append((x, low))
                highs.append((x, high))
            add(group, "polygon", points=self._path([*lows, *highs[::-1]]), fill=colour, opacity=0.16)
        if series.is_joined:
            pen = add(
                group, "g", stroke=colour, stroke_width=1.8, stroke_dasharray=_DASHES[number % len(_DASHES)]
            )
            add(pen, "polyline", points=self._path(series.points), stroke_linejoin="round", clip_path=clip)
            add(pen, "path", d=_sample_path(sample_start))
        shape = "" if series.is_joined else _SHAPES[number % len(_SHAPES)]
        links = chain(series.links, repeat(None))
        for place, (point, radius, link) in enumerate(zip(series.points, series.dots, links, strict=False)):
            parent = linked(group, link)
            if series.whiskers:
                self._draw_whiskered_dot(parent, point, series.whiskers[place], radius, colour)
            else:
                _draw_dot(parent, self._at(point), shape, radius, colour)
        if not series.is_joined:  # Its sample in the legend is a dot.
            x, y = sample_start
            _draw_dot(group, (x + _SAMPLE_WIDTH - 4, y), shape, 3.2, colour)

    def _draw_whiskered_dot(
        self, parent: Element, point: Point, interval: Point | None, radius: float, colour: str
    ) -> None:
        x, y = self._at(point)
        if interval is None:
            add(parent, "circle", cx=x, cy=y, r=radius, fill="card", stroke=colour, stroke_width=1.4)
            return
        low, high = (self.y.place(end, _BOTTOM, _TOP) for end in interval)
        path = f"M{x - 3:.1f} {low:.1f}h6m-3 0V{high:.1f}m-3 0h6"
        add(parent, "path", d=path, stroke=colour, opacity=0.6)
        add(parent, "circle", cx=x, cy=y, r=radius, fill=colour)


def _draw_dot(parent: Element, centre: Point, shape: str, radius: float, colour: str) -> None:
    x, y = centre
    if shape:
        add(parent, "path", d=f"M{x:.1f} {y:.1f}{shape}", fill=colour)
    else:
        add(parent, "circle", cx=x, cy=y, r=radius, fill=colour)


def _sample_path(start: Point) -> str:
    x, y = start
    return f"M{x:.1f} {y}h{_SAMPLE_WIDTH}"


class _Legend:
    """Lays its entries out in columns, and in twice as many if every entry then fits whole."""

    def __init__(self, keys: Sequence[tuple[str, str]], width: int) -> None:
        widest = max((width_of(f"{label}  {figure}") for label, figure in keys), default=0)
        self._width = width
        self._columns = width // WIDTH
        if _SAMPLE_WIDTH + 14 + widest <= WIDTH / 2:
            self._columns *= 2
        self._entries = 0
        self.bottom = _LEGEND_TOP - 10

    def add(self, parent: Element, label: str, figure: str = "") -> Point:
        """Write the next entry, and return where its sample begins."""
        row, column = divmod(self._entries, self._columns)
        x, y = 4 + column * self._width / self._columns, _LEGEND_TOP + row * _LEGEND_ROW_HEIGHT
        self._entries += 1
        self.bottom = y + 12
        room = self._width / self._columns - _SAMPLE_WIDTH - 14 - width_of(f"  {figure}")
        text = write(parent, fitted(label, room), x + _SAMPLE_WIDTH + 6, y)
        if figure:
            add(text, "tspan", f"\u00a0\u00a0{figure}", fill="faint")
        return x, y
