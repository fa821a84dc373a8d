"""A chart, as SVG for a page or as a file of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element, tostring

from django.utils.safestring import SafeString, mark_safe

from classifier.presenters.charts.canvas import FONT_SIZE, WIDTH, add, wrapped, write
from classifier.presenters.charts.dots import Dots
from classifier.presenters.charts.lines import Lines
from classifier.presenters.charts.strips import Strips
from classifier.presenters.charts.tree import Tree

_FONTS = "Arial, 'Microsoft YaHei', 'PingFang SC', 'Noto Sans CJK SC', sans-serif"
# In a document this makes the chart 12 cm wide, and its text 11 points.
_FILE_SCALE = 1.25
_LINE_HEIGHT = 16
_MARGIN = 4


@dataclass(frozen=True)
class Chart:
    name: str  # a slug, unique on its page
    title: str
    hint: str
    plot: Lines | Dots | Tree | Strips
    # The same figures as a table.
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    note: str = ""
    click_hint: str = ""  # what a click on a point opens, which a saved chart's caption must not say

    @property
    def is_wide(self) -> bool:
        return self.plot.width > WIDTH

    @property
    def svg(self) -> SafeString:
        return mark_safe(tostring(_drawn(self, is_file=False), "unicode"))

    @property
    def narrow_svg(self) -> SafeString:
        """Return a wide chart drawn again to fit a phone. Scaled down, its text would be too small."""
        assert not isinstance(self.plot, Dots)
        return replace(self, name=f"{self.name}-narrow", plot=replace(self.plot, width=WIDTH)).svg


def svg_file(chart: Chart) -> str:
    svg = _drawn(chart, is_file=True)
    for link in svg.iter("a"):  # They lead into the site.
        link.attrib.clear()
    svg.set("xmlns", "http://www.w3.org/2000/svg")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(svg, "unicode")}\n'


def _drawn(chart: Chart, *, is_file: bool) -> Element:
    svg = Element("svg", {"role": "img", "font-family": _FONTS, "font-size": str(FONT_SIZE)})
    add(svg, "title", chart.title)
    add(svg, "desc", f"{chart.hint} {chart.note}".strip())
    width = chart.plot.width
    background = add(svg, "rect", width=width, fill="card")
    height = chart.plot.draw(svg, chart.name)
    caption = add(svg, "g")
    file_height = _draw_caption(caption, chart, height)
    background.set("height", f"{file_height:g}")
    if is_file:
        height = file_height
    else:  # A page has these words round the chart. charts.js shows them in what it saves.
        caption.attrib |= {"display": "none", "data-file-height": f"{file_height:g}"}
    svg.set("viewBox", f"0 0 {width} {height:g}")
    svg.attrib |= {"width": f"{width * _FILE_SCALE:g}", "height": f"{height * _FILE_SCALE:g}"}
    return svg


def _draw_caption(parent: Element, chart: Chart, top: float) -> float:
    """Write the title, the note and the hint under the plot, and return where they end."""
    room = chart.plot.width - 2 * _MARGIN
    y = top
    for line in wrapped(chart.title, room):
        y += _LINE_HEIGHT
        write(parent, line, _MARGIN, y).set("font-weight", "bold")
    for line in (*wrapped(chart.note, room), *wrapped(chart.hint, room)):
        y += _LINE_HEIGHT
        write(parent, line, _MARGIN, y, fill="faint")
    return y + _LINE_HEIGHT
