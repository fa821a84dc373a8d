import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import msgspec
from django.conf import settings
from django.core.management.base import CommandError

from classifier.common.messages import Message
from classifier.common.whole_files import whole_file
from classifier.engine.proofreading.marks import LEVELS
from classifier.formats import read_lines
from classifier.formats.compositions import ClassOptions
from classifier.formats.files.pipes import open_input
from classifier.formats.files.sources import ARCHIVE_NAME, COMPRESSED_NAME
from classifier.formats.registry import BINARY_SUFFIXES, DATA_SUFFIXES
from classifier.management.base import WenbaiCommand
from classifier.management.reading import words_in
from classifier.management.writing import check_destination
from classifier.workflows.marking.built_in_proofreader import built_in_proofreader


class Command(WenbaiCommand):
    help = "Mark the 白话 words in each line of 文言, or in a class's compositions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="standard input if left out")
        parser.add_argument(
            "--strictness", choices=LEVELS, default="normal", help="strict marks the most (default: normal)"
        )
        parser.add_argument(
            "--allow", type=Path, metavar="FILE", help="a list of words that are never marked"
        )
        parser.add_argument("--encoding", help="such as utf-8, gb18030 or big5")
        group = parser.add_argument_group(
            "a class", "FILE is a document, a folder or zip of them, or a sheet."
        )
        group.add_argument("--out", type=Path, metavar="PATH", help="a folder or .zip; or a .docx or .xlsx")
        group.add_argument("--text-column", metavar="COLUMN", help="a name, or a number from 1")
        group.add_argument("--name-column", metavar="COLUMN", help="a name, or a number from 1")
        group.add_argument(
            "--language",
            choices=["zh", "en"],
            default="zh",
            help="the language of the comments and the table (default: zh)",
        )

    def handle(self, *args: Any, file: str, out: Path | None, allow: Path | None, **options: Any) -> None:
        allowed = words_in([allow]) if allow else ()
        if out and file == "-":
            raise CommandError("--out needs a file or folder to read.")
        if out:
            self._mark_class(Path(file), out, allowed, options)
            return
        is_packed = ARCHIVE_NAME.search(file) or COMPRESSED_NAME.search(file) or Path(file).is_dir()
        names_a_column = options["text_column"] or options["name_column"]
        if is_packed or names_a_column or Path(file).suffix.lower() in BINARY_SUFFIXES:
            raise CommandError(f"{file} is not to be read as lines. Add --out PATH to get marked copies.")
        if Path(file).suffix.lower() in DATA_SUFFIXES:
            self.stderr.write(
                "Each whole line is taken as a text. For one composition a row, add --out PATH."
            )
        self._proofread_lines(file, allowed, options)

    def _proofread_lines(self, file: str, allowed: tuple[str, ...], options: dict[str, Any]) -> None:
        refused = 0
        encoder = msgspec.json.Encoder()
        with open_input(file) as stream:
            for lines in read_lines(stream, encoding=options["encoding"], limits=settings.LIMITS):
                texts = [line if isinstance(line, str) else "" for line in lines]
                results: list[Any] = built_in_proofreader().proofread(texts, options["strictness"], allowed)
                for place, line in enumerate(lines):
                    if isinstance(line, Message):
                        problem = {"reason": "error", "error": str(line)}
                        results[place] = msgspec.to_builtins(results[place]) | problem
                        refused += 1
                sys.stdout.buffer.write(encoder.encode_lines(results))
                sys.stdout.buffer.flush()
        if refused:
            raise CommandError(
                f'Lines that could not be proofread: {refused}. Their results have an "error".'
            )

    def _mark_class(self, path: Path, out: Path, allowed: tuple[str, ...], options: dict[str, Any]) -> None:
        from classifier.workflows.marking.marked_files import marked_files

        reading = ClassOptions(options["encoding"], options["text_column"], options["name_column"])
        source, target = path.resolve(), out.resolve()
        if target in (source, source.parent) or source in target.parents:
            raise CommandError(f"{out} is where the compositions are. Choose another place for the copies.")
        with marked_files(
            [path],
            reading,
            allowed=allowed,
            limits=settings.LIMITS,
            strictness=options["strictness"],
            language=options["language"],
        ) as hand_back:
            suffix = out.suffix.lower()
            if suffix in (".zip", ".xlsx", ".docx"):
                check_destination(out)
                with whole_file(out) as stream:
                    hand_back.write(suffix[1:], stream)
            else:
                out.mkdir(parents=True, exist_ok=True)
                for name, content in hand_back.files():
                    with whole_file(out / name) as stream:
                        stream.write(content)
            for notice in hand_back.notices:
                self.stderr.write(str(notice))
            self.stderr.write(f"Compositions marked: {len(hand_back.compositions):,}")
