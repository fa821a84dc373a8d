"""The `train` command, which writes a model file."""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import NON_FIELD_ERRORS
from django.core.management.base import CommandError

from classifier.common.errors import InputError
from classifier.common.messages import TrainingMessage
from classifier.common.whole_files import whole_file
from classifier.engine.evaluation.significance import MIN_MEASURED_ROWS, sound_accuracy, sound_micro_f1
from classifier.engine.examples import Example
from classifier.engine.explanation.keywords import unmatched_patterns
from classifier.engine.explanation.seed_words import UnseenSeedWords
from classifier.engine.multi_label import model_file
from classifier.engine.multi_label import recipe as multi_label
from classifier.engine.multi_label import training as multi_label_training
from classifier.engine.multi_label.model import AnyModel, MultiLabelModel
from classifier.engine.scoring.model import MAX_FINGERPRINTS, Model
from classifier.engine.scoring.vocabulary import Vocabulary
from classifier.engine.training import presets
from classifier.engine.training.fitting import Stage
from classifier.engine.training.seen_texts import UNLABELLED, Labels, SeenTexts
from classifier.forms.training.recipes import RecipeForm
from classifier.management.base import WenbaiCommand, add_file_arguments
from classifier.management.reading import seed_words_in, words_in
from classifier.management.writing import check_destination
from classifier.services.trained_models.trained_models import rows_by_label

# The labels of this many rows help to tell which way round a table of seed words is.
_FIRST_ROWS = 2_000
_NAMED = 30  # A longer list of labels or words is cut short.
_PRESET_FOR_UNLABELLED = "few-labels"
_UNCALIBRATED = "There were too few rows to calibrate, so probabilities are raw and too sure."


