"""A tone is one of the colours, each with its own underline, that tell classes apart."""

from collections.abc import Iterable

_TONES = 6


def tone(column: int) -> int:
    """Return a class's usual tone. With more classes than tones, some share one."""
    return column % _TONES


def distinct_tones(columns: Iterable[int]) -> dict[int, int]:
    """Return a tone for each of the classes that are shown together, given the most important first.

    A class keeps its usual tone unless an earlier one has it. It then takes a spare one, while any is left.
    """
    usual = {column: tone(column) for column in columns}
    spare = [each for each in range(_TONES) if each not in usual.values()]
    tones: dict[int, int] = {}
    for column, usual_tone in usual.items():
        tones[column] = spare.pop(0) if spare and usual_tone in tones.values() else usual_tone
    return tones
