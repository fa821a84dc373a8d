"""The `classify` command's work on tables and folders."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import BinaryIO

from django.conf import settings
from django.core.management.base import CommandError

from classifier.engine.scoring.model import Model
from classifier.formats import ReadOptions, Source
from classifier.formats.files.sources import ARCHIVE_NAME
from classifier.formats.grids import open_grids
from classifier.formats.registry import OUTPUT_SUFFIXES
from classifier.management.writing import check_destination, whole_file
from classifier.services.batch.annotated_files import FileToAnnotate
from classifier.services.batch.annotating import AnnotationParams, VerdictCounts, annotate

# From a result's own name to where it goes, and any suffix that asks for another format.
Destination = Callable[[str], tuple[AbstractContextManager[BinaryIO], str]]


def classify_tables(
    model: Model,
    given: Path,
    sources: list[Source],
    out: Path | None,
    options: ReadOptions,
    params: AnnotationParams,
    say: Callable[[str], None],
) -> None:
    is_many, counts = given.is_dir() or ARCHIVE_NAME.search(given.name), VerdictCounts()
    destination = _in_folder(given, out) if is_many else _one_file(given, out)
    with open_grids(sources, options, settings.LIMITS, lambda message: say(str(message))) as files:
        for found in files:
            each = FileToAnnotate(found, options, params, settings.LIMITS)
            for remark in each.columns + each.remarks:
                say(str(remark))
            opened, suffix = destination(each.name)
            with opened as file:
                each.write(partial(annotate, model, explained=params.add_columns), file, counts, suffix)
    by_class = ", ".join(
        f"{label} {rows:,}"
        for label, rows in [*sorted(counts.decided.items()), ("undecided", counts.undecided)]
    )
    say(f"Rows: {counts.rows:,} ({by_class}). Written: {counts.written:,}.")


def _one_file(given: Path, out: Path | None) -> Destination:
    if not out:
        return lambda name: (nullcontext(sys.stdout.buffer), "")
    check_destination(out, [given])
    if out.suffix.lower() not in OUTPUT_SUFFIXES:
        raise CommandError(f"--out must end in one of: {', '.join(OUTPUT_SUFFIXES)}.")
    return lambda name: (whole_file(out), out.suffix.lower())


def _in_folder(given: Path, out: Path | None) -> Destination:
    if not out or out.resolve().is_relative_to(given.resolve()):
        raise CommandError(f"Name a folder for the results with --out, outside {given}.")
    written = set()

    def place(name: str) -> tuple[AbstractContextManager[BinaryIO], str]:
        path = out / name.removeprefix(f"{given.absolute().name}/")
        if path in written or path.resolve().is_relative_to(given.resolve()):
            raise CommandError(
                f"The result for {name} would replace {path}. Rename it, or choose another --out."
            )
        written.add(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        return whole_file(path), ""

    return place
