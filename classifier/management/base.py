"""What Wenbai's commands share: clean errors, and their arguments for models and files."""

import errno
import os
import re
import signal
import sys
from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import django
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from classifier.common.errors import InputError
from classifier.common.label_sets import LabelSetExample
from classifier.common.messages import LabelSetMessage, Message, Template
from classifier.engine.examples import Example
from classifier.engine.multi_label.model import AnyModel, as_single_label
from classifier.engine.scoring.model import Model
from classifier.formats import ReadOptions, SeveralLabelsError, path_sources
from classifier.library.classifiers import AnyClassifier, from_source, model_in
from classifier.management.wildcards import ExpandWildcards
from classifier.services.imports.reading import ReadLog
from classifier.workflows import built_in

_NAME_THE_KIND = (
    "Add --multi-label if a row may have several labels. Add --single-label if each row has one, "
    "such as a class with a comma in its name."
)
# What a notice's "say so" means on the command line.
_FLAG_HINTS: dict[Template, str] = {
    LabelSetMessage.BLANK_ROWS: "--empty-labels none",
    LabelSetMessage.EMPTY_SETS: "--empty-labels unlabelled",
    LabelSetMessage.NEVER_SEVERAL: "--label-separator",
    LabelSetMessage.LABEL_COLUMNS_READ: "--label-columns chooses others",
}


class WenbaiCommand(BaseCommand):
    # The checks would import every page, which slows a command that needs none.
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {"--version", "--verbosity", "--settings", "--pythonpath", "--traceback"}
    suppressed_base_arguments |= {"--no-color", "--force-color"}

    def run_from_argv(self, argv: list[str]) -> None:
        # Being told to stop, or losing the terminal, then cleans up as Ctrl-C does.
        for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
            stop = getattr(signal, name, None)  # Each system has only some of them.
            if stop and signal.getsignal(stop) == signal.SIG_DFL:
                signal.signal(stop, signal.default_int_handler)
        super().run_from_argv(argv)

    def execute(self, *args: Any, **options: Any) -> None:
        self.stderr.style_func = None
        _imply_multi_label(options)
        try:
            super().execute(*args, **options)
            sys.stdout.flush()
        except SeveralLabelsError as error:
            raise CommandError(f"{error} {_NAME_THE_KIND}") from error
        except InputError as error:
            raise CommandError(error) from error
        except OSError as error:
            if _is_broken_pipe(error):
                # The reader has gone, as `head` does. Python would complain when it next flushed.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                sys.exit(1)
            path = error.filename2 or error.filename  # When a draft cannot replace a result, name the result.
            raise CommandError(f"{path}: {error.strerror}" if path else error) from error
        except KeyboardInterrupt:
            sys.exit(130)

    def examples(
        self,
        options: dict[str, Any],
        *,
        and_unlabelled: bool = False,
        needs_labels: bool = True,
        picked: set[str] | None = None,
    ) -> Iterator[Example]:
        """Yield the rows to train on. `picked` receives a picked example's text before it is yielded."""
        log = ReadLog()
        yield from log.training_examples(
            path_sources(options["files"]),
            read_options(options),
            settings.LIMITS,
            and_unlabelled=and_unlabelled,
            needs_labels=needs_labels,
            picked=picked,
        )
        self._report_training_rows(log)

    def label_set_examples(
        self, options: dict[str, Any], *, needs_labels: bool = True, picked: set[str] | None = None
    ) -> Iterator[LabelSetExample]:
        """Yield every row, labelled or not, to train a multi-label model on."""
        log = ReadLog()
        yield from log.training_label_sets(
            path_sources(options["files"]),
            read_options(options),
            settings.LIMITS,
            needs_labels=needs_labels,
            picked=picked,
        )
        self._report_training_rows(log)

    def _report_training_rows(self, log: ReadLog) -> None:
        self.report(log)
        if log.model_labelled:
            self.stderr.write(f"Model-labelled rows, which count as unlabelled: {log.model_labelled:,}")

    def report(self, log: ReadLog) -> None:
        for remark in log.remarks:
            notice = remark.values.get("notice")
            hint = _FLAG_HINTS.get(notice.template) if isinstance(notice, Message) else None
            self.stderr.write(f"{remark} ({hint})" if hint else str(remark))
        if log.skipped:
            self.stderr.write(f"Rows skipped: {log.skipped}")


def _is_broken_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename:
        return True  # Windows reports a write to a closed pipe as an invalid argument.
    return isinstance(error, BrokenPipeError)


