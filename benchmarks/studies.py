"""Studying books: chapters, shares, intervals, the strongest split, and how long the studies take."""

import gzip
import random
import tempfile
from functools import partial
from pathlib import Path
from statistics import mean, median

import numpy as np
import psutil

from benchmarks import data
from benchmarks.measuring import Targets, peak_memory, run_python, seconds
from benchmarks.site import running_site
from classifier.common.limits import DEFAULT_LIMITS
from classifier.engine.study.passages import Contents
from classifier.engine.study.profile import chapter_totals, shares_of, work_profile
from classifier.engine.study.style import StyleCounts
from classifier.formats import ReadOptions, path_sources
from classifier.formats.book_files import read_books
from classifier.workflows import built_in
from classifier.workflows.degree_scale import degree_scale
from classifier.workflows.studying.books import book_passages

CHAPTERS = 200
SENTENCES = 100
DRAWS = 1_000
DRAWN_CHAPTERS = 3, 5, 8, 20


def novels(targets: Targets) -> None:
    books = list(read_books(path_sources([data.DATA / "books"]), ReadOptions(), DEFAULT_LIMITS, print))
    counts = sorted(max(chapter.number for chapter in book.chapters) for book in books)
    targets.at_most("Novels with a wrong number of chapters", counts != [56, 120, 120], 0, str(counts))
    contents = Contents()
    for work in StyleCounts(book_passages(books, contents), contents, "characters", ()).splits(100):
        targets.note(f"Strongest split of {work.work}", work.best_split, f"strength {work.strength:.1f}")
        if "红楼梦" in work.work:
            targets.at_most("Chapters from that split to chapter 80", abs(work.best_split - 80), 0)


def shares(targets: Targets) -> None:
    """Measure the error of the share of 文言, in chapters that mix the registers in known amounts."""
    chance = random.Random(0)
    rows = data.wenyan_dev("independent")
    all_classical, all_modern = data.texts_of(rows, "文言"), data.texts_of(rows, "白话")
    texts, truths = [], []
    for _ in range(CHAPTERS):
        classical = chance.sample(all_classical, chance.randint(0, SENTENCES))
        sentences = classical + chance.sample(all_modern, SENTENCES - len(classical))
        texts.append("\n".join(chance.sample(sentences, SENTENCES)))
        truths.append(_characters(classical) / _characters(sentences))
    measured = shares_of(built_in.load(built_in.DEFAULT), texts)
    errors = [100 * abs(chapter["文言"] - truth) for chapter, truth in zip(measured, truths, strict=True)]
    targets.at_most("Mean error of a share, points", mean(errors), 2, f"{max(errors):.1f} at most")


def _characters(sentences: list[str]) -> int:
    return sum(not character.isspace() for character in "".join(sentences))


def coverage(targets: Targets) -> None:
    """Measure how often the interval of some chapters, drawn with replacement, holds their novel's figure."""
    model, scale = built_in.load(built_in.DEFAULT), degree_scale()
    books = read_books(path_sources([data.DATA / "books"]), ReadOptions(), DEFAULT_LIMITS, print)
    contents = Contents()
    totals = chapter_totals(model, scale, book_passages(books, contents))
    chance = random.Random(0)
    for work, places in contents.works().items():
        chapters = [totals[place] for place in places]
        whole = work_profile(work, chapters, model, scale)
        for count in DRAWN_CHAPTERS:
            drawn = [
                work_profile(work, chance.choices(chapters, k=count), model, scale) for _ in range(DRAWS)
            ]
            name = f"{work}, {count} chapters"
            _check_coverage(
                targets, f"{name}, share", whole.shares["文言"], [part.intervals["文言"] for part in drawn]
            )
            _check_coverage(
                targets, f"{name}, degree", whole.degree, [part.degree_interval for part in drawn]
            )


def _check_coverage(targets: Targets, name: str, truth: float | None, intervals: list) -> None:
    assert truth is not None
    lows, highs = np.transpose(intervals)
    above, below = 100 * np.mean(lows > truth), 100 * np.mean(highs < truth)
    covered = 100 - above - below
    # A figure of 0 cannot be missed from below, so the two kinds of miss are told apart.
    detail = (
        f"{covered:.1f}% hold {100 * truth:.1f}, {above:.1f}% lie above it and {below:.1f}% below, "
        f"{100 * np.mean(highs - lows):.1f} points wide"
    )
    targets.at_most(f"{name}: points from 95%", abs(covered - 95), 3, detail)


def profile_speed(targets: Targets) -> None:
    novel = max((data.DATA / "books").iterdir(), key=lambda path: path.stat().st_size)
    ours = min(run_python(["manage.py", "profile", "--json", novel]).seconds for _ in range(3))
    peer = min(run_python(["manage.py", "classify", "--document", novel]).seconds for _ in range(3))
    targets.at_most("`profile` over `classify --document`", ours / peer, 2, f"{ours:.2f} s and {peer:.2f} s")


def concordance_speed(targets: Targets) -> None:
    rows = [f"{label}\t{text}\n" for label, text in data.wenyan_train()]
    with tempfile.TemporaryDirectory() as folder, running_site(Path(folder, "site")) as (user, worker):
        server = psutil.Process(worker.ppid())
        peaks = []
        for part in (rows[: len(rows) // 10], rows):
            project = user.new_project(str(len(part)))
            corpus = user.import_files(
                project, {"rows.tsv.gz": gzip.compress("".join(part).encode(), 1)}
            ).corpus
            with peak_memory([server]) as peak:
                for address in ("?q=之&order=left", "figures/?q=之"):
                    wait = seconds(partial(user.open, f"{project}concordance/{address}"))
                    targets.note(f"{len(part):,} rows, {address}, seconds", wait)
            peaks += peak
        targets.at_most(
            "The server's peak memory, with ten times the rows", peaks[1] / peaks[0], 1.2, str(peaks)
        )
        for word in ("桃花源", "天下", "之"):
            ours = median(seconds(partial(user.open, f"{project}concordance/?q={word}")) for _ in range(5))
            peer = median(seconds(partial(user.open, f"{corpus}?q={word}")) for _ in range(5))
            detail = f"{ours:.2f} s and {peer:.2f} s"
            targets.at_most(f"First page for {word}, over a corpus search", ours / peer, 3, detail)


def main() -> None:
    targets = Targets()
    for measure in (novels, shares, coverage, profile_speed, concordance_speed):
        measure(targets)
    targets.exit()


if __name__ == "__main__":
    main()
