"""A tone is one of the colours, each with its own underline, that tell classes apart."""

_TONES = 6


def tone(column: int) -> int:
    """Return a class's tone, which is the same on every page."""
    return column % _TONES
