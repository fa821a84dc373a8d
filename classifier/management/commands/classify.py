import sys
from argparse import ArgumentParser, BooleanOptionalAction
from contextlib import nullcontext
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

import msgspec
from django.conf import settings
from django.core.management.base import CommandError

from classifier.engine.documents.pieces import Unit, classify_document
from classifier.engine.scoring.model import Model, Verdict
from classifier.errors import Message
from classifier.formats import Source, path_sources, read_lines, read_text
from classifier.formats.files.sources import ARCHIVE_NAME, COMPRESSED_NAME
from classifier.formats.registry import BINARY_SUFFIXES, DATA_SUFFIXES, MARKUP_SUFFIXES
from classifier.management.base import (
    WenbaiCommand,
    add_model_argument,
    add_reading_arguments,
    load_model,
    read_options,
)

_TABLE_OPTIONS = (
    "out",
    "keep",
    "min_probability",
    "bare",
    "shares",
    "text_column",
    "title_column",
    "separator",
    "header",
    "header_row",
    "skip_unreadable",
    "plain",
)


class Command(WenbaiCommand):
    help = "Write a JSON verdict for each line or sentence of a file, or add verdicts to a table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="standard input if left out")
        add_model_argument(parser)
        group = parser.add_argument_group("one long text")
        group.add_argument("--document", action="store_true", help="split it, and judge each sentence")
        group.add_argument("--clauses", action="store_true", default=None, help="judge each clause instead")
        group.add_argument(
            "--neighbours", action=BooleanOptionalAction, help="let them inform each piece (the default)"
        )
        group = parser.add_argument_group(
            "a table or a folder",
            "Any of these, or of the reading options but those for encodings, writes the file back.",
        )
        group.add_argument("--out", type=Path, metavar="PATH", help="a file, or a folder for a folder or zip")
        group.add_argument("--keep", metavar="LABEL", help="write only this class's rows")
        group.add_argument("--min-probability", type=float, metavar="P", help="for --keep, from 0 to 1")
        group.add_argument("--bare", action="store_true", default=None, help="for --keep: add no columns")
        group.add_argument(
            "--shares", action="store_true", default=None, help="add each long text's share of every class"
        )
        add_reading_arguments(parser, "text", "title")

    def handle(self, *args: Any, file: str, document: bool, **options: Any) -> None:
        as_table = any(options[name] is not None for name in _TABLE_OPTIONS)
        if document and as_table:
            raise CommandError("--document writes JSON lines to standard output, and takes no table options.")
        if not document and (options["clauses"] or options["neighbours"] is not None):
            raise CommandError("--clauses and --neighbours go with --document.")
        model = load_model(options["model"])
        if document:
            _document(model, file, options)
        elif as_table or Path(file).is_dir():
            self._tables(model, file, options)
        else:
            self._lines(model, file, options["encoding"], bool(options["mark_bad_bytes"]))

    def _tables(self, model: Model, file: str, options: dict[str, Any]) -> None:
        # Lines are the common case, and should not wait for these.
        from classifier.management.tables import classify_tables
        from classifier.services.batch.annotating import AnnotationParams

        if not 0 <= (options["min_probability"] or 0) <= 1:
            raise CommandError("--min-probability must be between 0 and 1.")
        params = AnnotationParams(
            options["keep"], options["min_probability"], not options["bare"], bool(options["shares"])
        ).checked(model)
        classify_tables(
            model,
            Path(file),
            _sources(file),
            options["out"],
            read_options(options),
            params,
            self.stderr.write,
        )

    def _lines(self, model: Model, file: str, encoding: str | None, mark_bad_bytes: bool) -> None:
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
        encoder = msgspec.json.Encoder()
        refused, marked = 0, list[int]()
        on_marked = marked.append if mark_bad_bytes else None
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as stream:
            for lines in read_lines(stream, encoding=encoding, limits=settings.LIMITS, on_marked=on_marked):
                verdicts, errors = _classify(model, lines)
                refused += errors
                sys.stdout.buffer.write(encoder.encode_lines(verdicts))
                sys.stdout.buffer.flush()
        if marked:
            self.stderr.write(f"Bad bytes that were marked: {sum(marked):,}.")
        if refused:
            raise CommandError(
                f'Lines that could not be classified: {refused}. Their verdicts have an "error".'
            )


def _sources(file: str) -> list[Source]:
    if file != "-":
        return list(path_sources([Path(file)]))
    content = sys.stdin.buffer.read(settings.LIMITS.upload_bytes + 1)
    if len(content) > settings.LIMITS.upload_bytes:
        raise CommandError("Standard input is too large to hold. Name the file instead.")
    return [Source("standard input", lambda: BytesIO(content))]


def _document(model: Model, file: str, options: dict[str, Any]) -> None:
    if Path(file).is_dir():
        raise CommandError(f"--document takes one file, and {file} is a folder.")
    text = read_text(
        _sources(file)[0],
        encoding=options["encoding"],
        mark_bad_bytes=bool(options["mark_bad_bytes"]),
        limits=settings.LIMITS,
        on_notice=partial(print, file=sys.stderr),
    )
    unit: Unit = "clause" if options["clauses"] else "sentence"
    found = classify_document(model, text, unit=unit, neighbours=options["neighbours"] is not False)
    sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(found.verdicts()))


def _classify(model: Model, lines: list[str | Message]) -> tuple[list[Verdict], int]:
    verdicts = model.classify([line if isinstance(line, str) else "" for line in lines])
    refused = [place for place, line in enumerate(lines) if isinstance(line, Message)]
    for place in refused:
        verdicts[place].reason, verdicts[place].error = "error", str(lines[place])
    return verdicts, len(refused)
