"""The `train` command, which writes a model file."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import NON_FIELD_ERRORS
from django.core.management.base import CommandError

from classifier.common.whole_files import whole_file
from classifier.engine.evaluation.significance import MIN_MEASURED_ROWS, sound_accuracy
from classifier.engine.examples import Example
from classifier.engine.explanation.keywords import unmatched_patterns
from classifier.engine.scoring import model_file
from classifier.engine.scoring.model import MAX_FINGERPRINTS, Model
from classifier.engine.text.fingerprints import SeenTexts
from classifier.engine.training import presets
from classifier.formats import path_sources, read_words
from classifier.forms.training.recipes import GROUPS, RecipeForm
from classifier.management.base import WenbaiCommand, add_file_arguments
from classifier.management.writing import check_destination


class Command(WenbaiCommand):
    help = "Train a model on labelled files, and write it to a model file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--out", required=True, type=Path, metavar="PATH", help="the model file to write")
        parser.add_argument("--preset", default="fast", choices=presets.PRESETS)
        parser.add_argument("--compact", action="store_true", help="take longer to write a smaller file")
        group = parser.add_argument_group("recipe", "Each changes the preset. See docs/methods.md.")
        for kind in ("stopwords", "keywords"):
            group.add_argument(
                f"--{kind}", action="append", default=[], type=Path, metavar="FILE", help="one a line"
            )
        group.add_argument("--keywords-only", action="store_true", help="use no other features")
        for name in chain.from_iterable(GROUPS.values()):
            field = RecipeForm.declared_fields[name]
            choices = [value for value, _ in getattr(field, "choices", ()) if value] or None
            described = f"{field.label}. {field.help_text}".replace("%", "%%")
            # Given more than once, a pattern is added and any other setting replaced.
            action = "append" if name == "patterns" else "store"
            group.add_argument(
                _flag(name), action=action, choices=choices, metavar=None if choices else "X", help=described
            )

    def handle(self, *args: Any, out: Path, preset: str, compact: bool, **options: Any) -> None:
        check_destination(out, options["files"])
        recipes = presets.recipes(preset, _changes(options))
        self._unlabelled = 0
        picked: set[str] = set()
        examples = self.examples(options, and_unlabelled=presets.reads_unlabelled(recipes), picked=picked)
        seen = SeenTexts(max_rows=MAX_FINGERPRINTS)
        model = presets.train_best(
            seen.noting(self._counting_unlabelled(examples)),
            recipes,
            picked=picked,
            max_classes=settings.LIMITS.classes,
            on_stage=lambda stage: self.stderr.write(f"{stage.capitalize()}…"),
        )
        if seen.is_complete:
            model = model.with_fingerprints(seen.fingerprints())
        data = model_file.dumps(model, compression_level=9 if compact else 1, limits=settings.LIMITS)
        with whole_file(out) as file:
            file.write(data)
        self._report_contents(model, out)
        self._report_accuracy(model, len(picked))

    def _report_contents(self, model: Model, out: Path) -> None:
        rows = model.counts.documents.sum()
        features = len(model.counts.vocabulary)
        self.stderr.write(f"Wrote {out}: {rows:,} rows, {len(model.labels)} classes, {features:,} features.")
        if self._unlabelled:
            use = (
                "It learned from them too." if model.event_model.reads_unlabelled else "It did not use them."
            )
            self.stderr.write(f"Rows without a label: {self._unlabelled:,}. {use}")
        for pattern in unmatched_patterns(model):
            self.stderr.write(f"The pattern {pattern} matched too few training texts to be a feature.")

    def _report_accuracy(self, model: Model, picked: int) -> None:
        if picked:
            self.stderr.write(f"Picked rows, which taught the model but did not measure it: {picked:,}")
        if model.held_out and sound_accuracy(model) is not None:
            for score in model.leaderboard:
                self.stderr.write(f"{score.accuracy:8.2%} right, log loss {score.log_loss:.3f}: {score.name}")
            self.stderr.write(
                f"Accuracy on {model.held_out.rows:,} held-out rows: {model.held_out.accuracy:.2%}"
            )
        else:
            self.stderr.write(f"An accuracy needs at least {MIN_MEASURED_ROWS} held-out rows.")
        if not model.calibration:
            self.stderr.write("There were too few rows to calibrate, so probabilities are raw and too sure.")

    def _counting_unlabelled(self, examples: Iterator[Example]) -> Iterator[Example]:
        for label, text in examples:
            if not label:
                self._unlabelled += 1
            yield label, text


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _changes(options: dict[str, Any]) -> dict[str, Any]:
    """Return the changes to the preset that the flags ask for, checked as the training page checks them."""
    form = RecipeForm(options | {"patterns": "\n".join(options["patterns"] or ())})
    if not form.is_valid():
        problems = [
            str(errors[0]) if name == NON_FIELD_ERRORS else f"{_flag(name)}: {errors[0]}"
            for name, errors in form.errors.items()
        ]
        raise CommandError(" ".join(problems))
    changes = form.changes() | {"keywords_only": options["keywords_only"]}
    for kind in ("stopwords", "keywords"):
        lists = (
            read_words(source, limits=settings.LIMITS, on_notice=partial(print, file=sys.stderr))
            for source in path_sources(options[kind])
        )
        changes[kind] = sorted(set().union(*lists))
    return changes
