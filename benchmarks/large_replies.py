"""The API's cost for many texts, on a site of this benchmark's own, on loopback."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil

from benchmarks import data
from benchmarks.measuring import Targets, peak_memory, seconds
from benchmarks.site import User, id_in, running_site

TEXTS = 10_000
LENGTH = 100
CLASSES = 1_000


def reply_megabytes(user: User, **body: object) -> float:
    with user.http.stream("POST", "/api/v1/classify", json=body) as reply:
        return sum(map(len, reply.raise_for_status().iter_raw())) / 1e6


def spans(targets: Targets, user: User) -> None:
    prose = "".join(text for _, text in data.wenyan_dev("independent") * 99)
    for name, text in (("prose", prose), ("no punctuation", "".join(filter(str.isalpha, prose)))):
        texts = [text[start : start + LENGTH] for start in range(0, TEXTS * LENGTH, LENGTH)]
        many = seconds(partial(reply_megabytes, user, texts=texts, spans="sentence"), repeats=2)
        one = seconds(partial(reply_megabytes, user, texts=["".join(texts)], spans="sentence"), repeats=2)
        targets.at_most(
            f"Spans of many texts against one, {name}", many / one, 3, f"{many:.1f} s, {one:.1f} s"
        )


def many_classes(targets: Targets, user: User, server: psutil.Process) -> None:
    texts = [text[:20] for _, text in data.wenyan_dev("independent") * 99][:TEXTS]
    rows = [(f"c{number % CLASSES}", text) for number, text in enumerate(texts[: 2 * CLASSES])]
    project = user.new_project()
    corpus = user.import_files(project, {"rows.tsv": data.as_tsv(rows)}).corpus
    job = user.train(project, [corpus])
    user.wait_for_job(job)
    model = user.http.get(job).headers["Location"]
    user.post(f"{model}publish/", published="yes")
    ask = partial(reply_megabytes, user, model=id_in(model))
    ask(texts=texts[:1])
    before = server.memory_info().rss / 1e6
    with peak_memory([server]) as peaks, ThreadPoolExecutor(4) as threads:
        sent = [threads.submit(ask, texts=texts) for _ in range(4)]
        sizes = [call.result() for call in sent if not call.exception()]
    detail = f"{peaks[0] - before:.0f} MB more; {len(sizes)} of 4 answered, {sizes[0]:.0f} MB each"
    targets.at_most("Memory for four calls, against one reply", (peaks[0] - before) / sizes[0], 0.5, detail)
    targets.note("MB with top=3", ask(texts=texts, top=3))


def main() -> None:
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder, running_site(Path(folder)) as (user, worker):
        server = worker.parent()
        assert server
        many_classes(targets, user, server)
        spans(targets, user)
    targets.exit()


if __name__ == "__main__":
    main()
