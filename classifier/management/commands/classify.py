import sys
from argparse import ArgumentParser, BooleanOptionalAction
from concurrent.futures import BrokenExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from django.conf import settings
from django.core.management.base import CommandError

from classifier import __version__
from classifier.common.messages import Message
from classifier.engine.documents.pieces import Unit, classify_document
from classifier.engine.multi_label.model import AnyModel, MultiLabelModel
from classifier.formats import NO_COLUMN, path_sources, read_lines, read_text
from classifier.formats.files.pipes import held_input, open_input
from classifier.formats.files.sources import ARCHIVE_NAME, COMPRESSED_NAME
from classifier.formats.registry import BINARY_SUFFIXES, DATA_SUFFIXES, MARKUP_SUFFIXES
from classifier.library.classifiers import model_digest, model_in
from classifier.management.base import (
    WenbaiCommand,
    add_model_argument,
    add_reading_arguments,
    load_classifier,
    read_options,
)
from classifier.management.reading import print_notice
from classifier.workflows import built_in
from classifier.workflows.filtering.workers import Workers

_TABLE_OPTIONS = (
    "out",
    "keep",
    "min_probability",
    "bare",
    "shares",
    "min_share",
    "passages",
    "max_unreadable",
    "rejected",
    "summary",
    "by",
    "sample",
    "text_column",
    "title_column",
    "separator",
    "header",
    "header_row",
    "sheets",
    "skip_unreadable",
    "plain",
)
_RANGES = {
    "jobs": (1, 61 if sys.platform == "win32" else 1024),
    "min_probability": (0, 1),
    "min_share": (0, 1),
    "max_unreadable": (0, 1),
    "passages": (1, 10**6),
    "sample_size": (1, 10**5),
    "seed": (0, 2**31),
}


