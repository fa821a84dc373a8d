"""SVG elements. Their attributes give the look on white paper, and charts.css overrides them on a page."""

import re
from typing import NamedTuple
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element, SubElement

# A unit is about a pixel on a phone.
WIDTH = 360
WIDE = 720  # for a chart along a book, which is drawn again at WIDTH for a phone
FONT_SIZE = 12
# The light scheme of tokens.css.
COLOURS = {
    "card": "#ffffff",
    "ink": "#231f1a",
    "faint": "#655d52",
    "rule": "#e2dacb",
    "edge": "#8e8576",
    "tone-0": "#b5341c",
    "tone-1": "#2c4a96",
    "tone-2": "#1f6b4d",
    "tone-3": "#86590a",
    "tone-4": "#7e3585",
    "tone-5": "#116578",
}
# A word or a wide character, with the closing punctuation and the space after it.
_UNBROKEN = re.compile(r"[“（]?(?:[^\s\u2e80-\U0003ffff]{1,25}|\S)[，。、；：？！”）]{0,3}\s*")
_NOT_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def add(
    parent: Element, tag: str, text: str = "", *, fill: str = "", stroke: str = "", **attributes: str | float
) -> Element:
    """Add an element. `fill` and `stroke` name COLOURS, and _ in an attribute's name stands for a hyphen."""
    element = SubElement(parent, tag)
    element.text = _NOT_XML.sub(" ", text)
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{round(value, 2):g}")
    paints = {name: colour for name, colour in (("fill", fill), ("stroke", stroke)) if colour}
    if paints:
        element.attrib |= {"fill": "none"} | {name: COLOURS[colour] for name, colour in paints.items()}
        # tone-2 becomes "stroke-tone tone-2", which is how every page sets a class's colour.
        classes = (f"{name}-{colour.replace('tone', 'tone tone')}" for name, colour in paints.items())
        element.set("class", " ".join(classes))
    return element


class ChartLink(NamedTuple):
    title: str
    address: str


def linked(parent: Element, link: ChartLink | None) -> Element:
    """Return a link to draw in, or else the parent. The keyboard skips it: a table has the same links."""
    if not link:
        return parent
    anchor = add(parent, "a", href=link.address, tabindex="-1") if link.address else add(parent, "g")
    add(anchor, "title", link.title)
    return anchor


def write(
    parent: Element, text: str, x: float, y: float, anchor: str = "start", fill: str = "ink"
) -> Element:
    """Add a text that is centred on y. Word ignores `dominant-baseline`, so y is shifted instead."""
    return add(parent, "text", text, x=x, y=y + 0.35 * FONT_SIZE, text_anchor=anchor, fill=fill)


def width_of(text: str) -> float:
    """Estimate a text's width generously, since the font is the reader's."""
    return FONT_SIZE * sum(map(_ems, text))


def fitted(text: str, room: float) -> str:
    """Shorten a text to fit. The cut is in the middle, since names that begin alike often end differently."""
    if width_of(text) <= room + 0.01:
        return text
    for kept in range(min(len(text), int(room)), 2, -1):
        tail = kept // 3
        short = f"{text[: kept - tail]}…{text[-tail:]}"
        if width_of(short) <= room:
            return short
    return "…"


def wrapped(text: str, room: float) -> list[str]:
    """Break a text into lines that fit, at spaces or between wide characters."""
    lines = [""]
    for word in _UNBROKEN.findall(text):
        if lines[-1] and width_of(lines[-1] + word.rstrip()) > room:
            lines.append("")
        lines[-1] += word
    return [line.strip() for line in lines if line.strip()]


def _ems(character: str) -> float:
    if east_asian_width(character) in "WF" or character in "%@MWmw…—":
        return 1
    if character in " .,:;ijlft()":
        return 0.34
    return 0.74 if character.isupper() else 0.62
