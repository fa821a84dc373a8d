"""A text with its strongest phrases marked, for lists that must not load a model."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from classifier.engine.text.positions import TITLE_END


class Segment(NamedTuple):
    text: str
    tone: int | None = None
    bits: float = 0
    is_ahead: bool = False


def highlighted(
    text: str, phrases: Iterable[Sequence], ahead_tone: int, behind_tone: int, *, longest_gap: int = 2_000
) -> list[Segment]:
    """`phrases` are (start, end, bits). A longer stretch between two of them loses its middle."""
    segments, position = [], 0
    for start, end, bits in sorted(map(tuple, phrases)):
        segments.append(_gap(text[position:start], longest_gap))
        segments.append(
            Segment(text[start:end], ahead_tone if bits >= 0 else behind_tone, abs(bits), bits >= 0)
        )
        position = end
    return [segment for segment in [*segments, _gap(text[position:], longest_gap)] if segment.text]


def _gap(text: str, longest: int) -> Segment:
    if len(text) > longest:
        text = f"{text[: longest // 2]} … {text[-(longest // 2) :]}"
    return Segment(text.replace(TITLE_END, " — "))
