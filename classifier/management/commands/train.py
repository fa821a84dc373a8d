import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from classifier.engine import model_file
from classifier.engine.presets import PRESETS
from classifier.engine.training import train
from classifier.management.base import WenbaiCommand, add_file_arguments


class Command(WenbaiCommand):
    help = "Train a model on labelled files, and write it to a model file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--out", required=True, type=Path, metavar="PATH", help="the model file to write")
        parser.add_argument("--preset", default="fast", choices=PRESETS)
        parser.add_argument("--compact", action="store_true", help="take longer to write a smaller file")

    def handle(self, *args: Any, out: Path, preset: str, compact: bool, **options: Any) -> None:
        _check_destination(out, options["files"])
        model = train(
            self.examples(options),
            PRESETS[preset],
            max_classes=settings.LIMITS.classes,
            on_stage=lambda stage: self.stderr.write(f"{stage.capitalize()}…"),
        )
        _write_whole(out, model_file.dumps(model, compression_level=9 if compact else 1))
        rows, features = model.counts.documents.sum(), len(model.counts.vocabulary)
        self.stderr.write(f"Wrote {out}: {rows:,} rows, {len(model.labels)} classes, {features:,} features.")
        if model.held_out:
            self.stderr.write(
                f"Accuracy on {model.held_out.rows:,} held-out rows: {model.held_out.accuracy:.2%}"
            )
        if not model.calibration:
            self.stderr.write("There were too few rows to calibrate, so probabilities are raw and too sure.")


def _check_destination(out: Path, inputs: list[Path]) -> None:
    """Before training, which may take minutes."""
    if out.is_dir() or not os.access(out.parent, os.W_OK):
        raise CommandError(f"{out} cannot be written. Name a file in a folder that exists and is writable.")
    if out.resolve() in {path.resolve() for path in inputs}:
        raise CommandError(f"{out} is one of the training files. Choose another name for the model.")


def _write_whole(out: Path, data: bytes) -> None:
    """A failed write leaves any earlier model as it was."""
    draft = out.with_name(f"{out.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(data)
        draft.replace(out)
    finally:
        draft.unlink(missing_ok=True)
