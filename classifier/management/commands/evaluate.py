"""The `evaluate` command, which tests a model on labelled files."""

import json
from argparse import ArgumentParser
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from classifier.common.label_sets import LabelSet
from classifier.engine.evaluation.metrics import scores
from classifier.engine.evaluation.multi_label.metrics import multi_label_scores
from classifier.engine.evaluation.significance import MIN_MEASURED_ROWS, spoils_test
from classifier.engine.evaluation.testing import LEAVE_OUT
from classifier.engine.multi_label.model import AnyModel, MultiLabelModel
from classifier.engine.scoring.model import Model
from classifier.formats import SeveralLabelsError, path_sources
from classifier.management.base import (
    WenbaiCommand,
    add_file_arguments,
    add_model_argument,
    load_any_model,
    read_options,
)
from classifier.services.imports.reading import ReadLog
from classifier.services.reports.multi_label.quick_reports import multi_label_quick_report
from classifier.services.reports.quick_reports import quick_report

_LEFT_OUT = {
    "left_out": "Rows left out",
    "unlabelled_left_out": "Unlabelled, left out",
    "model_labelled_left_out": "Model-labelled, left out",
    "picked_left_out": "Picked, left out",
}
_SHARES = {
    "accuracy": "Accuracy on all rows",
    "coverage": "Share decided",
    "accuracy_decided": "Accuracy on decided rows",
    "macro_f1": "Macro-F1",
}
_MULTI_LABEL_SHARES = {"micro_f1": "Micro-F1", "macro_f1": "Macro-F1", "exact_match": "Exactly right"}


class Command(WenbaiCommand):
    help = "Test a model on labelled files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        add_model_argument(parser)
        parser.add_argument("--json", action="store_true", help="write the figures as JSON")
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="LABEL=CLASS",
            help="count a label as one of the model's classes; LABEL= leaves it out",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        model = load_any_model(options["model"])
        mapping = dict(_label_and_class(text, model) for text in options["map"])
        if isinstance(model, MultiLabelModel):
            figures = self._multi_label_figures(model, mapping, options)
            as_text = _multi_label_text
        else:
            figures = self._single_label_figures(model, mapping, options)
            as_text = _single_label_text
        self.stdout.write(json.dumps(figures, ensure_ascii=False) if options["json"] else as_text(figures))

    def _single_label_figures(
        self, model: Model, mapping: dict[str, str], options: dict[str, Any]
    ) -> dict[str, Any]:
        if options["multi_label"]:
            raise CommandError("--multi-label needs a multi-label model. This one gives each text one label.")
        log = ReadLog(classes=[*model.labels, *mapping])
        examples = log.test_examples(path_sources(options["files"]), read_options(options), settings.LIMITS)
        try:
            report = quick_report(model, examples, mapping=mapping, limits=settings.LIMITS)
        except SeveralLabelsError as error:
            raise CommandError(
                f"{error} Choose a model that was trained with --multi-label, or add --single-label if each "
                "row has one label, such as a class with a comma in its name."
            ) from error
        self.report(log)
        if report.unmapped:
            raise CommandError(
                f"The model does not know these labels: {', '.join(report.unmapped[:20])}. "
                f"Its classes are {', '.join(model.labels)}. "
                f"Map each label, as in --map {report.unmapped[0]}={model.labels[0]}"
            )
        return scores(report.evaluation) | {
            "seen": report.seen,
            "held_out_accuracy": report.held_out_accuracy,
            "left_out": report.left_out,
            "model_labelled_left_out": log.model_labelled,
            "picked_left_out": log.picked,
        }

    def _multi_label_figures(
        self, model: MultiLabelModel, mapping: dict[str, str], options: dict[str, Any]
    ) -> dict[str, Any]:
        log = ReadLog()
        reading = path_sources(options["files"]), read_options(options), settings.LIMITS
        examples: Iterable[tuple[LabelSet, str]]
        if options["multi_label"] is False:
            examples = (((label,), text) for label, text in log.test_examples(*reading))
        else:
            examples = log.test_label_sets(*reading)
        report = multi_label_quick_report(model, examples, mapping=mapping, limits=settings.LIMITS)
        self.report(log)
        if report.unknown_labels:
            self.stderr.write(
                f"The model lacks these labels, so they count as missed: {', '.join(report.unknown_labels)}. "
                f"To leave one out, add --map {report.unknown_labels[0]}="
            )
        return multi_label_scores(report.evaluation) | {
            "unknown_labels": report.unknown_labels,
            "seen": report.seen,
            "held_out_micro_f1": report.held_out_micro_f1,
            "unlabelled_left_out": log.unlabelled,
            "model_labelled_left_out": log.model_labelled,
            "picked_left_out": log.picked,
        }


def _label_and_class(text: str, model: AnyModel) -> tuple[str, str]:
    label, equals, target = text.rpartition("=")
    if not equals or target not in (*model.labels, LEAVE_OUT):
        raise CommandError(
            f"--map {text}: write LABEL=CLASS, where CLASS is one of {', '.join(model.labels)}."
        )
    return label, target


def _opening_lines(figures: dict[str, Any], measure: str, held_out: float | None) -> list[str]:
    """Return any warning of rows that the model learned from, and the counts of rows."""
    lines = []
    if figures["seen"]:
        learned = f"The model learned from {figures['seen']:,} of these {figures['rows']:,} rows"
        if spoils_test(figures["seen"], figures["rows"]):
            lines.append(f"{learned}, so the figures below are no test of it.")
            if held_out is not None:
                lines.append(f"On rows held out of its training, its {measure} was {held_out:.2%}.")
        else:
            lines.append(f"{learned}, which may raise the figures below a little.")
        lines.append("")
    lines.append(f"{'Rows':26}{figures['rows']}")
    return lines + [f"{title:26}{figures[name]}" for name, title in _LEFT_OUT.items() if figures.get(name)]


def _single_label_text(figures: dict[str, Any]) -> str:
    lines = _opening_lines(figures, "accuracy", figures["held_out_accuracy"])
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


def _multi_label_text(figures: dict[str, Any]) -> str:
    lines = _opening_lines(figures, "micro-F1", figures["held_out_micro_f1"])
    if figures["rows"] < MIN_MEASURED_ROWS:
        lines.append(f"An overall F1 is given from {MIN_MEASURED_ROWS} rows up.")
    elif figures["classes"]:
        for name, title in _MULTI_LABEL_SHARES.items():
            low, high = figures[f"{name}_interval"]
            lines.append(f"{title:26}{figures[name]:.2%}  (95% interval {low:.2%} to {high:.2%})")
        lines.append(
            f"Macro-F1 is over the {len(figures['classes'])} labels that the rows have or were given."
        )
    if figures["rows_with_no_label"]:
        lines.append(
            "{:26}{rows_with_no_label}, of which {no_label_right} were given none".format(
                "Rows with no label", **figures
            )
        )
    lines += ["", "    total   missed  wrongly given  precision   recall       F1  label"]
    for row in figures["classes"]:
        precision, recall, f1 = (_percent(row[name]) for name in ("precision", "recall", "f1"))
        counts = "{total:9}{missed:9}{wrongly_given:15}".format(**row)
        lines.append(f"{counts}{precision:>11}{recall:>9}{f1:>9}  {row['label']}")
    return "\n".join(lines)


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
