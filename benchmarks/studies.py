"""Studying books: chapters, shares, the strongest split, and the waits for a profile and a concordance."""

import gzip
import random
import tempfile
from functools import partial
from pathlib import Path
from statistics import mean, median

import psutil

from benchmarks import data
from benchmarks.measuring import Targets, peak_memory, run_python, seconds
from benchmarks.site import running_site
from classifier.common.limits import DEFAULT_LIMITS
from classifier.engine.study.passages import Contents
from classifier.engine.study.profile import shares_of
from classifier.engine.study.style import StyleCounts
from classifier.formats import ReadOptions, path_sources
from classifier.formats.book_files import read_books
from classifier.workflows import built_in
from classifier.workflows.studying.books import book_passages

CHAPTERS, SENTENCES = 200, 100


def novels(targets: Targets) -> None:
    books = list(read_books(path_sources([data.DATA / "books"]), ReadOptions(), DEFAULT_LIMITS, print))
    counts = sorted(max(each.number for each in book.chapters) for book in books)
    targets.at_most("Novels with a wrong number of chapters", counts != [56, 120, 120], 0, str(counts))
    contents = Contents()
    for work in StyleCounts(book_passages(books, contents), contents, "characters", ()).splits(100):
        targets.note(f"Strongest split of {work.work}", work.best_split, f"strength {work.strength:.1f}")


def shares(targets: Targets) -> None:
    chance, rows = random.Random(0), data.wenyan_dev("independent")
    pools = [[text for label, text in rows if label == own] for own in ("文言", "白话")]
    texts, truths = [], []
    for _ in range(CHAPTERS):
        classical = chance.randint(0, SENTENCES)
        parts = chance.sample(pools[0], classical), chance.sample(pools[1], SENTENCES - classical)
        sizes = [len("".join("".join(each).split())) for each in parts]
        texts.append("\n".join(chance.sample([*parts[0], *parts[1]], SENTENCES)))
        truths.append(sizes[0] / sum(sizes))
    found = shares_of(built_in.load(built_in.DEFAULT), texts)
    errors = [100 * abs(own["文言"] - truth) for own, truth in zip(found, truths, strict=True)]
    targets.at_most("Mean error of a share, points", mean(errors), 2, f"{max(errors):.1f} at most")


def profile_speed(targets: Targets) -> None:
    novel = max((data.DATA / "books").iterdir(), key=lambda each: each.stat().st_size)
    own, peer = (
        min(run_python(["manage.py", *arguments, novel]).seconds for _ in range(3))
        for arguments in (["profile", "--json"], ["classify", "--document"])
    )
    targets.at_most("`profile` over `classify --document`", own / peer, 2, f"{own:.2f} s and {peer:.2f} s")


def concordance_speed(targets: Targets) -> None:
    rows = [f"{label}\t{text}\n" for label, text in data.wenyan_train()]
    with tempfile.TemporaryDirectory() as folder, running_site(Path(folder, "site")) as (user, worker):
        server, peaks = psutil.Process(worker.ppid()), []
        for part in (rows[: len(rows) // 10], rows):
            project = user.post("/projects/", name=str(len(part))).headers["Location"]
            corpus, _, _ = user.import_files(
                project, {"rows.tsv.gz": gzip.compress("".join(part).encode(), 1)}
            )
            with peak_memory([server]) as peak:
                for address in ("?q=之&order=left", "figures/?q=之"):
                    wait = seconds(partial(user.open, f"{project}concordance/{address}"))
                    targets.note(f"{len(part):,} rows, {address}, seconds", wait)
            peaks += peak
        targets.at_most(
            "The server's peak memory, with ten times the rows", peaks[1] / peaks[0], 1.2, str(peaks)
        )
        for word in ("桃花源", "天下", "之"):
            own, peer = (
                median(seconds(partial(user.open, f"{address}?q={word}")) for _ in range(5))
                for address in (f"{project}concordance/", corpus)
            )
            detail = f"{own:.2f} s and {peer:.2f} s"
            targets.at_most(f"First page for {word}, over a corpus search", own / peer, 3, detail)


def main() -> None:
    targets = Targets()
    for measure in (novels, shares, profile_speed, concordance_speed):
        measure(targets)
    targets.exit()


if __name__ == "__main__":
    main()
