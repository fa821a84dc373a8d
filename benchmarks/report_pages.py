"""How fast a report on 100,000 rows opens, against one on 1,000."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks import data
from benchmarks.measuring import Targets, seconds, timed
from benchmarks.site import User, id_in, running_site

PAGES = {
    "The report": "",
    "Its wrong rows": "rows/?show=wrong",
    "A cell of its matrix": "rows/?show=right&truth=0&favoured=0",
    "The last page of all its rows": "rows/?last=1",
}


def _report(user: User, project: str, rows: int) -> tuple[str, float]:
    """Make a report on this many rows. Return its address, and the seconds that it took."""
    table = "".join(f"{label}\t{text}\n" for label, text in data.wenyan_train()[:rows])
    corpus = user.import_files(project, {"rows.tsv": table.encode()}).corpus
    job = user.submit(f"{project}reports/", model="classic", corpus=id_in(corpus))
    _, spent = timed(lambda: user.wait_for_job(job))
    return user.http.get(job).headers["Location"], spent


def main() -> None:
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder, running_site(Path(folder)) as (user, _):
        project = user.new_project("Reports")
        small, _ = _report(user, project, 1_000)
        large, spent = _report(user, project, 100_000)
        targets.note("Making the report on 100,000 rows, s", spent)
        for name, page in PAGES.items():
            few = seconds(partial(user.open, small + page), repeats=7)
            many = seconds(partial(user.open, large + page), repeats=7)
            targets.at_most(f"{name}: times as long", many / few, 3, f"{1000 * many:.0f} ms")
    targets.exit()


if __name__ == "__main__":
    main()
