"""Numbers, times and messages as the pages show them. Every template has these filters."""

import math
import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from django import template
from django.conf import settings
from django.template import Context
from django.utils import timezone
from django.utils.html import format_html
from django.utils.timesince import timesince
from django.utils.translation import gettext

from classifier.common.messages import Message
from classifier.engine.scoring.model import Verdict
from classifier.engine.text.features import FeatureKind
from classifier.engine.text.ngrams import BOUNDARY_SIGN
from classifier.engine.text.positions import TITLE_END
from classifier.models import Job
from classifier.presenters import numbers
from classifier.presenters.classify.evidence import Evidence
from classifier.presenters.refusals import refusal
from classifier.presenters.study.stored_exhibit import concordance_address
from classifier.presenters.tones import tone
from classifier.services.job_kinds import kind_of
from classifier.services.jobs import turns, workers

_SPACE_BESIDE_NON_ASCII = re.compile(r"(?<=[^\0-\x7f]) | (?=[^\0-\x7f])")

register = template.Library()
for formatter in (numbers.chance, numbers.chance_beside, numbers.percent, numbers.exact_percent, refusal):
    register.filter(formatter)


@register.filter
def bits(value: Decimal | float, decimals: int = 3) -> str:
    if value == math.inf:
        return "∞"
    if value == -math.inf:
        return "−∞"
    return f"{value:z,.{decimals}f}".replace("-", "−")


@register.filter
def sureness(probability: float) -> str:
    return f"{min(probability, 0.99):.0%}"


@register.simple_tag(takes_context=True)
def in_concordance(context: Context, text: str, kind: str = "") -> str:
    """Return a keyword, as a link to its concordance if the page or its model is a project's."""
    project = context.get("project") or getattr(context.get("chosen"), "project", None)
    word = _SPACE_BESIDE_NON_ASCII.sub("", text.replace(BOUNDARY_SIGN, " ").strip())
    if not project or context.get("is_file") or not word or kind == FeatureKind.SEED_WORD:
        return text
    address = concordance_address(project.pk)(word)
    if kind == FeatureKind.PATTERN:
        address += "&mode=pattern"
    return format_html('<a class="keyword" href="{}">{}</a>', address, text)


@register.filter
def whole(value: int) -> str:
    return f"{value:,}"


@register.filter
def plain(value: float) -> str:
    return f"{value:,.10g}"


@register.filter
def between(interval: tuple[float, float] | None) -> str:
    if not interval:
        return "–"
    low, high = interval
    return f"{100 * low:.2f}–{numbers.percent(high)}"


@register.filter
def points(difference: float) -> str:
    return f"{100 * difference:+z.2f}".replace("-", "−")


@register.filter
def p_value(value: float) -> str:
    return "p\u00a0<\u00a00.001" if value < 0.001 else f"p\u00a0=\u00a0{value:.3f}"


@register.filter
def as_ratio(lead: float, threshold: float = 1) -> str:
    """Format 2 to the power of a lead in bits, which may be far beyond a float's range."""
    if math.isinf(lead):
        return "∞"
    power = lead * math.log10(2)
    if power < 6:
        ratio = 2**lead
        decimals = numbers.decimals_apart(ratio, [threshold], least=2 if power < 2 else 0)
        return f"{ratio:,.{decimals}f}"
    # Digits that round up to 10 carry one into the exponent.
    digits, carry = f"{10 ** (power % 1):.1e}".split("e")
    return format_html("{} × 10<sup>{}</sup>", digits, int(power) + int(carry))


@register.filter
def from_bits(bits: float) -> str:
    """Format a probability or a density to six figures, however small, from its base-2 logarithm."""
    power = bits * math.log10(2)
    if power < -1e9:
        return "0" if math.isinf(power) else "≈\u00a00"
    if -4 <= power < 6:
        return f"{2**bits:.6g}"
    digits, carry = f"{10 ** (power % 1):.5e}".split("e")
    exponent = str(math.floor(power) + int(carry)).replace("-", "−")
    return format_html("{}\u00a0×\u00a010<sup>{}</sup>", f"{float(digits):g}", exponent)


@register.filter
def figure(value: float) -> str:
    return from_bits(math.log2(value)) if value else "0"


@register.filter
def width(value: float, longest: float = 1) -> str:
    """Return a bar's width as a percentage of the longest bar's."""
    share = value / (longest or 1)
    return f"{100 * min(max(share, 0), 1):.1f}%"


@register.filter
def tone_in(label: str, labels: Sequence[str]) -> int:
    return tone(labels.index(label))


@register.filter
def tone_in_evidence(label: str, evidence: Evidence) -> int:
    return evidence.tone_of(label)


@register.filter
def favoured_probability(verdict: Verdict) -> float:
    return verdict.probabilities[verdict.label or ""]


@register.filter
def with_title(text: str) -> str:
    return text.replace(TITLE_END, " — ")


@register.filter
def translated(message: Message | dict[str, Any]) -> str:
    return (message if isinstance(message, Message) else Message.from_json(message)).render(gettext)


@register.filter
def kind_title(job: Job) -> str:
    return gettext(kind_of(job).title)


@register.filter
def form_address(job: Job) -> str:
    return kind_of(job).form_address(job)


@register.filter
def waiting_for(job: Job) -> str:
    reason = turns.waiting_for(job)
    return reason.render(gettext) if reason else ""


@register.simple_tag(takes_context=True)
def upload_limit(context: Context) -> int:
    return settings.LIMITS.for_user(is_signed_in=context["user"].is_authenticated).upload_bytes


@register.simple_tag
def worker_is_alive() -> bool:
    return workers.worker_is_alive()


@register.filter
def ago(moment: datetime) -> str:
    """Say how long ago a moment was, which is right in every reader's time zone."""
    if timezone.now() - moment < timedelta(minutes=1):
        return gettext("just now")
    return gettext("%(time)s ago") % {"time": timesince(moment, depth=1)}
