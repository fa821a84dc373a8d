"""Filtering JSON Lines documents, against a fastText script that does the same. Whole processes are timed."""

import gzip
import json
import random
import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from msgspec import structs

from benchmarks import data, peers
from benchmarks.measuring import Process, Targets, run, run_python
from classifier.formats import Record, path_sources, read
from classifier.formats.options import ReadOptions
from classifier.workflows import built_in
from classifier.workflows.annotating.annotations import SCREENED, Annotation, AnnotationParams
from classifier.workflows.annotating.judging import in_chunks, judge

CHARACTERS = 80_000_000
CRAWL_SHARES = {"现代白话": 94, "近代白话": 3, "文言": 3}
KEEP = "--keep", "文言", "--min-probability", "0.9"
# A probability of 0 keeps the most rows, and from 0.9 up the screen is stricter.
SCREEN_CHECKS = {
    "whole": AnnotationParams("文言", 0, add_columns=False),
    "--passages at 0.9": AnnotationParams("文言", 0.9, add_columns=False, passages=10),
    "--passages": AnnotationParams("文言", 0, add_columns=False, passages=10),
    "--passages 50": AnnotationParams("文言", 0, add_columns=False, passages=50),
    "--min-share 0.2 at 0.9": AnnotationParams("文言", 0.9, add_columns=False, min_share=0.2),
    "--min-share 0.5": AnnotationParams("文言", 0, add_columns=False, min_share=0.5),
}


def crawl() -> Iterator[str]:
    """Yield pages without end, drawn with repetition. Nearly all are modern, as in a real crawl."""
    chance = random.Random(0)
    labelled = data.pages()
    pools = [data.texts_of(labelled, label) for label in CRAWL_SHARES]
    while True:
        (pool,) = chance.choices(pools, list(CRAWL_SHARES.values()))
        yield chance.choice(pool)


def half_and_half() -> Iterator[str]:
    """Yield documents without end. Each has 1 to 12 paragraphs of five test sentences of one class."""
    chance = random.Random(0)
    pools = [data.texts_of(data.wenyan_dev("unseen-books"), label) for label in ("文言", "白话")]
    while True:
        pool = chance.choice(pools)
        yield "\n".join("".join(chance.choices(pool, k=5)) for _ in range(chance.randint(1, 12)))


def write_documents(path: Path, texts: Iterable[str], characters: int) -> None:
    size = 0
    with path.open("w", encoding="utf-8") as file:
        for text in texts:
            file.write(json.dumps({"id": size, "text": text, "source": size % 7}, ensure_ascii=False) + "\n")
            size += len(text)
            if size >= characters:
                return


def classify(path: Path, *flags: object, runs: int = 1) -> Process:
    """Return the fastest of these runs of the `classify` command."""
    command = ["manage.py", "classify", path, "--out", path.with_name("out.jsonl"), *KEEP, *flags]
    return min(run_python(command) for _ in range(runs))


def fasttext_script(model: Path, path: Path) -> Process:
    return run_python(["-m", "benchmarks.peers", model, path, path.with_name("out.jsonl")])


def fasttext_command(model: Path, path: Path) -> Process:
    """Time fastText's own command, which is spared the JSON: it gets spaced texts, and writes only labels."""
    spaced = path.with_name("spaced.txt")
    with path.open(encoding="utf-8") as lines, spaced.open("w", encoding="utf-8") as out:
        for line in lines:
            print(*peers.spaced([json.loads(line)["text"].replace("\n", "")]), file=out)
    return run(["fasttext", "predict-prob", model, spaced])


def compare(targets: Targets, name: str, ours: Process, peer: Process, target: float | None) -> None:
    measure = f"{name}: times the peer's speed"
    ratio = peer.cpu_seconds / ours.cpu_seconds
    detail = f"{ours.cpu_seconds:.1f} CPU seconds against {peer.cpu_seconds:.1f}, {ours.megabytes:.0f} MB"
    if target:
        targets.at_least(measure, ratio, target, detail)
    else:
        targets.note(measure, ratio, detail)


def crawl_speed(targets: Targets, folder: Path, fasttext_model: Path) -> None:
    path = folder / "crawl.jsonl"
    write_documents(path, crawl(), CHARACTERS)
    peer = fasttext_script(fasttext_model, path)
    whole = classify(path, "--bare", runs=2)
    passages = classify(path, "--bare", "--passages")
    long_passages = classify(path, "--bare", "--passages", 50)
    by_share = classify(path, "--bare", "--min-share", 0.5)
    compare(targets, "Crawl, --bare", whole, peer, 6)
    command = fasttext_command(fasttext_model, path)
    compare(targets, "Crawl, --bare, against fastText's command", whole, command, None)
    compare(targets, "Crawl, --passages", passages, peer, 2)
    compare(targets, "Crawl, --passages 50", long_passages, peer, 2)
    compare(targets, "Crawl, --min-share 0.5", by_share, peer, 2)
    compare(targets, "Crawl, with the added columns", classify(path), peer, None)
    unscreened = classify(path, "--bare", "--rejected", folder / "rejected.jsonl")
    compare(targets, "Crawl, with --rejected and so no screen", unscreened, peer, None)

    write_documents(path, crawl(), 5 * CHARACTERS)
    one, two = (classify(path, "--bare", "--jobs", jobs) for jobs in (1, 2))
    detail = f"{two.seconds:.1f} s against {one.seconds:.1f} s"
    targets.at_least(
        "Five times the crawl: two processes against one", one.seconds / two.seconds, 1.6, detail
    )
    rate = path.stat().st_size / one.cpu_seconds
    targets.note("Core-hours for a terabyte", 1e12 / rate / 3600, f"{rate / 1e6:.0f} MB/s")
    peak = max(process.megabytes for process in (whole, passages, by_share, unscreened, one, two))
    targets.at_most("Peak MB of a process", peak, 500)
    targets.at_most("Peak memory with five times the input, as a ratio", one.megabytes / whole.megabytes, 1.1)
    path.unlink()