class Command(WenbaiCommand):
    help = "Write a JSON verdict for each line or sentence of a file, or add verdicts to a table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="standard input if left out")
        add_model_argument(parser)
        parser.add_argument(
            "--jobs", type=int, default=1, metavar="N", help="how many processes to use (default: 1)"
        )
        group = parser.add_argument_group("one long text")
        group.add_argument(
            "--document", action="store_true", help="take FILE as one text, and judge each sentence"
        )
        group.add_argument("--clauses", action="store_true", default=None, help="judge each clause instead")
        group.add_argument(
            "--neighbours",
            action=BooleanOptionalAction,
            help="let the sentences round each one sway its verdict (on by default)",
        )
        group = parser.add_argument_group(
            "a table or a folder",
            "With any of these, FILE is read as a table, and its rows are written back with their verdicts. "
            "The reading options do that too, except --encoding and --mark-bad-bytes.",
        )
        group.add_argument(
            "--out",
            type=Path,
            metavar="PATH",
            help="the file to write, or the folder if FILE is a folder or zip",
        )
        group.add_argument(
            "--keep",
            action="append",
            type=_as_typed,
            metavar="LABEL",
            help="write only the rows that have this label; with a multi-label model, it may be repeated",
        )
        group.add_argument(
            "--min-probability",
            type=float,
            metavar="P",
            help="with --keep: the lowest probability to keep, from 0 to 1",
        )
        group.add_argument("--bare", action="store_true", default=None, help="with --keep: add no columns")
        group.add_argument(
            "--shares",
            action="store_true",
            default=None,
            help="add each long text's share of every class, and its degree of 文言",
        )
        group.add_argument(
            "--min-share",
            type=float,
            metavar="S",
            help="with --keep: keep a text if the class has this share of its characters, from 0 to 1",
        )
        group.add_argument(
            "--passages",
            type=int,
            nargs="?",
            const=10,
            metavar="N",
            help="with --keep: cut each text down to the class's passages of at least N characters "
            "(default: 10)",
        )
        group.add_argument(
            "--max-unreadable",
            type=float,
            metavar="S",
            help="the share of a file's rows that may be dropped as unreadable "
            "(default: 0.01 with --keep, or else 0)",
        )
        group.add_argument(
            "--rejected", type=Path, metavar="PATH", help="write the other rows here, with their reasons"
        )
        group.add_argument(
            "--summary", type=Path, metavar="PATH", help="write the run's counts here, as JSON"
        )
        group.add_argument(
            "--by",
            action="append",
            type=_as_typed,
            metavar="FIELD",
            help="count rows by this field too, such as meta.site",
        )
        group.add_argument(
            "--sample", type=Path, metavar="PATH", help="write random kept rows to this .jsonl, .csv or .xlsx"
        )
        group.add_argument(
            "--sample-size", type=int, default=100, metavar="N", help="how many rows to sample (default: 100)"
        )
        group.add_argument(
            "--seed", type=int, default=0, metavar="N", help="another number draws another sample"
        )
        group.add_argument(
            "--progress",
            action=BooleanOptionalAction,
            help="show a progress bar (on by default in a terminal)",
        )
        add_reading_arguments(parser, "text", "title")

    def handle(self, *args: Any, file: str, document: bool, **options: Any) -> None:
        as_table = any(options[name] is not None for name in _TABLE_OPTIONS)
        if document and as_table:
            raise CommandError("--document writes JSON lines to standard output, and takes no table options.")
        if not document and (options["clauses"] or options["neighbours"] is not None):
            raise CommandError("--clauses and --neighbours go with --document.")
        for name, (least, most) in _RANGES.items():
            if options[name] is not None and not least <= options[name] <= most:
                raise CommandError(f"--{name.replace('_', '-')} must be between {least} and {most}.")
        classifier = load_classifier(options["model"])
        try:
            with Workers(partial(model_in, classifier), options["jobs"]) as workers:
                if document:
                    _classify_document(workers.model, file, options)
                elif as_table or Path(file).is_dir():
                    self._classify_tables(workers, file, options, model_digest(classifier))
                else:
                    self._classify_lines(workers, file, options["encoding"], bool(options["mark_bad_bytes"]))
        except BrokenExecutor as error:
            raise CommandError(
                "A process was killed, perhaps for want of memory. Try fewer --jobs."
            ) from error

    def _classify_tables(self, workers: Workers, file: str, options: dict[str, Any], digest: str) -> None:
        # Lines are the common case, and should not wait for these.
        from classifier.management import filtering
        from classifier.workflows.annotating.annotations import AnnotationParams
        from classifier.workflows.annotating.judges import fitted
        from classifier.workflows.annotating.text_column import without_guessed_title
        from classifier.workflows.filtering import reports
        from classifier.workflows.filtering.pipeline import FilterParams
        from classifier.workflows.filtering.places import Places
        from classifier.workflows.filtering.run import FilterRun
        from classifier.workflows.filtering.summary import SummaryParams

        out = None if str(options["out"]) == "-" else options["out"]
        rejected = options["rejected"]
        keep, *also_keep = dict.fromkeys(options["keep"] or [None])
        asked = AnnotationParams(
            keep=keep,
            also_keep=tuple(also_keep),
            min_probability=options["min_probability"],
            add_columns=not options["bare"],
            shares=bool(options["shares"]),
            min_share=options["min_share"],
            passages=options["passages"] or 0,
            screen=not (rejected or options["summary"] or options["by"]),
        )
        wanted = fitted(workers.model, asked)
        for remark in wanted.remarks:
            self.stderr.write(str(remark))
        reading = read_options(options)
        if wanted.is_by_sentence:  # Offsets and shares are of the text alone.
            reading = replace(reading, title_column=NO_COLUMN)
        elif options["model"] in built_in.PATHS:
            reading = without_guessed_title(reading)
        summary = SummaryParams(
            by=tuple(dict.fromkeys(options["by"] or ())),
            sample=options["sample_size"] if options["sample"] else 0,
            seed=options["seed"],
        )
        params = FilterParams(
            wanted,
            reading,
            settings.LIMITS,
            summary,
            with_rejected=bool(rejected),
            max_unreadable=options["max_unreadable"],
        )
        other_files = [path for path in (Path(file), out, rejected) if path]
        filtering.check_reports(options["summary"], options["sample"], other_files)
        places = Places(Path(file), out, rejected, stamp=f"{__version__} {digest} {params}")
        filtering.check_places(places)
        results = out, rejected, options["summary"], options["sample"]
        with (
            filtering.naming_earlier_results(results, self.stderr.write),
            closing(filtering.ProgressBar(self.stderr.write, is_shown=options["progress"])) as progress,
        ):
            run = FilterRun(places, params, workers, progress)
            run.classify()
        if options["summary"]:
            reports.write_summary(run, options["summary"])
        if options["sample"]:
            reports.write_sample(run.summary, wanted, options["sample"])
        self.stderr.write("\n".join(filtering.in_words(run)))
        if run.failed and not reading.skip_unreadable:
            raise CommandError(f"Files that could not be read, and have no result: {len(run.failed):,}.")

    def _classify_lines(
        self, workers: Workers, file: str, encoding: str | None, mark_bad_bytes: bool
    ) -> None:
        suffix = Path(file).suffix.lower()
        if suffix in BINARY_SUFFIXES or ARCHIVE_NAME.search(file) or COMPRESSED_NAME.search(file):
            raise CommandError(
                f"{file} is not a file of lines. Add --out PATH for a table, or --document for one text."
            )
        if suffix in DATA_SUFFIXES:
            self.stderr.write(
                "Each whole line is taken as a text. To classify one column of a table, add --out PATH."
            )
        elif suffix in MARKUP_SUFFIXES:
            self.stderr.write(
                "Each line is taken as a text, with its tags. To take them out, add --document."
            )
        refused = 0
        marked: list[int] = []
        on_marked = marked.append if mark_bad_bytes else None
        with open_input(file) as stream:
            parts = read_lines(stream, encoding=encoding, limits=settings.LIMITS, on_marked=on_marked)
            for verdicts, errors in workers.map(_verdict_lines, parts):
                refused += errors
                sys.stdout.buffer.write(verdicts)
                sys.stdout.buffer.flush()
        if marked:
            self.stderr.write(f"Bad bytes that were marked: {sum(marked):,}.")
        if refused:
            raise CommandError(
                f'Lines that could not be classified: {refused}. Their verdicts have an "error".'
            )


