import sys
from argparse import ArgumentParser
from typing import Any

import msgspec
from django.conf import settings
from django.core.management.base import CommandError

from classifier.formats import path_sources
from classifier.formats.tables import marks
from classifier.management.base import WenbaiCommand, add_file_arguments, read_options
from classifier.models import Project
from classifier.models.projects import NAME_LENGTH
from classifier.services.imports import imports
from classifier.services.imports.reading import ReadLog
from classifier.services.imports.same_works import SameWorks, incoming_books
from classifier.services.imports.storing import ImportParams


class Command(WenbaiCommand):
    help = "Import files, folders or zips into a project's corpus."

    def add_arguments(self, parser: ArgumentParser) -> None:
        reading = add_file_arguments(parser)
        reading.add_argument(
            "--drop-columns", action="store_true", help="keep only the text, label, title and source"
        )
        parser.add_argument(
            "--dry-run", action="store_true", help="store nothing, and print each row as JSON"
        )
        parser.add_argument("--project", type=int, metavar="ID", help="the number in the project's address")
        parser.add_argument(
            "--corpus", metavar="NAME", help="made if it is new; named after the first file by default"
        )
        parser.add_argument(
            "--split",
            choices=["train", "test", "mixed"],
            default="train",
            help="the set that the rows join; mixed puts one in five in the test set (default: train)",
        )
        parser.add_argument(
            "--duplicates",
            choices=["skip", "keep"],
            default="skip",
            help="what to do with a row that repeats another's text and label (default: skip)",
        )
        parser.add_argument(
            "--conflicts",
            choices=["keep", "first", "skip"],
            default="keep",
            help="what to do with a text that has different labels; first keeps the first (default: keep)",
        )
        parser.add_argument(
            "--same-work",
            choices=["refuse", "replace", "keep"],
            default="refuse",
            help="what to do with a book that has the name of one of the project's works",
        )
        parser.add_argument(
            "--discard-edits", action="store_true", help="replace a work even if edits or labels are lost"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        self.report(self._print_rows(options) if options["dry_run"] else self._import(options))

    def _print_rows(self, options: dict[str, Any]) -> ReadLog:
        log = ReadLog()
        for record in log.records(path_sources(options["files"]), read_options(options), settings.LIMITS):
            row: dict[str, object] = (
                {"labels": record.labels} if options["multi_label"] else {"label": record.label or None}
            )
            row["text"] = record.text
            optional = {"title": record.title, "source": record.source, "columns": record.columns}
            row |= {name: value for name, value in optional.items() if value}
            if record.model is not None:
                row[marks.LABELLER_COLUMN] = marks.model_cell(record.model)
            if record.was_picked:
                row[marks.PICKED_COLUMN] = True
            sys.stdout.buffer.write(msgspec.json.encode(row) + b"\n")
        return log

    def _import(self, options: dict[str, Any]) -> ReadLog:
        if options["project"] is None:
            raise CommandError("Name the project with --project ID, or use --dry-run.")
        project = Project.objects.filter(pk=options["project"]).first()
        if not project:
            raise CommandError(f"There is no project {options['project']}.")
        sources = list(path_sources(options["files"]))
        name = (options["corpus"] or options["files"][0].resolve().name)[:NAME_LENGTH]
        corpus = project.corpora.filter(name=name).first()
        same_works = SameWorks(project, corpus, incoming_books(sources, read_options(options)))
        if options["same_work"] == "replace":
            home = None if options["corpus"] or corpus else same_works.home()
            name = home.name if home else name
            if not options["discard_edits"]:
                _require_no_losses(same_works)
        params = ImportParams(
            split=options["split"],
            duplicates=options["duplicates"],
            conflicts=options["conflicts"],
            same_work=options["same_work"],
            seen_works=same_works.token,
        )
        import_, log = imports.import_now(
            project,
            user=None,
            corpus_name=name,
            sources=sources,
            options=read_options(options),
            params=params,
        )
        self.stdout.write(f"Imported {import_.rows_added:,} rows into “{name}”.")
        self._report_works(same_works, params)
        if log.model_labelled:
            self.stdout.write(
                f"Model-labelled rows in the files: {log.model_labelled:,}. They stay model-labelled."
            )
        if log.picked:
            self.stdout.write(
                f"Picked rows in the files: {log.picked:,}. They stay picked, in the training set."
            )
        return log

    def _report_works(self, same_works: SameWorks, params: ImportParams) -> None:
        new_names = same_works.new_names(params.same_work)
        for work in same_works.works:
            if params.same_work == "replace":
                self.stdout.write(
                    f"Replaced “{work.name}”. Labels passed on: {work.labelled_count():,}. "
                    f"Chapters whose edits or labels were lost: {len(work.losses()):,}."
                )
            else:
                self.stdout.write(f"Kept “{work.name}”. The new book is “{new_names[work.name]}”.")


def _require_no_losses(same_works: SameWorks) -> None:
    lost = [f"{work.name} {row.title}" for work in same_works.works for row in work.losses()]
    if lost:
        raise CommandError(
            "Replacing would lose the edits or labels of these chapters. Add --discard-edits to go on.\n"
            + "\n".join(lost)
        )
