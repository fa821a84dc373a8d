"""Rebuild the built-in models from the folders that are named. `classic` learns from the first alone."""

import sys

from classifier.engine.examples import Example
from classifier.engine.scoring import model_file
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.training import presets
from classifier.engine.training.fitting import train
from classifier.services.trained_models import built_in
from scripts.training_data import DEFAULT_LABELS, REGISTER_LABELS, examples_in, relabelled

# On held-out books this is as accurate as the preset's 3, at half the size.
REGISTERS = presets.adjusted(presets.WENYAN, {"min_count": 5})


def build(name: str, examples: list[Example], recipe: Recipe) -> None:
    model = train(examples, recipe)
    built_in.PATHS[name].write_bytes(model_file.dumps(model, compression_level=9))
    print(f"{name}: {model.counts.documents.sum():,} rows, {len(model.counts.vocabulary):,} features")


def main() -> None:
    first, others = examples_in(sys.argv[1:2]), examples_in(sys.argv[2:]) if sys.argv[2:] else []
    build(built_in.CLASSIC, first, presets.CLASSIC)
    build(built_in.DEFAULT, relabelled(first + others, DEFAULT_LABELS), presets.WENYAN)
    if others:
        build(built_in.REGISTERS, relabelled(first + others, REGISTER_LABELS), REGISTERS)


if __name__ == "__main__":
    main()