def add_model_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default=built_in.DEFAULT,
        metavar="M",
        help="a model file, a stored model's id, 'registers' or 'classic'",
    )


def load_classifier(name: str) -> AnyClassifier:
    """Open the model that --model names: a built-in one, a stored one's id, or a file."""
    if name in built_in.PATHS:
        return from_source(name)
    if name.isdecimal() and not Path(name).exists():
        django.setup()  # `classify` starts without it.
        from classifier.models import TrainedModel
        from classifier.services.db.storage import read_whole

        stored = TrainedModel.objects.filter(pk=name).first()
        if not stored:
            raise CommandError(f"There is no stored model {name}, and no file of that name.")
        return from_source(read_whole(stored.file), settings.LIMITS)
    try:
        return from_source(Path(name).read_bytes(), settings.LIMITS)
    except InputError as error:
        raise CommandError(f"{name}: {error}") from error


def load_any_model(name: str) -> AnyModel:
    return model_in(load_classifier(name))


def load_model(name: str) -> Model:
    """Open the model that --model names, for a command that cannot use a multi-label one."""
    return as_single_label(load_any_model(name), name)


def add_file_arguments(parser: ArgumentParser) -> Any:
    """Add the arguments for files of labelled rows, and return their "reading" group."""
    parser.add_argument(
        "files", nargs="+", action=ExpandWildcards, metavar="FILE", help="a file, folder, zip or tar"
    )
    group = add_reading_arguments(parser, "text", "label", "title", "source")
    group.add_argument(
        "--label-from",
        choices=["column", "folder", "file", "sheet", "header", "none"],
        help="where each row's label comes from; with header, each column is a class",
    )
    group.add_argument("--label", help="one label for every row")
    _add_label_set_arguments(parser)
    return group


def _add_label_set_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("several labels to a row")
    kind = group.add_mutually_exclusive_group()
    kind.add_argument(
        "--multi-label", action="store_true", default=None, help="a row may have any number of labels"
    )
    kind.add_argument(
        "--single-label",
        action="store_false",
        default=None,
        dest="multi_label",
        help="each row has one label, even if it has a comma",
    )
    group.add_argument(
        "--label-separator",
        metavar="S",
        help="what stands between a cell's labels, or the word space, newline or none",
    )
    group.add_argument(
        "--label-columns",
        type=re.compile("[,，]").split,
        metavar="A,B",
        help="the columns that each hold one label, or say yes or no for one",
    )
    group.add_argument(
        "--empty-labels",
        choices=["none", "unlabelled"],
        help="whether a row without a label has none of them, or is not labelled yet",
    )


def _imply_multi_label(options: dict[str, Any]) -> None:
    """Take a flag that says how to read several labels to mean that there may be several."""
    for name in ("label_separator", "label_columns", "empty_labels"):
        if options.get(name):
            if options["multi_label"] is False:
                flag = "--" + name.replace("_", "-")
                raise CommandError(f"{flag} is for several labels to a row, so leave out --single-label.")
            options["multi_label"] = True


def add_reading_arguments(parser: ArgumentParser, *roles: str) -> Any:
    """Add the "reading" group, with a --ROLE-column for each role, and return it."""
    group = parser.add_argument_group("reading", "Each is worked out from the file unless given.")
    group.add_argument("--encoding", help="such as utf-8, gb18030 or big5")
    group.add_argument("--separator", help="what stands between columns, or the word tab")
    group.add_argument(
        "--header", action=BooleanOptionalAction, help="whether the first row names the columns"
    )
    group.add_argument(
        "--header-row", type=int, metavar="N", help="the number of the row that names the columns"
    )
    group.add_argument(
        "--sheet", action="append", dest="sheets", metavar="NAME", help="a sheet to read; repeat it for more"
    )
    for role in roles:
        group.add_argument(f"--{role}-column", metavar="COLUMN", help="a name, or a number from 1")
    group.add_argument(
        "--plain",
        choices=["lines", "document", "chapters"] if "source" in roles else ["lines", "document"],
        help="read a text file as this, even if it looks like a table",
    )
    switch: dict[str, Any] = {"action": "store_true", "default": None}
    group.add_argument("--mark-bad-bytes", **switch, help="go on past bytes that do not fit the encoding")
    group.add_argument("--skip-unreadable", **switch, help="go on without a file that cannot be read")
    return group


def read_options(options: dict[str, Any]) -> ReadOptions:
    given = {field.name: options.get(field.name) for field in fields(ReadOptions)}
    return ReadOptions(**{name: value for name, value in given.items() if value is not None})
