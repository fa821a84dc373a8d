"""Scoring, the `classify` command and counting, as ratios to the peers."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks import data, peers
from benchmarks.measuring import Targets, run_python, seconds, timed
from classifier.engine.training.presets import FAST, WENYAN, adjusted
from classifier.engine.training.trainers import train
from classifier.workflows import built_in

LINES = 300_000


def _counting(targets: Targets, folder: Path) -> Any:
    """Measure training, and return the fastText model that it trained."""
    rows = data.wenyan_train()
    ours = seconds(lambda: train(rows, FAST), repeats=2)
    trained, fasttext = timed(lambda: peers.train_fasttext(rows))
    scikit = seconds(lambda: peers.train_scikit_learn(rows))
    targets.at_least(
        "Training `fast`: times fastText's speed", fasttext / ours, 3, f"{ours:.1f} s, {fasttext:.1f} s"
    )
    targets.at_least("Training `fast`: times scikit-learn's speed", scikit / ours, 10, f"{scikit:.1f} s")
    command = run_python(["manage.py", "train", data.WENYAN_TRAIN, "--out", folder / "fast.wenbai"])
    targets.at_most(
        "`train` command: peak MB", command.megabytes, 1000, f"{command.seconds:.1f} s with the files"
    )
    command = run_python(
        ["manage.py", "train", data.WENYAN_TRAIN, "--preset", "wenyan", "--out", folder / "model"]
    )
    learned = seconds(lambda: train(rows, WENYAN))
    detail = f"{learned:.1f} s; {command.seconds:.1f} s as a command"
    targets.at_most("Training `wenyan`: times fastText's time", learned / fasttext, 3, detail)
    targets.at_most("`train --preset wenyan`: peak MB", command.megabytes, 2000)
    tenth = seconds(lambda: train(rows[: len(rows) // 10], FAST), repeats=2)
    targets.at_most("Training on ten times the rows: times the time", ours / tenth, 12)
    return trained


def _scoring(targets: Targets, fasttext: Any, texts: list[str]) -> None:
    whole = built_in.load(built_in.DEFAULT)
    # Probabilities only, which is all that fastText gives.
    model = replace(
        whole, fluency=None, recipe=adjusted(whole.recipe, {"flag_junk": False, "ignore_layout": False})
    )

    def score(texts: list[str]) -> float:
        return seconds(lambda: model.decide(model.feature_sums(texts)).probabilities, repeats=3)

    ours = score(texts)
    theirs = seconds(lambda: peers.fasttext_probabilities(fasttext, texts), repeats=3)
    detail = f"{len(texts) / ours:,.0f} and {len(texts) / theirs:,.0f} sentences/s"
    targets.at_least("Batch scoring: times fastText's speed", theirs / ours, 5, detail)
    verdicts = seconds(lambda: whole.classify(texts), repeats=3)
    targets.at_least("The same with every check, and a verdict object for each", theirs / verdicts, 3.5)
    targets.at_most(
        "Scoring ten times the texts: times the time", ours / score(texts[: len(texts) // 10]), 12
    )
    book = "".join(texts)[:1_000_000]
    targets.at_most(
        "Scoring a text ten times as long: times the time", score([book]) / score([book[:100_000]]), 12
    )


def _command(targets: Targets, fasttext: Any, texts: list[str], folder: Path) -> None:
    lines, tenth, saved = folder / "lines.txt", folder / "tenth.txt", folder / "fasttext.bin"
    lines.write_text("\n".join(texts) + "\n", encoding="utf-8")
    tenth.write_text("\n".join(texts[: len(texts) // 10]) + "\n", encoding="utf-8")
    fasttext.save_model(str(saved))
    ours = min(run_python(["manage.py", "classify", lines]) for _ in range(3))
    theirs = min(run_python(["-m", "benchmarks.peers", saved, lines]) for _ in range(3))
    detail = f"{ours.seconds:.1f} s, {theirs.seconds:.1f} s"
    targets.at_least("`classify` command: times fastText's speed", theirs.seconds / ours.seconds, 2.5, detail)
    small = run_python(["manage.py", "classify", tenth])
    growth = ours.megabytes / small.megabytes
    targets.at_most(
        "`classify` on ten times the lines: times the memory", growth, 1.1, f"{ours.megabytes:.0f} MB"
    )


def main() -> None:
    targets = Targets()
    texts = [text for _, text in data.wenyan_train()[:LINES]]
    with tempfile.TemporaryDirectory() as folder:
        fasttext = _counting(targets, Path(folder))
        _scoring(targets, fasttext, texts)
        _command(targets, fasttext, texts, Path(folder))
    targets.exit()


if __name__ == "__main__":
    main()
