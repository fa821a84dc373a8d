"""The files that report on a finished run: its summary and its sample."""

from pathlib import Path

import msgspec

from classifier.common.whole_files import whole_file
from classifier.formats.shards.json_lines import encoded
from classifier.formats.types.csv_writer import csv_chunks
from classifier.formats.types.workbook_writer import write_report_workbook
from classifier.workflows.filtering.run import FilterRun
from classifier.workflows.filtering.summary import FilterSummary

SAMPLE_SUFFIXES = ".jsonl", ".csv", ".xlsx"
_SAMPLE_COLUMNS = "file", "line", "text", "label", "probability"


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
