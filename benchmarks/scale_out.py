"""One worker against two, on the 文言/白话 training set seven times over.

With DATABASE_URL and CELERY_BROKER_URL it runs on those, which must be empty. Otherwise it is embedded.
"""

import os
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks import data
from benchmarks.measuring import Targets, peak_memory, timed
from benchmarks.site import User, running, running_site

REPEATS = 7


def train(
    user: User, project: str, corpora: list[str], workers: list[psutil.Process]
) -> tuple[bytes, float, float]:
    """The model, the better of two times, and the highest peak of memory."""

    def once() -> str:
        job = user.train(project, corpora)
        while not (answer := user.http.get(job)).is_redirect:
            assert 'id="progress"' in answer.text, "the training failed"
            time.sleep(0.5)
        return answer.headers["Location"]

    with peak_memory(workers) as peaks:
        runs = [timed(once) for _ in range(2)]
    return user.open(f"{runs[0][0]}download/").content, min(spent for _, spent in runs), max(peaks)


def main() -> None:
    targets = Targets()
    services = {name: os.environ.get(name, "") for name in ("DATABASE_URL", "CELERY_BROKER_URL")}
    files = {path.name: path.read_bytes() for path in data.WENYAN_TRAIN.iterdir()}
    with tempfile.TemporaryDirectory() as folder, running_site(Path(folder), **services) as (user, first):
        project = user.post("/projects/", name="Benchmark").headers["Location"]
        corpora = [user.import_files(project, files)[0] for _ in range(REPEATS)]
        alone, one, _ = train(user, project, corpora, [first])
        with running("worker", NBSITE_DATA_DIR=folder, **services) as second:
            time.sleep(5)
            together, two, peak = train(user, project, corpora, [first, psutil.Process(second.pid)])
    targets.at_least("Two workers' speed, against one's", one / two, 1.6, f"{one:.1f} s, {two:.1f} s")
    targets.at_most("A worker's peak MB", peak, 1500)
    targets.at_least("The two model files are identical", alone == together, 1)
    targets.exit()


if __name__ == "__main__":
    main()
