"""Proofreading: the slips that it finds, its false alarms, its suggestions, and a class's wait."""

import json
import tempfile
from pathlib import Path

from benchmarks import data
from benchmarks.measuring import Targets, percent, run_python, timed
from benchmarks.site import running_site
from classifier.engine.proofreading.marks import LEVELS
from classifier.formats.types.prose.docx_comments import plain_docx
from classifier.workflows.marking.built_in_proofreader import PATH, built_in_proofreader

PUPILS = 50
CHARACTERS = 800


def accuracy(targets: Targets, swaps: list[dict], sound: list[str]) -> None:
    proofreader = built_in_proofreader()
    for level in LEVELS:
        results = proofreader.proofread([swap["text"] for swap in swaps], level)
        on_swap = [
            [flag for flag in result.flags if flag.start < swap["end"] and swap["start"] < flag.end]
            for swap, result in zip(swaps, results, strict=True)
        ]
        percent_found = percent([bool(flags) for flags in on_swap])
        false_alarms = percent([bool(result.flags) for result in proofreader.proofread(sound, level)])
        if level != "normal":
            targets.note(
                f"Swaps found, {level}, %", percent_found, f"sound sentences marked: {false_alarms:.2f}"
            )
            continue
        suggested = [
            swap["was"] in flags[0].suggestions for swap, flags in zip(swaps, on_swap, strict=True) if flags
        ]
        targets.at_least("Swaps found, %", percent_found, 83)
        targets.at_most("Sound sentences with any mark, %", false_alarms, 4)
        targets.at_least("Found swaps whose original is suggested, %", percent(suggested), 75)


def speed(targets: Targets, sentences: list[str]) -> None:
    """Measure the wait for a class's compositions. It is a new site's first, so it loads the counts too."""
    text = "".join(sentences) * 2
    files = [
        ("uploads", (f"{pupil}.docx", plain_docx(text[pupil * CHARACTERS :][:CHARACTERS])))
        for pupil in range(PUPILS)
    ]
    with tempfile.TemporaryDirectory() as folder:
        line = Path(folder, "line.txt")
        line.write_text(sentences[0], "utf-8")
        start = min(run_python(["manage.py", "classify", line]).seconds for _ in range(3))
        with running_site(Path(folder, "site")) as (user, _):
            project = user.new_project("Class")

            def in_project() -> str:
                address = user.submit(f"{project}assignments/", files, name="Class")
                user.wait_for_job(address)
                return user.open(address).text

            ways = {
                "in a project": in_project,
                "with no account": lambda: user.post("/proofread/", files, strictness="normal").text,
            }
            for name, way in ways.items():
                page, wait = timed(way)
                assert f"Compositions: {PUPILS}" in page
                detail = f"{wait:.2f} s and {start:.2f} s"
                targets.at_most(f"A class, {name}, over a start of `classify`", wait / start, 3, detail)


def main() -> None:
    targets = Targets()
    swaps = list(map(json.loads, (data.DATA / "slips" / "dev.jsonl").read_text("utf-8").splitlines()))
    sound = data.texts_of(data.wenyan_dev("independent"), "文言")
    accuracy(targets, swaps, sound)
    targets.at_most("The counts' size, MB", PATH.stat().st_size / 1e6, 8)
    with_slips = [swap["text"] for swap in swaps] * 9
    alternating = [text for pair in zip(with_slips, sound, strict=False) for text in pair]
    speed(targets, alternating)
    targets.exit()


if __name__ == "__main__":
    main()
