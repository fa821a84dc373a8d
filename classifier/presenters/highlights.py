"""A text with its strongest phrases marked, for lists that must not load a model."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from classifier.engine.text.positions import TITLE_END


class Piece(NamedTuple):
    text: str
    tone: int | None = None
    bits: float = 0
    is_ahead: bool = False


def marked(
    text: str, clues: Iterable[Sequence], ahead_tone: int, behind_tone: int, *, longest_gap: int = 2_000
) -> list[Piece]:
    """`clues` are (start, end, bits). A longer stretch between two of them loses its middle."""
    pieces, position = [], 0
    for start, end, bits in sorted(map(tuple, clues)):
        pieces.append(_gap(text[position:start], longest_gap))
        pieces.append(Piece(text[start:end], ahead_tone if bits >= 0 else behind_tone, abs(bits), bits >= 0))
        position = end
    return [piece for piece in [*pieces, _gap(text[position:], longest_gap)] if piece.text]


def _gap(text: str, longest: int) -> Piece:
    if len(text) > longest:
        text = f"{text[: longest // 2]} … {text[-(longest // 2) :]}"
    return Piece(text.replace(TITLE_END, " — "))
