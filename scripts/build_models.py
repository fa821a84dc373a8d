"""Rebuild the built-in models from the folders that are named. `classic` learns from the first alone."""

import sys

from classifier.engine.examples import Example
from classifier.engine.scoring import model_file
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.training import presets
from classifier.engine.training.trainers import train
from classifier.workflows import built_in
from scripts.training_data import default_examples, examples_in, register_examples, training_files


def build(name: str, examples: list[Example], recipe: Recipe) -> None:
    model = train(examples, recipe)
    built_in.PATHS[name].write_bytes(model_file.dumps(model, compression_level=9))
    print(f"{name}: {model.counts.documents.sum():,} rows, {len(model.counts.vocabulary):,} features")


def main() -> None:
    folders = sys.argv[1:]
    build(built_in.CLASSIC, examples_in(folders[:1]), presets.CLASSIC)
    files = training_files(folders)
    build(built_in.DEFAULT, default_examples(files), presets.WENYAN)
    if folders[1:]:
        build(built_in.REGISTERS, register_examples(files), presets.WENYAN)


if __name__ == "__main__":
    main()
