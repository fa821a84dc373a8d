"""Filtering JSON Lines documents, against a fastText script that does the same. Whole processes are timed."""

import json
import random
import tempfile
from itertools import islice
from pathlib import Path

from benchmarks import data, peers
from benchmarks.measuring import Process, Targets, run_python
from classifier.formats import Record, path_sources, read
from classifier.formats.options import ReadOptions

CHARACTERS = 80_000_000
KEEP = "--keep", "文言", "--min-probability", "0.9"


def write_documents(path: Path) -> None:
    """Write documents that each have 1 to 12 paragraphs of five training sentences of one class."""
    chance = random.Random(0)
    pools = [data.texts_of(data.wenyan_train(), label) for label in ("文言", "白话")]
    size = 0
    with path.open("w", encoding="utf-8") as file:
        while size < CHARACTERS:
            pool = chance.choice(pools)
            text = "\n".join("".join(chance.choices(pool, k=5)) for _ in range(chance.randint(1, 12)))
            file.write(json.dumps({"id": size, "text": text, "source": size % 7}, ensure_ascii=False) + "\n")
            size += len(text)


def classify(*arguments: object) -> Process:
    """Return the fastest of three runs of the `classify` command."""
    return min(run_python(["manage.py", "classify", *arguments, *KEEP]) for _ in range(3))


def speed(targets: Targets, folder: Path) -> None:
    whole = folder / "whole.jsonl"
    tenth = folder / "tenth.jsonl"
    out = folder / "out.jsonl"
    saved = folder / "fasttext.bin"
    write_documents(whole)
    peers.train_fasttext(data.wenyan_train()).save_model(str(saved))
    peer = min(run_python(["-m", "benchmarks.peers", saved, whole, out]) for _ in range(3)).seconds
    one, two = (classify(whole, "--out", out, "--bare", "--jobs", jobs) for jobs in (1, 2))
    for name, run, target in (("One process", one, 3), ("Two processes", two, 4.5)):
        targets.at_least(
            f"{name}: times the script's speed",
            peer / run.seconds,
            target,
            f"{run.seconds:.1f} s, {peer:.1f} s",
        )
    for name, flags in {"With the added columns": (), "By share": ("--bare", "--min-share", "0.5")}.items():
        run = run_python(["manage.py", "classify", whole, "--out", out, *flags, *KEEP])
        targets.note(
            f"{name}: times the script's speed",
            peer / run.seconds,
            f"{run.seconds:.1f} s, {run.megabytes:.0f} MB",
        )
    with whole.open("rb") as lines:
        tenth.write_bytes(b"".join(islice(lines, whole.read_bytes().count(b"\n") // 10)))
    small = classify(tenth, "--out", out, "--bare")
    rate = 0.9 * whole.stat().st_size / (one.seconds - small.seconds)
    targets.note("Core-hours for a terabyte", 1e12 / rate / 3600, f"{rate / 1e6:.0f} MB/s after the start")
    targets.at_most("Peak MB of a process", max(one.megabytes, two.megabytes), 500)
    targets.at_most("The same, over that with a tenth of the input", one.megabytes / small.megabytes, 1.1)


def precision(targets: Targets, folder: Path) -> None:
    junk = read(path_sources([data.REGISTERS_DEV / "junk.tsv"]), ReadOptions(label_column="kind"))
    rows = [
        *data.wenyan_dev("independent"),
        *((label, text) for label, text in data.genres() if label != "近代白话"),
    ]
    rows += [("junk", row.text) for row in junk if isinstance(row, Record)]
    mixed, out = folder / "mixed.jsonl", folder / "kept.jsonl"
    mixed.write_text("".join(json.dumps({"label": label, "text": text}) + "\n" for label, text in rows))
    run_python(["manage.py", "classify", mixed, "--out", out, *KEEP])
    kept = [json.loads(line)["label"] for line in out.read_bytes().splitlines()]
    targets.at_least("Precision, %", 100 * kept.count("文言") / len(kept), 99)
    targets.at_least("Recall, %", 100 * kept.count("文言") / sum(label == "文言" for label, _ in rows), 88)


def main() -> None:
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder:
        precision(targets, Path(folder))
        speed(targets, Path(folder))
    targets.exit()


if __name__ == "__main__":
    main()
