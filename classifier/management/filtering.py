"""The `classify` command's side of a run over files: its checks of paths, its progress bar and its words."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management.base import CommandError
from tqdm import tqdm

from classifier.formats.files.sources import COMPRESSED_NAME
from classifier.formats.registry import OUTPUT_SUFFIXES
from classifier.formats.shards.writing import PARQUET
from classifier.management.writing import check_destination
from classifier.workflows.annotating.annotations import SCREENED
from classifier.workflows.filtering.places import LINES, RESULT_SUFFIXES, Places, suffix_of
from classifier.workflows.filtering.reports import SAMPLE_SUFFIXES
from classifier.workflows.filtering.run import FilterRun
from classifier.workflows.filtering.summary import KEPT

_SHOWN_VALUES = 20


def check_places(places: Places) -> None:
    """Refuse an --out or a --rejected that does not suit the path that is read."""
    given, out, rejected = places.given, places.out, places.rejected
    if out and rejected and out.resolve() == rejected.resolve():
        raise CommandError("--out and --rejected must differ.")
    if not places.is_many:
        _check_file("--out", out, given)
        _check_file("--rejected", rejected, given)
    elif not out or places.is_inside_given(out):
        raise CommandError(f"Name a folder for the results with --out, outside {given}.")
    elif rejected and places.is_inside_given(rejected):
        raise CommandError(f"Name a folder for the results with --rejected, outside {given}.")
    elif places.joins_rejected and suffix_of(rejected or "") not in LINES:
        raise CommandError("For a folder, --rejected is a folder or a .jsonl file, perhaps compressed.")


def _check_file(flag: str, path: Path | None, given: Path) -> None:
    if not path:
        return
    check_destination(path, [given])
    is_packed_twice = suffix_of(path) in (PARQUET, ".xlsx") and COMPRESSED_NAME.search(path.name)
    if suffix_of(path) not in RESULT_SUFFIXES or is_packed_twice:
        raise CommandError(
            f"{flag} must end in one of: {', '.join(OUTPUT_SUFFIXES)}, {PARQUET}. "
            "A text format may go on with .gz, .zst, .bz2 or .xz."
        )


def check_reports(summary: Path | None, sample: Path | None, others: list[Path]) -> None:
    """Refuse a report that cannot be written, or that would replace one of the run's other files."""
    for path in filter(None, (summary, sample)):
        check_destination(path, others)
        others = [*others, path]
    if sample and sample.suffix.lower() not in SAMPLE_SUFFIXES:
        raise CommandError(f"--sample must end in one of: {', '.join(SAMPLE_SUFFIXES)}.")


@contextmanager
def naming_earlier_results(paths: Iterable[Path | None], write: Callable[[str], None]) -> Iterator[None]:
    """If the run fails, name the files that an earlier run wrote, which could pass for this one's."""
    earlier = [path for path in paths if path and path.is_file()]
    try:
        yield
    except Exception:
        for path in earlier:
            write(f"{path} was not written, and still holds what it held before this run.")
        raise


class ProgressBar:
    """Shows a run's progress on standard error, with its messages above the bar."""

    def __init__(self, write: Callable[[str], None], *, is_shown: bool | None) -> None:
        self._write = write
        if is_shown is None:
            is_shown = sys.stderr.isatty()
        self._bar = tqdm(unit="B", unit_scale=True, disable=not is_shown, leave=False, smoothing=0.05)

    def start(self, total: int | None, unit: str) -> None:
        self._bar.unit = unit
        self._bar.reset(total)

    def advance(self, amount: int) -> None:
        self._bar.update(amount)

    def say(self, message: object) -> None:
        with self._bar.external_write_mode(sys.stderr):
            self._write(str(message))

    def close(self) -> None:
        self._bar.close()


def in_words(run: FilterRun) -> Iterator[str]:
    """Yield the lines that tell the user what the run did."""
    summary = run.summary
    figures = summary.as_json()
    verdicts = figures["decided"] | {"undecided": figures["undecided"]}
    if summary.no_label is not None:
        verdicts["no label"] = summary.no_label
    if SCREENED in summary.outcomes:
        verdicts[SCREENED] = summary.outcomes[SCREENED]
    yield f"Rows: {summary.rows:,} ({_listed(verdicts)}). Written: {figures['kept']:,}."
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
