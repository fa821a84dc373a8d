"""The CPU time of classifying and training, against fastText and scikit-learn."""

import gzip
import random
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import data, peers
from benchmarks.measuring import Targets, cpu_seconds_in_turns, cpu_timed, run, run_python
from benchmarks.saved_models import single_label
from classifier.engine.text.sentences import sentences
from classifier.engine.training.presets import FAST, WENYAN, adjusted
from classifier.engine.training.trainers import train
from classifier.workflows import built_in

SMALL_FILE_LINES = 1_000
TURNS = 3


def _held_out_texts() -> Iterator[str]:
    rows = [*data.wenyan_dev("unseen-books"), *data.wenyan_dev("independent"), *data.genres(), *data.pages()]
    for task in ("thucnews", "waimai", "email-zh"):
        rows += data.task(task, "train") + data.task(task, "test")
    yield from (text for _, text in rows)
    for path in sorted((data.DATA / "books").iterdir()):
        yield gzip.decompress(path.read_bytes()).decode()


def unseen_sentences() -> list[str]:
    """Return sentences that are in no training file, each once, in random order."""
    found = {text[start:end] for text in _held_out_texts() for start, end in sentences(text)}
    seen = {text for folder in data.ALL_TRAIN for _, text in data.examples(folder)}
    unseen = sorted(found - seen)
    random.Random(0).shuffle(unseen)
    return unseen


def _write_lines(path: Path, lines: list[str]) -> Path:
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def _commands(targets: Targets, fasttext_file: Path, texts: list[str], folder: Path) -> None:
    """Time whole processes, which each write both classes' probabilities for every line.

    fastText's own command is spared some work, since its input is already folded and spaced.
    """
    megabytes = {}
    for size in (len(texts), len(texts) // 10, SMALL_FILE_LINES):
        lines = _write_lines(folder / "lines.txt", texts[:size])
        spaced = _write_lines(folder / "spaced.txt", peers.spaced(texts[:size]))
        commands = {
            "`classify`": partial(run_python, ["manage.py", "classify", lines, "--jobs", 1]),
            "fastText's command": partial(run, ["fasttext", "predict-prob", fasttext_file, spaced, 2]),
            "the Python script": partial(run_python, ["-m", "benchmarks.peers", fasttext_file, lines]),
        }
        turns = [{name: command() for name, command in commands.items()} for _ in range(TURNS)]
        megabytes[size] = turns[0]["`classify`"].megabytes
        for name in commands:
            spent = median(turn[name].cpu_seconds for turn in turns)
            targets.note(f"{size:,} lines, {name}: CPU seconds", spent, f"{turns[0][name].megabytes:.0f} MB")
            if size == len(texts) and name != "`classify`":
                ratios = [turn[name].cpu_seconds / turn["`classify`"].cpu_seconds for turn in turns]
                detail = f"{min(ratios):.2f} to {max(ratios):.2f} in single turns"
                targets.at_least(f"`classify`: times the speed of {name}", median(ratios), 2.5, detail)
    growth = megabytes[len(texts)] / megabytes[len(texts) // 10]
    targets.at_most("`classify` on ten times the lines: times the memory", growth, 1.1)


def _scoring(targets: Targets, fasttext: Any, texts: list[str]) -> None:
    """Time models that are already open, on texts that are already in memory."""
    checked = single_label(built_in.DEFAULT)
    whole = built_in.load(built_in.DEFAULT)
    # Probabilities only, which is all that fastText gives.
    bare = replace(
        whole, fluency=None, recipe=adjusted(whole.recipe, {"flag_junk": False, "ignore_layout": False})
    )

    def score(texts: list[str]) -> object:
        return bare.decide(bare.feature_sums(texts)).probabilities

    book = "".join(texts)[:1_000_000]
    theirs, verdicts, ours, tenth, long, short = cpu_seconds_in_turns(
        partial(peers.fasttext_probabilities, fasttext, texts),
        partial(checked.classify_many, texts),
        partial(score, texts),
        partial(score, texts[: len(texts) // 10]),
        partial(score, [book]),
        partial(score, [book[:100_000]]),
    )
    targets.at_least(
        "Probabilities alone: times fastText's speed", theirs / ours, 5, f"{ours:.1f} s, {theirs:.1f} s"
    )
    targets.at_least("`classify_many`: times fastText's speed", theirs / verdicts, 3.5, f"{verdicts:.1f} s")
    targets.at_most("Scoring ten times the texts: times the time", ours / tenth, 12)
    targets.at_most("Scoring a text ten times as long: times the time", long / short, 12)


def _training(targets: Targets, fasttext_seconds: float, folder: Path) -> None:
    """Time training on rows that are already in memory, and measure the `train` command's memory."""
    rows = data.wenyan_train()
    fast, tenth = cpu_seconds_in_turns(
        partial(train, rows, FAST), partial(train, rows[: len(rows) // 10], FAST)
    )
    targets.at_least("Training `fast`: times fastText's speed", fasttext_seconds / fast, 3, f"{fast:.1f} s")
    targets.at_most("Training on ten times the rows: times the time", fast / tenth, 12)
    _, wenyan = cpu_timed(partial(train, rows, WENYAN))
    targets.at_most(
        "Training `wenyan`: times fastText's time", wenyan / fasttext_seconds, 3, f"{wenyan:.1f} s"
    )
    for preset, target in (("fast", 1000), ("wenyan", 2000)):
        command = run_python(
            [
                "manage.py",
                "train",
                data.WENYAN_TRAIN,
                "--preset",
                preset,
                "--out",
                folder / f"{preset}.wenbai",
            ]
        )
        detail = f"{command.cpu_seconds:.1f} s with the files"
        targets.at_most(f"`train --preset {preset}`: peak MB", command.megabytes, target, detail)
    _, scikit = cpu_timed(partial(peers.train_scikit_learn, rows))
    targets.at_least("Training `fast`: times scikit-learn's speed", scikit / fast, 10, f"{scikit:.1f} s")


def main() -> None:
    targets = Targets()
    texts = unseen_sentences()
    targets.note("Unseen sentences", len(texts), f"{sum(map(len, texts)):,} characters")
    rows = data.wenyan_train()
    fasttext, fasttext_seconds = cpu_timed(
        partial(peers.train_fasttext, rows, peers.tuned_settings("default"))
    )
    targets.note("Training fastText: CPU seconds", fasttext_seconds)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        fasttext_file = folder / "fasttext.bin"
        fasttext.save_model(str(fasttext_file))
        _commands(targets, fasttext_file, texts, folder)
        _scoring(targets, fasttext, texts)
        _training(targets, fasttext_seconds, folder)
    targets.exit()


if __name__ == "__main__":
    main()
