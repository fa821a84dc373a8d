"""What a run kept and rejected. Summaries add up, so any process may make a part."""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct, field

from classifier.engine.labelling.drawing import lots
from classifier.formats.tables.cells import cell_text

KEPT, BAD_LINE, OTHERS = "kept", "bad_line", "(others)"
MAX_VALUES = 10_000  # of a field
MAX_NOTED_LINES = 20
_MAX_VALUE_CHARACTERS = 200


class SummaryParams(NamedTuple):
    by: tuple[str, ...] = ()
    sample: int = 0
    seed: int = 0


class SampleRow(Struct, order=True):
    lot: float
    file: str
    line: int
    text: str
    label: str | None
    probability: float | None


class FilterSummary(Struct):
    outcomes: dict[str, int] = {}  # KEPT, or a reason
    verdicts: dict[str, int] = {}  # "" is for the undecided
    by: dict[str, dict[str, dict[str, int]]] = {}  # field, value, outcome
    sample: list[SampleRow] = []
    bad_lines: list[int] = field(default_factory=list)  # the first few of one file
    too_long: int = 0

    @property
    def rows(self) -> int:
        return sum(self.outcomes.values())

    def add(self, other: "FilterSummary", params: SummaryParams) -> None:
        _add(self.outcomes, other.outcomes)
        _add(self.verdicts, other.verdicts)
        for name, values in other.by.items():
            own = self.by.setdefault(name, {})
            for value, outcomes in values.items():
                _add(own.setdefault(value if value in own or len(own) < MAX_VALUES else OTHERS, {}), outcomes)
        self.too_long += other.too_long
        self.sample = sorted(self.sample + other.sample)[: params.sample]
        self.bad_lines = (self.bad_lines + other.bad_lines)[:MAX_NOTED_LINES]

    def as_json(self) -> dict[str, Any]:
        by = {name: {value: _figures(own[value]) for value in sorted(own)} for name, own in self.by.items()}
        decided = {label: rows for label, rows in sorted(self.verdicts.items()) if label}
        return _figures(self.outcomes) | {"decided": decided, "undecided": self.verdicts.get("", 0), "by": by}


def _add(total: dict[str, int], part: Mapping[str, int]) -> None:
    for key, rows in part.items():
        total[key] = total.get(key, 0) + rows


def _figures(outcomes: Mapping[str, int]) -> dict[str, Any]:
    reasons = {reason: rows for reason, rows in sorted(outcomes.items()) if reason != KEPT}
    kept, rejected = outcomes.get(KEPT, 0), sum(reasons.values())
    return {"rows": kept + rejected, "kept": kept, "rejected": rejected, "reasons": reasons}


def summary_of(
    file: str,
    lines: Sequence[int],
    texts: Sequence[str],
    columns: Sequence[Sequence[Any]],
    fields: Mapping[str, Sequence[Any]],
    params: SummaryParams,
) -> FilterSummary:
    """`columns` are the rows' annotations, by column."""
    reasons, _, labels, probabilities, decided = columns[:5]
    outcomes = [reason or KEPT for reason in reasons]
    verdicts = Counter(label if is_decided else "" for label, is_decided in zip(labels, decided, strict=True))
    summary = FilterSummary(dict(Counter(outcomes)), dict(verdicts))
    for name, values in fields.items():
        own = summary.by[name] = {}
        for (value, outcome), rows in Counter(zip(map(cell_text, values), outcomes, strict=True)).items():
            _add(own.setdefault(_storable(value[:_MAX_VALUE_CHARACTERS]), {}), {outcome: rows})
    if params.sample:
        kept = np.flatnonzero([not reason for reason in reasons])
        drawn = lots(
            np.array(lines, np.int64)[kept], params.seed << 32 | zlib.crc32(_storable(file).encode())
        )
        order = np.argsort(drawn)[: params.sample]
        summary.sample = [
            SampleRow(lot, file, lines[n], _storable(texts[n]), labels[n], probabilities[n])
            for lot, n in zip(drawn[order].tolist(), kept[order].tolist(), strict=True)
        ]
    return summary


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
