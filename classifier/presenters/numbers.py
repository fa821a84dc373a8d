"""Rounding that never changes what a figure says."""

from collections.abc import Collection


def decimals_apart(value: float, bounds: Collection[float], least: int) -> int:
    """The fewest decimals at which the value is not rounded on to or past a bound that it does not equal."""

    def keeps_sides(rounded: float) -> bool:
        return all(
            abs(value - bound) < 1e-9 or (rounded - bound) * (value - bound) > 1e-18 for bound in bounds
        )

    return next((count for count in range(least, 9) if keeps_sides(round(value, count))), least)


def percent(share: float | None, decimals: int = 2) -> str:
    """Only none shows as 0%, and only all as 100%."""
    return "–" if share is None else f"{share:.{decimals_apart(100 * share, (0, 100), decimals)}%}"


def exact_percent(share: float) -> str:
    """For a threshold, which is shown as it was typed."""
    return f"{100 * share:.8g}%"


def chance(probability: float) -> str:
    """A model is never certain, so rounding never makes it look so."""
    if probability > 0.999:
        return ">\u00a099.9%"
    return "<\u00a00.1%" if probability < 0.001 else f"{probability:.1%}"


def chance_beside(probability: float, threshold: float) -> str:
    """With the decimals that show on which side of the threshold it lies."""
    if probability > 0.999 >= threshold or probability < 0.001 <= threshold:
        return chance(probability)
    if probability > 1 - 1e-8:
        return ">\u00a099.999999%"
    return f"{probability:.{decimals_apart(100 * probability, (100 * threshold, 100), 1)}%}"
