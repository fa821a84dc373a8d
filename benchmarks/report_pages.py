"""How fast a report on 100,000 rows opens, against one on 1,000."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks import data
from benchmarks.measuring import Targets, seconds, timed
from benchmarks.site import User, running_site

PAGES = {
    "The report": "",
    "Its wrong rows": "rows/?show=wrong",
    "A cell of its matrix": "rows/?show=right&truth=0&favoured=0",
    "The last page of all its rows": "rows/?last=1",
}


def _report(user: User, project: str, rows: int) -> tuple[str, float]:
    table = "".join(f"{label}\t{text}\n" for label, text in data.wenyan_train()[:rows])
    corpus, _, _ = user.import_files(project, {"rows.tsv": table.encode()})
    job = user.post(f"{project}reports/", model="classic", corpus=corpus.split("/")[2]).headers["Location"]
    _, spent = timed(lambda: user.wait_for_job(job))
    return user.http.get(job).headers["Location"], spent


def main() -> None:
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder, running_site(Path(folder)) as (user, _):
        project = user.post("/projects/", name="Reports").headers["Location"]
        (small, _), (large, spent) = _report(user, project, 1_000), _report(user, project, 100_000)
        targets.note("Making the report on 100,000 rows, s", spent)
        for name, page in PAGES.items():
            few, many = (seconds(partial(user.open, report + page), repeats=7) for report in (small, large))
            targets.at_most(f"{name}: times as long", many / few, 3, f"{1000 * many:.0f} ms")
    targets.exit()


if __name__ == "__main__":
    main()
