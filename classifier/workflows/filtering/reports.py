"""The files that report on a finished run: its summary and its sample."""

from pathlib import Path

import msgspec

from classifier.common.whole_files import whole_file
from classifier.formats.shards.json_lines import encoded
from classifier.formats.tables.cells import cell_text
from classifier.formats.types.csv_writer import csv_chunks
from classifier.formats.types.workbook_writer import write_report_workbook
from classifier.workflows.annotating.annotations import AnnotationParams
from classifier.workflows.filtering.run import FilterRun
from classifier.workflows.filtering.summary import FilterSummary

SAMPLE_SUFFIXES = ".jsonl", ".csv", ".xlsx"


def write_summary(run: FilterRun, path: Path) -> None:
    figures = run.summary.as_json() | {"skipped_files": run.skipped, "failed_files": run.failed}
    with whole_file(path) as file:
        file.write(msgspec.json.format(encoded(figures)) + b"\n")


def write_sample(summary: FilterSummary, params: AnnotationParams, path: Path) -> None:
    names = ["file", "line", "text", *params.sample_columns]
    rows = [[getattr(row, name) for name in names] for row in summary.sample]
    table = [names, *([cell_text(cell) if isinstance(cell, list) else cell for cell in row] for row in rows)]
    with whole_file(path) as file:
        if path.suffix.lower() == ".jsonl":
            file.writelines(encoded(dict(zip(names, row, strict=True))) + b"\n" for row in rows)
        elif path.suffix.lower() == ".csv":
            file.writelines(csv_chunks(table))
        else:
            write_report_workbook({"sample": table}, file)
