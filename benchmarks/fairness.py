"""A small training beside another project's two long cross-validations, on one worker."""

import re
import tempfile
import time
from pathlib import Path

from benchmarks import data
from benchmarks.measuring import Targets, seconds
from benchmarks.site import User, id_in, running_site

WATCHED_SECONDS = 30


def project_with(user: User, name: str, rows: list[tuple[str, str]]) -> tuple[str, str]:
    """Return the addresses of a new project, and of its corpus of these rows."""
    project = user.new_project(name)
    return project, user.import_files(project, {"rows.tsv": data.as_tsv(rows)}).corpus


def progress(user: User, job: str) -> str:
    return re.findall(r'<label for="progress">(.*?)<', user.open(f"{job}status/").text)[0]


def main() -> None:
    targets = Targets()
    rows = data.task("thucnews", "train")
    with tempfile.TemporaryDirectory() as folder, running_site(Path(folder)) as (user, _):
        large_project, large_corpus = project_with(user, "Large", rows)
        small_project, small_corpus = project_with(user, "Small", rows[:: len(rows) // 100])

        def train() -> None:
            user.wait_for_job(user.train(small_project, [small_corpus]))

        idle = seconds(train, repeats=2)
        fields = {"model": "auto", "corpus": id_in(large_corpus), "split": "train", "folds": 10, "seed": 0}
        first = user.submit(f"{large_project}reports/cross-validate/", None, **fields)
        second = user.submit(f"{large_project}reports/cross-validate/", None, **fields)
        shown = set()
        for _ in range(WATCHED_SECONDS):
            time.sleep(1)
            shown.add(progress(user, first))
        targets.at_least(f"Different progress lines in {WATCHED_SECONDS} s", len(shown), 3)
        beside = seconds(train)
        targets.at_most(
            "Small training, seconds added", beside - idle, 3, f"{beside:.1f} s, idle {idle:.1f} s"
        )

        waiting = progress(user, second)
        began = time.perf_counter()
        user.post(f"{first}cancel/")
        while progress(user, second) == waiting:
            time.sleep(0.1)
        targets.at_most("Seconds from a cancel to the next job", time.perf_counter() - began, 5)
    targets.exit()


if __name__ == "__main__":
    main()
