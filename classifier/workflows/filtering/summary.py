"""What a run kept and rejected. Summaries add up, so any process may make a part."""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from classifier.common.surrogates import without_surrogates
from classifier.engine.labelling.drawing import lots
from classifier.formats.tables.cells import cell_text
from classifier.workflows.annotating.annotations import SCREENED, AnnotationColumns, LabelsCell

KEPT = "kept"
# These three are faults: reasons for which a row cannot be judged at all.
BAD_LINE = "bad_line"
NO_TEXT = "no_text"
TOO_LONG = "too_long"
OTHERS = "(others)"
MAX_VALUES = 10_000  # A field's further values are counted together, as OTHERS.
MAX_NOTED_LINES = 20
_MAX_VALUE_CHARACTERS = 200


class SummaryParams(NamedTuple):
    by: tuple[str, ...] = ()
    sample: int = 0
    seed: int = 0


class SampleRow(Struct, order=True):
    lot: float  # The rows with the lowest lots make the sample.
    file: str
    line: int
    text: str
    label: str | None
    probability: float | None
    labels: LabelsCell = None


class FilterSummary(Struct):
    outcomes: dict[str, int] = {}  # rows by outcome, which is KEPT or a reason
    verdicts: dict[str, int] = {}  # rows by label, with "" for the undecided
    by: dict[str, dict[str, dict[str, int]]] = {}  # rows by field, value and outcome
    sample: list[SampleRow] = []
    faults: dict[str, int] = {}  # rows by fault
    fault_lines: dict[str, list[int]] = {}  # the first few lines of one file that have each fault
    no_label: int | None = None  # the decided rows to which a multi-label model gives none of its labels

    @property
    def rows(self) -> int:
        return sum(self.outcomes.values())

    def add(self, other: "FilterSummary", params: SummaryParams) -> None:
        _add(self.outcomes, other.outcomes)
        _add(self.verdicts, other.verdicts)
        if other.no_label is not None:
            self.no_label = (self.no_label or 0) + other.no_label
        for name, values in other.by.items():
            totals = self.by.setdefault(name, {})
            for value, outcomes in values.items():
                has_room = value in totals or len(totals) < MAX_VALUES
                _add(totals.setdefault(value if has_room else OTHERS, {}), outcomes)
        self.sample = sorted(self.sample + other.sample)[: params.sample]
        _add(self.faults, other.faults)
        for fault, lines in other.fault_lines.items():
            self.fault_lines[fault] = (self.fault_lines.get(fault, []) + lines)[:MAX_NOTED_LINES]

    def note_fault(self, fault: str, lines: list[int]) -> None:
        if lines:
            self.faults[fault] = len(lines)
            self.fault_lines[fault] = lines[:MAX_NOTED_LINES]

    def as_json(self) -> dict[str, Any]:
        by = {
            name: {value: _figures(outcomes) for value, outcomes in sorted(values.items())}
            for name, values in self.by.items()
        }
        decided = {label: rows for label, rows in sorted(self.verdicts.items()) if label}
        figures = _figures(self.outcomes) | {"decided": decided, "undecided": self.verdicts.get("", 0)}
        if self.no_label is not None:
            figures["no_label"] = self.no_label
        return figures | {"by": by}


def _add(total: dict[str, int], part: Mapping[str, int]) -> None:
    for key, rows in part.items():
        total[key] = total.get(key, 0) + rows


def _figures(outcomes: Mapping[str, int]) -> dict[str, Any]:
    reasons = {reason: rows for reason, rows in sorted(outcomes.items()) if reason != KEPT}
    kept = outcomes.get(KEPT, 0)
    rejected = sum(reasons.values())
    return {"rows": kept + rejected, "kept": kept, "rejected": rejected, "reasons": reasons}


def summary_of(
    file: str,
    lines: Sequence[int],
    texts: Sequence[str],
    columns: AnnotationColumns,
    fields: Mapping[str, Sequence[Any]],
    params: SummaryParams,
) -> FilterSummary:
    """Summarise some rows of one file. `fields` holds their values in each field that `params.by` names."""
    outcomes = [reason or KEPT for reason in columns.reason]
    rows_by_outcome = Counter(outcomes)
    summary = FilterSummary(dict(rows_by_outcome))
    if columns.labels:
        summary.verdicts = dict(Counter(chain.from_iterable(filter(None, columns.labels))))
        summary.no_label = columns.labels.count([])
    else:
        summary.verdicts = dict(Counter(filter(None, compress(columns.label, columns.decided))))
    if undecided := columns.decided.count(False) - rows_by_outcome[SCREENED]:
        summary.verdicts[""] = undecided
    for name, values in fields.items():
        totals = summary.by[name] = {}
        for (value, outcome), rows in Counter(zip(map(cell_text, values), outcomes, strict=True)).items():
            _add(totals.setdefault(without_surrogates(value[:_MAX_VALUE_CHARACTERS]), {}), {outcome: rows})
    if params.sample:
        summary.sample = _sample(file, lines, texts, columns, params)
    return summary


def _sample(
    file: str, lines: Sequence[int], texts: Sequence[str], columns: AnnotationColumns, params: SummaryParams
) -> list[SampleRow]:
    """Draw from the kept rows. A lot depends only on the seed, file and line, so any process agrees on it."""
    kept = np.flatnonzero([not reason for reason in columns.reason])
    file_seed = params.seed << 32 | zlib.crc32(without_surrogates(file).encode())
    kept_lots = lots(np.array(lines, np.int64)[kept], file_seed)
    lowest = np.argsort(kept_lots)[: params.sample]
    return [
        SampleRow(
            lot,
            file,
            lines[row],
            without_surrogates(texts[row]),
            columns.label[row],
            columns.probability[row],
            columns.labels[row] if columns.labels else None,
        )
        for lot, row in zip(kept_lots[lowest].tolist(), kept[lowest].tolist(), strict=True)
    ]
