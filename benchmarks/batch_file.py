"""A 1,000,000-row table through the site, against the `classify` command on its texts alone."""

import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from benchmarks import data
from benchmarks.measuring import Targets, peak_memory, run_python, seconds
from benchmarks.site import running, running_site
from classifier.formats.types.csv_writer import csv_chunks

ROWS = 1_000_000


def main() -> None:
    targets = Targets()
    rows = list(islice(cycle(data.wenyan_train()), ROWS))
    table = b"".join(
        csv_chunks([("id", "label", "text"), *((number, *row) for number, row in enumerate(rows))])
    )
    with tempfile.TemporaryDirectory() as folder, running_site(Path(folder, "site")) as (user, worker):
        lines = Path(folder, "texts.txt")
        lines.write_text("".join(f"{text}\n" for _, text in rows), "utf-8")
        command = run_python(["manage.py", "classify", lines]).seconds
        project = user.new_project()
        page = user.submit(f"{project}files/", files={"file": ("rows.csv", table)}, model="default")
        user.wait_for_job(page)

        def classify() -> float:
            return seconds(lambda: user.wait_for_job(user.submit(page)))

        with peak_memory([worker]) as peak:
            spent = classify()
        assert user.open(f"{page}download/").content.count(b"\r\n") == ROWS + 1
        targets.at_most("Times the command's time", spent / command, 3, f"{spent:.1f} s, {command:.1f} s")
        targets.at_most("Worker's peak MB", max(peak), 500)
        with running("worker", NBSITE_DATA_DIR=str(Path(folder, "site"))):
            time.sleep(5)
            shared = min(classify(), classify())
        targets.at_least("Two workers' speed, against one's", spent / shared, 1.25, f"{shared:.1f} s")
    targets.exit()


if __name__ == "__main__":
    main()
