"""Numbers and messages as the pages show them. Every template has these filters."""

import math
from decimal import Decimal

from django import template
from django.utils.html import format_html
from django.utils.translation import gettext

from classifier.engine.model import Model, Verdict
from classifier.errors import Message
from classifier.views import evidence

register = template.Library()


@register.filter
def bits(value: Decimal | float, decimals: int = 3) -> str:
    text = "-∞" if value == -math.inf else "∞" if value == math.inf else f"{value:z,.{decimals}f}"
    return text.replace("-", "−")


@register.filter
def whole(value: int) -> str:
    return f"{value:,}"


@register.filter
def plain(value: float) -> str:
    return f"{value:,.10g}"


@register.filter
def percent(share: float | None, decimals: int = 2) -> str:
    return "–" if share is None else f"{share:.{decimals}%}"


@register.filter
def chance(probability: float) -> str:
    """A model is never certain, so rounding never makes it look so."""
    if probability > 0.999:
        return ">\u00a099.9%"
    return "<\u00a00.1%" if probability < 0.001 else f"{probability:.1%}"


@register.filter
def as_ratio(lead: float) -> str:
    """2 to the power of a lead in bits, which may be far beyond a float's range."""
    if math.isinf(lead):
        return "∞"
    power = lead * math.log10(2)
    if power < 6:
        return f"{2**lead:,.{2 if power < 2 else 0}f}"
    digits, carry = f"{10 ** (power % 1):.1e}".split("e")
    return format_html("{} × 10<sup>{}</sup>", digits, int(power) + int(carry))


@register.filter
def width(value: float, longest: float = 1) -> str:
    return f"{100 * min(max(value / (longest or 1), 0), 1):.1f}%"


@register.filter
def tone_in(label: str, model: Model) -> int:
    return evidence.tone(model.labels.index(label))


@register.filter
def favoured_probability(verdict: Verdict) -> float:
    return verdict.probabilities[verdict.label or ""]


@register.filter
def translated(message: Message) -> str:
    return message.render(gettext)
