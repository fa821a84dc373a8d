"""A small training beside another project's two long cross-validations, on one worker."""

import re
import tempfile
import time
from pathlib import Path

from benchmarks import data
from benchmarks.measuring import Targets, seconds
from benchmarks.site import User, running_site

WATCHED_SECONDS = 30


def project_with(user: User, name: str, rows: list[tuple[str, str]]) -> tuple[str, str]:
    project = user.post("/projects/", name=name).headers["Location"]
    table = "".join(f"{label}\t{text}\n" for label, text in [("label", "text"), *rows])
    return project, user.import_files(project, {"rows.tsv": table.encode()})[0]


def progress(user: User, job: str) -> str:
    return re.findall(r'<label for="progress">(.*?)<', user.open(f"{job}status/").text)[0]


def main() -> None:
    targets, rows = Targets(), data.task("thucnews", "train")
    with tempfile.TemporaryDirectory() as folder, running_site(Path(folder)) as (user, _):
        (large, news), (small, few) = (
            project_with(user, "Large", rows),
            project_with(user, "Small", rows[:: len(rows) // 100]),
        )

        def train() -> None:
            user.wait_for_job(user.train(small, [few]))

        idle = seconds(train, repeats=2)
        fields = {"model": "auto", "corpus": news.split("/")[2], "split": "train", "folds": 10, "seed": 0}
        first, second = (
            user.post(f"{large}reports/cross-validate/", None, **fields).headers["Location"] for _ in range(2)
        )
        shown = set()
        for _ in range(WATCHED_SECONDS):
            time.sleep(1)
            shown.add(progress(user, first))
        targets.at_least(f"Different progress lines in {WATCHED_SECONDS} s", len(shown), 3)
        beside = seconds(train)
        targets.at_most(
            "Small training, seconds added", beside - idle, 3, f"{beside:.1f} s, idle {idle:.1f} s"
        )

        waiting, began = progress(user, second), time.perf_counter()
        user.post(f"{first}cancel/")
        while progress(user, second) == waiting:
            time.sleep(0.1)
        targets.at_most("Seconds from a cancel to the next job", time.perf_counter() - began, 5)
    targets.exit()


if __name__ == "__main__":
    main()
