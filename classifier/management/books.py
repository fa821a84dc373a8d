"""What the commands that study books share."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.management.base import CommandError

from classifier.common.whole_files import whole_file
from classifier.formats import ReadOptions, path_sources
from classifier.formats.book_files import Book, read_books
from classifier.management.reading import print_notice
from classifier.management.wildcards import ExpandWildcards
from classifier.management.writing import check_destination
from classifier.workflows.studying.books import with_distinct_works

if TYPE_CHECKING:
    from classifier.presenters.study.exhibit import Exhibit


def add_book_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", action=ExpandWildcards, metavar="FILE", help="a book, or a folder or zip of them"
    )
    parser.add_argument("--json", action="store_true", help="write JSON")
    group = parser.add_argument_group("reading")
    group.add_argument("--encoding", help="such as utf-8, gb18030 or big5")
    group.add_argument(
        "--mark-bad-bytes", action="store_true", help="go on past bytes that do not fit the encoding"
    )
    group.add_argument(
        "--add-heading",
        action="append",
        default=[],
        metavar="TEXT",
        help="how a missed heading opens, perhaps after its line's number",
    )
    group.add_argument(
        "--drop-heading", action="append", default=[], metavar="TEXT", help="a line that is no heading"
    )


def add_out_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        metavar="PATH",
        help=".xlsx for every table, .csv for chapters or groups, .svg for a chart",
    )


def check_out(options: dict[str, Any]) -> None:
    """Refuse a bad --out. It is checked before any reading, which may take minutes."""
    out = options.get("out")
    if out:
        check_destination(out, options["files"])
        if out.suffix.lower() not in (".xlsx", ".csv", ".svg"):
            raise CommandError("--out must end in .xlsx, .csv or .svg.")


def read_options(options: dict[str, Any]) -> ReadOptions:
    return ReadOptions(
        encoding=options["encoding"],
        mark_bad_bytes=options["mark_bad_bytes"],
        add_headings="\n".join(options["add_heading"]),
        drop_headings="\n".join(options["drop_heading"]),
    )


def books_in(options: dict[str, Any]) -> Iterator[Book]:
    """Check --out, and read the books that the command names."""
    check_out(options)
    books = read_books(path_sources(options["files"]), read_options(options), settings.LIMITS, print_notice)
    return with_distinct_works(books)


def show(exhibit: "Exhibit", options: dict[str, Any], csv_table: str = "chapters") -> None:
    """Write the exhibit to --out, and print its notices and its findings."""
    if options["out"]:
        _write(exhibit, options["out"], csv_table)
    for notice in exhibit.notices:
        print(notice, file=sys.stderr)
    if not options["json"]:
        print(*exhibit.findings, "", exhibit.method, sep="\n")


def _write(exhibit: "Exhibit", out: Path, csv_table: str) -> None:
    """Write every table as .xlsx, one as .csv, or the first chart as .svg."""
    extension = out.suffix.lower().removeprefix(".")
    parts_by_extension = {"xlsx": ["all"], "csv": [csv_table], "svg": [part.name for part in exhibit.parts]}
    writers = (exhibit.writer(part, extension) for part in parts_by_extension[extension])
    write = next((writer for writer in writers if writer), None)
    if not write:
        raise CommandError("There is no chart for a single chapter or group.")
    with whole_file(out) as stream:
        write(stream)
