"""A finished run's summary and sample."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import msgspec
from django.core.management.base import CommandError

from classifier.formats.shards.json_lines import encoded
from classifier.formats.types.csv_writer import csv_chunks
from classifier.formats.types.workbook_writer import write_report_workbook
from classifier.management.filtering.run import FilterRun
from classifier.management.writing import check_destination, whole_file
from classifier.workflows.filtering.summary import KEPT, FilterSummary

_SAMPLE_SUFFIXES = ".jsonl", ".csv", ".xlsx"
_SAMPLE_COLUMNS = "file", "line", "text", "label", "probability"
_SHOWN_VALUES = 20


def check_reports(summary: Path | None, sample: Path | None, others: list[Path]) -> None:
    """Refuse a report that cannot be written, or that would replace one of the run's other files."""
    for path in filter(None, (summary, sample)):
        check_destination(path, others)
        others = [*others, path]
    if sample and sample.suffix.lower() not in _SAMPLE_SUFFIXES:
        raise CommandError(f"--sample must end in one of: {', '.join(_SAMPLE_SUFFIXES)}.")


def in_words(run: FilterRun) -> Iterator[str]:
    """Yield the lines that tell the user what the run did."""
    summary = run.summary
    figures = summary.as_json()
    verdicts = _listed(figures["decided"] | {"undecided": figures["undecided"]})
    yield f"Rows: {summary.rows:,} ({verdicts}). Written: {figures['kept']:,}."
    if figures["rejected"]:
        yield f"Rejected: {figures['rejected']:,} ({_listed(figures['reasons'])})."
    for name, values in summary.by.items():
        rows_by_value = Counter({value: sum(outcomes.values()) for value, outcomes in values.items()})
        for value, _ in rows_by_value.most_common(_SHOWN_VALUES):
            yield f"{name} = {value!r}: {_listed({KEPT: 0} | values[value])}"
        if set(values) == {""}:
            yield f"No row has the field “{name}”."
    if run.skipped:
        yield f"Files that were already finished, and skipped: {run.skipped:,}."
    yield "These count verdicts, and are no estimate of the classes' true shares."


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {rows:,}" for name, rows in counts.items())


def write_summary(run: FilterRun, path: Path) -> None:
    figures = run.summary.as_json() | {"skipped_files": run.skipped, "failed_files": run.failed}
    with whole_file(path) as file:
        file.write(msgspec.json.format(encoded(figures)) + b"\n")


def write_sample(summary: FilterSummary, path: Path) -> None:
    rows = [[getattr(row, name) for name in _SAMPLE_COLUMNS] for row in summary.sample]
    with whole_file(path) as file:
        if path.suffix.lower() == ".jsonl":
            file.writelines(encoded(dict(zip(_SAMPLE_COLUMNS, row, strict=True))) + b"\n" for row in rows)
        elif path.suffix.lower() == ".csv":
            file.writelines(csv_chunks([_SAMPLE_COLUMNS, *rows]))
        else:
            write_report_workbook({"sample": [_SAMPLE_COLUMNS, *rows]}, file)
