"""The `evaluate` command, which tests a model on labelled files."""

import json
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from classifier.engine.evaluation.metrics import scores
from classifier.engine.evaluation.significance import MIN_MEASURED_ROWS
from classifier.engine.evaluation.testing import LEAVE_OUT
from classifier.engine.scoring.model import Model
from classifier.formats import path_sources
from classifier.management.base import (
    WenbaiCommand,
    add_file_arguments,
    add_model_argument,
    load_model,
    read_options,
)
from classifier.services.imports.reading import ReadLog
from classifier.services.reports.quick_reports import QuickReport, quick_report

_LEFT_OUT = {
    "left_out": "Rows left out",
    "model_labelled_left_out": "Model-labelled, left out",
    "picked_left_out": "Picked, left out",
}
_SHARES = {
    "accuracy": "Accuracy on all rows",
    "coverage": "Share decided",
    "accuracy_decided": "Accuracy on decided rows",
    "macro_f1": "Macro-F1",
}


class Command(WenbaiCommand):
    help = "Test a model on labelled files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        add_model_argument(parser)
        parser.add_argument("--json", action="store_true")
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="LABEL=CLASS",
            help="count a label as one of the model's classes; LABEL= leaves its rows out",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        model = load_model(options["model"])
        mapping = dict(_label_and_class(text, model) for text in options["map"])
        log = ReadLog()
        examples = log.test_examples(path_sources(options["files"]), read_options(options), settings.LIMITS)
        report = quick_report(model, examples, mapping=mapping, limits=settings.LIMITS)
        self.report(log)
        if report.unmapped:
            raise CommandError(
                f"The model does not know these labels: {', '.join(report.unmapped[:20])}. "
                f"Its classes are {', '.join(model.labels)}. "
                f"Map each label, as in --map {report.unmapped[0]}={model.labels[0]}"
            )
        figures = _figures(report, log)
        self.stdout.write(json.dumps(figures, ensure_ascii=False) if options["json"] else _as_text(figures))


def _label_and_class(text: str, model: Model) -> tuple[str, str]:
    label, equals, target = text.rpartition("=")
    if not equals or target not in (*model.labels, LEAVE_OUT):
        raise CommandError(
            f"--map {text}: write LABEL=CLASS, where CLASS is one of {', '.join(model.labels)}."
        )
    return label, target


def _figures(report: QuickReport, log: ReadLog) -> dict[str, Any]:
    return scores(report.evaluation) | {
        "seen": report.seen,
        "held_out_accuracy": report.held_out_accuracy,
        "left_out": report.left_out,
        "model_labelled_left_out": log.model_labelled,
        "picked_left_out": log.picked,
    }


def _warning_of_seen_rows(figures: dict[str, Any]) -> list[str]:
    if not figures["seen"]:
        return []
    lines = [
        f"The model learned from {figures['seen']:,} of these {figures['rows']:,} rows, "
        "so the figures below are no test of it."
    ]
    if figures["held_out_accuracy"] is not None:
        lines.append(
            f"On rows held out of its training, its accuracy was {figures['held_out_accuracy']:.2%}."
        )
    return [*lines, ""]


def _as_text(figures: dict[str, Any]) -> str:
    lines = _warning_of_seen_rows(figures)
    lines.append(f"{'Rows':26}{figures['rows']}")
    lines += [f"{title:26}{figures[name]}" for name, title in _LEFT_OUT.items() if figures[name]]
    if figures["rows"] < MIN_MEASURED_ROWS:
        lines.append(f"An accuracy is given from {MIN_MEASURED_ROWS} rows up.")
    else:
        shares = {title: figures[name] for name, title in _SHARES.items() if figures[name] is not None}
        lines += [f"{title:26}{share:.2%}" for title, share in shares.items()]
    lines += ["", "    total    right    wrong undecided  class"]
    lines += [
        "{total:9}{right:9}{wrong:9}{undecided:10}  {label}".format(**row) for row in figures["classes"]
    ]
    return "\n".join(lines)
