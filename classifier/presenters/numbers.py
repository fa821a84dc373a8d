"""Rounding that never changes what a figure says."""

from collections.abc import Collection


def decimals_apart(value: float, bounds: Collection[float], least: int) -> int:
    """Return the fewest decimals that round the value neither on to nor past a bound that it is not at."""

    def keeps_sides(rounded: float) -> bool:
        return all(
            abs(value - bound) < 1e-9 or (rounded - bound) * (value - bound) > 1e-18 for bound in bounds
        )

    for decimals in range(least, 9):
        if keeps_sides(round(value, decimals)):
            return decimals
    return least


def percent(share: float | None, decimals: int = 2) -> str:
    """Format a share, with more decimals if it would otherwise be rounded to 0% or 100%."""
    if share is None:
        return "–"
    decimals = decimals_apart(100 * share, (0, 100), decimals)
    return f"{share:.{decimals}%}"


def exact_percent(share: float) -> str:
    """Format a threshold as it was typed."""
    return f"{100 * share:.8g}%"


def chance(probability: float) -> str:
    """Format a probability. A model is never certain, so rounding never makes it look so."""
    if probability > 0.999:
        return ">\u00a099.9%"
    return "<\u00a00.1%" if probability < 0.001 else f"{probability:.1%}"


def chance_beside(probability: float, threshold: float) -> str:
    """Format a probability with the decimals that show on which side of the threshold it lies."""
    if probability > 0.999 >= threshold or probability < 0.001 <= threshold:
        return chance(probability)
    if probability > 1 - 1e-8:
        return ">\u00a099.999999%"
    decimals = decimals_apart(100 * probability, (100 * threshold, 100), least=1)
    return f"{probability:.{decimals}%}"
