"""A tone is one of the colours, each with its own underline, that tell classes apart."""

_TONES = 6


def tone(column: int) -> int:
    """A class keeps one colour and one underline on every page."""
    return column % _TONES
