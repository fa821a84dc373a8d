import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from dataclasses import replace
from math import inf
from typing import Any

import msgspec
from django.conf import settings

import classifier
from classifier.engine.scoring.model import Model
from classifier.engine.study.group_by import GroupBy
from classifier.engine.study.grouped_profile import grouped_profile
from classifier.engine.study.passages import Contents
from classifier.engine.study.profile import profile
from classifier.formats import path_sources
from classifier.formats.book_files import are_tables
from classifier.management.base import WenbaiCommand, add_model_argument, load_model
from classifier.management.books import (
    add_book_arguments,
    add_out_argument,
    books_in,
    check_out,
    read_options,
    show,
)
from classifier.presenters.study.profile_by_column import GroupedExhibit
from classifier.presenters.study.profile_exhibit import ProfileExhibit
from classifier.workflows.degree_scale import degree_scale
from classifier.workflows.studying.books import book_passages
from classifier.workflows.studying.tables import TableFiles


class Command(WenbaiCommand):
    help = "Measure the share of every class, and the degree of 文言, by chapter or by a table's column."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_book_arguments(parser)
        add_model_argument(parser)
        add_out_argument(parser)
        parser.add_argument(
            "--front-matter",
            action="store_true",
            help="give the text before the first chapter a JSON line too, numbered 0",
        )
        group = parser.add_argument_group("a table of documents")
        group.add_argument(
            "--by", action="append", default=[], metavar="COLUMN", help="group by it; may be given twice"
        )
        group.add_argument(
            "--bin", default="", metavar="WIDTH", help="such as 10 for decades, or 6m for months"
        )
        group.add_argument(
            "--interval-unit",
            default="",
            metavar="COLUMN",
            help="documents that agree in it, such as the author, are one unit of the intervals",
        )
        group.add_argument("--text-column", metavar="COLUMN", help="a name, or a number from 1")

    def handle(self, *args: Any, **options: Any) -> None:
        model = load_model(options["model"])
        by = GroupBy(options["by"], options["bin"], options["interval_unit"])
        asks_for_table = by.needed_columns or by.bin or options["text_column"]
        if asks_for_table or are_tables(
            path_sources(options["files"]), read_options(options), settings.LIMITS
        ):
            self._profile_tables(model, by, options)
        else:
            self._profile_books(model, options)

    def _profile_books(self, model: Model, options: dict[str, Any]) -> None:
        contents = Contents(is_bounded=False)
        result = profile(model, degree_scale(), book_passages(books_in(options), contents), contents)
        show(ProfileExhibit(result, str).exhibit(options["model"], classifier.__version__), options)
        for part in result.front_matter:
            self.stderr.write(f"Listed apart: {part.work} {part.heading} ({part.characters:,} characters)")
        if options["json"]:
            chapters = (
                [*result.chapters, *result.front_matter] if options["front_matter"] else result.chapters
            )
            _write_lines(sorted(chapters, key=lambda chapter: chapter.key))

    def _profile_tables(self, model: Model, by: GroupBy, options: dict[str, Any]) -> None:
        check_out(options)
        reading = replace(read_options(options), text_column=options["text_column"])
        tables = TableFiles(path_sources(options["files"]), reading, settings.LIMITS)
        result = grouped_profile(model, degree_scale(), tables.documents(by), by, max_listed=inf)
        grouped = GroupedExhibit(result, group_address=str, document_address=str)
        exhibit = grouped.exhibit(options["model"], classifier.__version__)
        exhibit.notices += map(str, tables.notices)
        if not by.columns:
            exhibit.notices.append(
                f"Group the documents with --by. The columns are: {', '.join(tables.columns)}"
            )
        exhibit.findings += grouped.lines()
        show(exhibit, options, csv_table="groups" if by.columns else "documents")
        if options["json"]:
            _write_lines(result.groups if by.columns else result.documents)


def _write_lines(lines: Iterable[msgspec.Struct]) -> None:
    sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(lines))
