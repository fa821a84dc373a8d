"""One worker against two, on the 文言/白话 training set seven times over.

With DATABASE_URL and CELERY_BROKER_URL it runs on those, which must be empty. Otherwise it is embedded.
"""

import os
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks import data
from benchmarks.measuring import Targets, peak_memory, timed
from benchmarks.site import User, running, running_site

REPEATS = 7


class Training(NamedTuple):
    model_file: bytes
    seconds: float  # the better of two runs
    megabytes: float  # the highest peak of any worker


def train(user: User, project: str, corpora: list[str], workers: list[psutil.Process]) -> Training:

    def once() -> str:
        job = user.train(project, corpora)
        while not (answer := user.http.get(job)).is_redirect:
            assert 'id="progress"' in answer.text, "the training failed"
            time.sleep(0.5)
        return answer.headers["Location"]

    with peak_memory(workers) as peaks:
        model, first_seconds = timed(once)
        _, second_seconds = timed(once)
    return Training(user.open(f"{model}download/").content, min(first_seconds, second_seconds), max(peaks))


def main() -> None:
    targets = Targets()
    services = {name: os.environ.get(name, "") for name in ("DATABASE_URL", "CELERY_BROKER_URL")}
    files = {path.name: path.read_bytes() for path in data.WENYAN_TRAIN.iterdir()}
    with tempfile.TemporaryDirectory() as folder, running_site(Path(folder), **services) as (user, first):
        project = user.new_project()
        corpora = [user.import_files(project, files).corpus for _ in range(REPEATS)]
        one = train(user, project, corpora, [first])
        with running("worker", NBSITE_DATA_DIR=folder, **services) as second:
            time.sleep(5)
            two = train(user, project, corpora, [first, psutil.Process(second.pid)])
    detail = f"{one.seconds:.1f} s, {two.seconds:.1f} s"
    targets.at_least("Two workers' speed, against one's", one.seconds / two.seconds, 1.6, detail)
    targets.at_most("A worker's peak MB", two.megabytes, 1500)
    targets.at_least("The two model files are identical", one.model_file == two.model_file, 1)
    targets.exit()


if __name__ == "__main__":
    main()