class Command(WenbaiCommand):
    help = "Train a model on labelled files, and write it to a model file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--out", required=True, type=Path, metavar="PATH", help="the model file to write")
        parser.add_argument(
            "--preset",
            choices=presets.PRESETS,
            help="by default fast, or few-labels for seed words and unlabelled rows",
        )
        parser.add_argument("--compact", action="store_true", help="take longer to write a smaller file")
        group = parser.add_argument_group("recipe", "Each changes the preset. See docs/methods.md.")
        for kind in ("stopwords", "keywords"):
            group.add_argument(
                f"--{kind}",
                action="append",
                default=[],
                type=Path,
                metavar="FILE",
                help="a file with one word on each line",
            )
        group.add_argument(
            "--seed-words",
            action="append",
            default=[],
            type=Path,
            metavar="FILE",
            help="a table of label and word, to learn from besides the rows",
        )
        group.add_argument("--keywords-only", action="store_true", help="use no features but the keywords")
        for name in RecipeForm.setting_names:
            field = RecipeForm.declared_fields[name]
            choices = [value for value, _ in getattr(field, "choices", ()) if value] or None
            described = f"{field.label}. {field.help_text}".replace("%", "%%")
            # Given more than once, a pattern is added and any other setting replaced.
            action = "append" if name == "patterns" else "store"
            group.add_argument(
                _flag(name), action=action, choices=choices, metavar=None if choices else "X", help=described
            )

    def handle(self, *args: Any, out: Path, compact: bool, **options: Any) -> None:
        check_destination(out, [*options["files"], *options["seed_words"]])
        self._picked: set[str] = set()
        self._seen = SeenTexts(max_rows=MAX_FINGERPRINTS)
        self._unlabelled = 0
        model: AnyModel = (
            self._multi_label(options) if options["multi_label"] else self._single_label(options)
        )
        if self._seen.is_complete:
            model = model.with_fingerprints(self._seen.fingerprints())
        data = model_file.dumps(model, compression_level=9 if compact else 1, limits=settings.LIMITS)
        with whole_file(out) as file:
            file.write(data)
        if isinstance(model, MultiLabelModel):
            self._report_multi_label(model, out)
        else:
            self._report_single_label(model, out)

    def _single_label(self, options: dict[str, Any]) -> Model:
        changes = _changes(options)
        preset = options["preset"] or presets.DEFAULT
        examples: Iterator[Example]
        if options["seed_words"]:
            examples = self.examples(options, and_unlabelled=True, needs_labels=False, picked=self._picked)
            first_rows = list(islice(examples, _FIRST_ROWS))
            examples = chain(first_rows, examples)
            labels = {label for label, _ in first_rows}
            changes["seed_words"] = seed_words_in(options["seed_words"], labels - {""})
            if "" in labels and not options["preset"]:
                preset = _PRESET_FOR_UNLABELLED
                self.stderr.write(f"The preset is {preset}, which learns from unlabelled rows too.")
        else:
            and_unlabelled = presets.reads_unlabelled(presets.recipes(preset, changes))
            examples = self.examples(options, and_unlabelled=and_unlabelled, picked=self._picked)
        recipes = presets.recipes(preset, changes)
        self._unseen = UnseenSeedWords(next(iter(recipes.values())).features)
        examples = self._counting_unlabelled(self._unseen.noting(examples))
        if not presets.reads_unlabelled(recipes):
            examples = ((label, text) for label, text in examples if label)
        return presets.train_best(
            self._seen.noting(examples),
            recipes,
            picked=self._picked,
            max_classes=settings.LIMITS.classes,
            on_stage=self._report_stage,
        )

    def _multi_label(self, options: dict[str, Any]) -> MultiLabelModel:
        others = set(RecipeForm.setting_names) - set(multi_label.SETTINGS)
        if flags := sorted(_flag(name) for name in others if options[name] is not None):
            raise InputError(TrainingMessage.NOT_FOR_MULTI_LABEL, settings=", ".join(flags))
        if options["preset"]:
            self.stderr.write("A multi-label model has one method, so --preset is not used.")
        changes = _changes(options)
        examples = self.label_set_examples(
            options, needs_labels=not options["seed_words"], picked=self._picked
        )
        first_rows = list(islice(examples, _FIRST_ROWS))
        labels = {label for label_set, _ in first_rows for label in label_set or ()}
        recipe = multi_label.recipe(changes | {"seed_words": seed_words_in(options["seed_words"], labels)})
        self._unseen = UnseenSeedWords(recipe.features)
        return multi_label_training.train(
            self._seen.noting(self._counting_unlabelled(self._unseen.noting(chain(first_rows, examples)))),
            recipe,
            picked=self._picked,
            max_classes=settings.LIMITS.classes,
            on_stage=self._report_stage,
        )

    def _counting_unlabelled(self, examples: Iterable[tuple[Labels, str]]) -> Iterator[tuple[Labels, str]]:
        for label, text in examples:
            if label in UNLABELLED:
                self._unlabelled += 1
            yield label, text

    def _report_stage(self, stage: Stage) -> None:
        self.stderr.write(f"{stage.capitalize()}…")

    def _report_single_label(self, model: Model, out: Path) -> None:
        rows = model.counts.documents.sum()
        features = len(model.counts.vocabulary)
        self.stderr.write(f"Wrote {out}: {rows:,} rows, {len(model.labels)} classes, {features:,} features.")
        self._report_inputs(
            model, model.counts.vocabulary, used_unlabelled=model.event_model.reads_unlabelled
        )
        if model.held_out and sound_accuracy(model) is not None:
            for score in model.leaderboard:
                self.stderr.write(f"{score.accuracy:8.2%} right, log loss {score.log_loss:.3f}: {score.name}")
            self.stderr.write(
                f"Accuracy on {model.held_out.rows:,} held-out rows: {model.held_out.accuracy:.2%}"
            )
        else:
            self.stderr.write(f"An accuracy needs at least {MIN_MEASURED_ROWS} held-out rows.")
        if not model.calibration:
            self.stderr.write(_UNCALIBRATED)

    def _report_multi_label(self, model: MultiLabelModel, out: Path) -> None:
        features = len(model.vocabulary)
        self.stderr.write(
            f"Wrote {out}: {model.rows:,} rows, {len(model.labels)} labels, {features:,} features."
        )
        sizes = Counter(rows_by_label(model)).most_common()
        if with_rows := [f"{label} ({rows:,})" for label, rows in sizes if rows]:
            self.stderr.write(f"Rows by label: {_listed(with_rows)}")
        self._report_inputs(model, model.vocabulary, used_unlabelled=False)
        if model.held_out and sound_micro_f1(model) is not None:
            self.stderr.write(
                f"Micro-F1 on {model.held_out.rows:,} held-out rows: {model.held_out.micro_f1:.2%}"
            )
        else:
            self.stderr.write(f"A micro-F1 needs at least {MIN_MEASURED_ROWS} held-out rows.")
        if not model.is_calibrated:
            self.stderr.write(_UNCALIBRATED)

    def _report_inputs(self, model: AnyModel, vocabulary: Vocabulary, *, used_unlabelled: bool) -> None:
        """Say what became of the unlabelled rows, the seed words, the patterns and the picked rows."""
        if self._unlabelled:
            use = "It learned from them too." if used_unlabelled else "It did not use them."
            self.stderr.write(f"Rows without a label: {self._unlabelled:,}. {use}")
        features = model.recipe.features
        if features.seed_words:
            self.stderr.write(
                f"Seed words: {len(features.seed_words):,}, for {len(features.seed_labels):,} labels."
            )
        if labels := [label for label, rows in rows_by_label(model).items() if not rows]:
            self.stderr.write(f"Labels that have seed words and no labelled row: {_listed(labels)}")
        if self._unseen.words:
            self.stderr.write(f"Seed words that occur in no text: {_listed(self._unseen.words)}")
        for pattern in unmatched_patterns(features, vocabulary):
            self.stderr.write(f"The pattern {pattern} matched too few training texts to be a feature.")
        if self._picked:
            self.stderr.write(
                f"Picked rows, which taught the model but did not measure it: {len(self._picked):,}"
            )


def _listed(names: list[str]) -> str:
    shown = ", ".join(names[:_NAMED])
    return f"{shown}, and {len(names) - _NAMED:,} more" if len(names) > _NAMED else shown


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
        changes[kind] = sorted(set(words_in(options[kind])))
    return changes