def half_and_half_speed(targets: Targets, folder: Path, fasttext_model: Path) -> None:
    path = folder / "half.jsonl"
    write_documents(path, half_and_half(), CHARACTERS)
    peer = fasttext_script(fasttext_model, path)
    compare(targets, "Half and half, --bare", classify(path, "--bare"), peer, 2.5)


def junk() -> list[tuple[str, str]]:
    rows = read(path_sources([data.REGISTERS_DEV / "junk.tsv"]), ReadOptions(label_column="kind"))
    return [("junk", row.text) for row in rows if isinstance(row, Record)]


def kept_labels(rows: Iterable[tuple[str, str]], folder: Path, *flags: object) -> list[str]:
    path = folder / "labelled.jsonl"
    path.write_text("".join(json.dumps({"label": label, "text": text}) + "\n" for label, text in rows))
    classify(path, *flags)
    return [json.loads(line)["label"] for line in path.with_name("out.jsonl").read_bytes().splitlines()]


def precision(targets: Targets, folder: Path) -> None:
    """Measure what is kept as 文言. Every other row should be rejected, those of 近代白话 too."""
    sentences = [*data.wenyan_dev("independent"), *data.genres(), *junk()]
    for name, rows in {"Sentences": sentences, "Pages": data.pages()}.items():
        for model in (built_in.DEFAULT, built_in.REGISTERS):
            kept = kept_labels(rows, folder, "--model", model)
            right, early = kept.count("文言"), kept.count("近代白话")
            without_early = 100 * right / (len(kept) - early)
            detail = f"{without_early:.2f} without 近代白话"
            targets.note(f"{name}, {model}: precision, %", 100 * right / len(kept), detail)
            recall = 100 * right / len(data.texts_of(rows, "文言"))
            if rows is sentences and model == built_in.DEFAULT:
                targets.at_least(f"{name}, {model}: precision without 近代白话, %", without_early, 99)
                targets.at_least(f"{name}, {model}: recall, %", recall, 88)
            else:
                targets.note(f"{name}, {model}: recall, %", recall)


def novel_texts() -> Iterator[str]:
    """Yield the novels' paragraphs, and then the same as pages of eight."""
    for path in sorted((data.DATA / "books").iterdir()):
        paragraphs = [line for line in gzip.decompress(path.read_bytes()).decode().splitlines() if line]
        yield from paragraphs
        remaining = iter(paragraphs)
        while page := list(islice(remaining, 8)):
            yield "\n".join(page)


def annotations_of(texts: list[str], params: AnnotationParams) -> list[Annotation]:
    model = built_in.load(built_in.DEFAULT)
    return [row for chunk in in_chunks(model, texts) for row in judge(model, chunk, params).rows()]


def screen_changes(targets: Targets) -> None:
    """Count the rows that are kept with the screen or without it, and whose annotations differ."""
    labelled = [*data.wenyan_dev("independent"), *data.wenyan_dev("unseen-books"), *data.genres(), *junk()]
    texts = [text for _, text in labelled + data.pages()] + list(novel_texts())
    for name, params in SCREEN_CHECKS.items():
        plain = annotations_of(texts, params)
        screened = annotations_of(texts, structs.replace(params, screen=True))
        kept = [pair for pair in zip(plain, screened, strict=True) if not (pair[0].reason and pair[1].reason)]
        skipped = sum(row.reason == SCREENED for row in screened)
        detail = f"{len(kept):,} kept and {skipped:,} screened, of {len(texts):,}"
        changed = sum(before != after for before, after in kept)
        targets.at_most(f"Kept rows that the screen changes, {name}", changed, 0, detail)


def main() -> None:
    targets = Targets()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        fasttext_model = folder / "fasttext.bin"
        peers.train_fasttext(data.wenyan_train(), peers.tuned_settings("default")).save_model(
            str(fasttext_model)
        )
        crawl_speed(targets, folder, fasttext_model)
        half_and_half_speed(targets, folder, fasttext_model)
        precision(targets, folder)
    screen_changes(targets)
    targets.exit()


if __name__ == "__main__":
    main()
