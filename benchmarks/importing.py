"""Importing the whole 文言/白话 training set through the site, while another user edits."""

import csv
import gzip
import sqlite3
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path
from statistics import median
from threading import Event

from benchmarks import data
from benchmarks.measuring import Targets, peak_memory, seconds
from benchmarks.site import User, running_site

FILES = sorted(data.WENYAN_TRAIN.glob("*.tsv.gz"))


def _bare_import(path: Path, files: list[Path], *, columns: int) -> None:
    path.unlink(missing_ok=True)
    names, places = ", ".join(f"c{number}" for number in range(columns)), ", ".join("?" * columns)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"CREATE TABLE rows (id INTEGER PRIMARY KEY, {names})")
        for file in files:
            with gzip.open(file, "rt", encoding="utf-8", newline="") as lines:
                rows = csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
                next(rows)
                database.executemany(f"INSERT INTO rows ({names}) VALUES ({places})", rows)


def _with_other_columns() -> bytes:
    rows = (
        f"{number}\t2024-{number % 12 + 1:02}-01\t店{number % 50}\t{label}\t{text}\n"
        for number, (label, text) in enumerate(data.wenyan_train())
    )
    return ("id\tdate\tshop\tlabel\ttext\n" + "".join(rows)).encode()


def _keep_editing(user: User, corpus: str, stop: Event) -> list[tuple[bool, float]]:
    """Edit one row until told to stop. Return, for each edit, whether it was saved and how long it took."""
    edits = []
    for version in count(1):
        if stop.wait(0.1):
            break
        start = time.perf_counter()
        response = user.post(
            f"{corpus}rows/1/", text=f"第{version}稿", label="白话", split="train", version=version
        )
        edits.append((response.is_redirect, time.perf_counter() - start))
    return edits


def _page_seconds(user: User, address: str) -> float:
    return median(seconds(lambda: user.open(address)) for _ in range(15))


def main() -> None:
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder, running_site(Path(folder, "site")) as (user, worker):
        bare = seconds(lambda: _bare_import(Path(folder, "bare.sqlite3"), FILES, columns=3), repeats=2)
        project = user.new_project()
        thousand = "".join(f"{label}\t{text}\n" for label, text in data.wenyan_train()[:1_000])
        small = user.import_files(project, {"small.tsv": thousand.encode()}).corpus
        small_page = _page_seconds(user, small)
        editor = user.invite(project, "second")
        stop = Event()
        with ThreadPoolExecutor() as pool, peak_memory([worker]) as peak:
            edits = pool.submit(_keep_editing, editor, small, stop)
            try:
                large, preview, landing = user.import_files(
                    project, {file.name: file.read_bytes() for file in FILES}
                )
            finally:
                stop.set()
        assert f"{len(data.wenyan_train()):,}" in user.http.get(large).text
        targets.at_most(
            "Import: times a bare script's time", landing / bare, 5, f"{landing:.1f} s, {bare:.1f} s"
        )
        targets.note("The same with the upload and the preview", (preview + landing) / bare)
        targets.at_most("Worker's peak MB", max(peak), 500)
        saved, waits = zip(*edits.result(), strict=True)
        targets.at_most(
            "Edits that failed meanwhile",
            saved.count(False),
            0,
            f"of {len(saved)}; the slowest {max(waits):.2f} s",
        )
        for name, query in (
            ("first page", ""),
            ("last page", "?last=1"),
            ("page of one label", "?label==文言"),
        ):
            cost = _page_seconds(user, large + query) / small_page
            targets.at_most(f"Corpus, {name}: times the cost with 1,000 rows", cost, 3)
        targets.note("A search that reads every row, in seconds", _page_seconds(user, f"{large}?q=桃花源"))
        wide = Path(folder, "wide.tsv.gz")
        wide.write_bytes(gzip.compress(_with_other_columns(), 1))
        bare = seconds(lambda: _bare_import(Path(folder, "bare.sqlite3"), [wide], columns=5), repeats=2)
        shops, _, landing = user.import_files(project, {wide.name: wide.read_bytes()})
        targets.at_most(
            "The import with three kept columns", landing / bare, 5, f"{landing:.1f} s, {bare:.1f} s"
        )
        targets.note(
            "A filter by one of them, in seconds", _page_seconds(user, f"{shops}?column=shop&value=店7")
        )
    targets.exit()


if __name__ == "__main__":
    main()