def _as_typed(argument: str) -> str:
    """Return the argument with any bytes that an ASCII locale could not decode read as UTF-8."""
    return argument.encode(errors="surrogateescape").decode()


def _classify_document(model: AnyModel, file: str, options: dict[str, Any]) -> None:
    if isinstance(model, MultiLabelModel):
        raise CommandError("--document gives each sentence one class, so it needs a single-label model.")
    if Path(file).is_dir():
        raise CommandError(f"--document takes one file, and {file} is a folder.")
    source = (
        held_input(sys.stdin.buffer, settings.LIMITS)
        if file == "-"
        else next(iter(path_sources([Path(file)])))
    )
    text = read_text(
        source,
        encoding=options["encoding"],
        mark_bad_bytes=bool(options["mark_bad_bytes"]),
        limits=settings.LIMITS,
        on_notice=print_notice,
    )
    unit: Unit = "clause" if options["clauses"] else "sentence"
    document = classify_document(model, text, unit=unit, neighbours=options["neighbours"] is not False)
    sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(document.verdicts()))


def _verdict_lines(model: AnyModel, lines: list[str | Message]) -> tuple[bytes, int]:
    """Return the verdicts as JSON Lines, and the number of lines that the reader had refused."""
    refused = []
    if set(map(type, lines)) != {str}:  # This is quicker than the search, which is seldom needed.
        refused = [place for place, line in enumerate(lines) if isinstance(line, Message)]
    texts: list[Any] = lines.copy()
    for place in refused:
        texts[place] = ""
    verdicts = model.classify(texts)
    for place in refused:
        verdicts[place].reason = "error"
        verdicts[place].error = str(lines[place])
    return msgspec.json.Encoder().encode_lines(verdicts), len(refused)
