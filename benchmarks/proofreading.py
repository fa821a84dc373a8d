"""Proofreading: the slips that it finds, its false alarms, its suggestions, and a class's wait."""

import json
import tempfile
from pathlib import Path

import msgspec

from benchmarks import data
from benchmarks.measuring import Targets, percent, run_python, timed
from benchmarks.site import running_site
from benchmarks.slip_scores import LabelledComposition, marks_per_thousand, passages, scores
from classifier.engine.proofreading.marks import LEVELS
from classifier.formats.types.prose.docx_comments import plain_docx
from classifier.workflows.marking.built_in_proofreader import FOLDER, built_in_proofreader

PUPILS = 50
CHARACTERS = 800
FOUND_TARGETS = {"word": 85, "particle": 40, "pattern": 65}


def on_compositions(targets: Targets) -> None:
    lines = (data.DATA / "slips" / "compositions.jsonl").read_bytes()
    compositions = msgspec.json.Decoder(LabelledComposition).decode_lines(lines)
    sound = passages(data.texts_of(data.wenyan_dev("unseen-books"), "文言"))
    proofread = built_in_proofreader().proofread
    for level in LEVELS:
        result = scores(compositions, proofread([composition.text for composition in compositions], level))
        false_marks = marks_per_thousand(sound, proofread(sound, level))
        if level != "normal":
            found = ", ".join(f"{kind}s {share:.1f}" for kind, share in result.found.items())
            detail = f"found: {found}; false marks in 1,000 characters: {false_marks:.2f}"
            targets.note(f"Marks that are right, {level}, %", result.right, detail)
            continue
        for kind, target in FOUND_TARGETS.items():
            targets.at_least(f"{kind.capitalize()}s found, %", result.found[kind], target)
        targets.at_least("Marks that are right, %", result.right, 92)
        targets.at_least("Found words with a labelled replacement suggested, %", result.suggested, 75)
        targets.at_most("False marks in 1,000 characters of unseen books", false_marks, 2)


def on_sentences(targets: Targets, swaps: list[dict], sound: list[str]) -> None:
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
        targets.at_least("Swaps found, %", percent_found, 65)
        targets.at_most("Sound sentences with any mark, %", false_alarms, 4)
        targets.note("Found swaps whose original is suggested, %", percent(suggested))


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


def memory(targets: Targets, sentences: list[str]) -> None:
    """Compare the peak memory for a text of a million characters with that for a short one."""
    text = "".join(sentences)
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        line = Path(folder, "line.txt")
        for length in (CHARACTERS, 1_000_000):
            line.write_text((text * (length // len(text) + 1))[:length], "utf-8")
            peaks.append(run_python(["manage.py", "proofread", line]).megabytes)
    short, long = peaks
    detail = f"{long:.0f} MB and {short:.0f} MB"
    targets.at_most("Memory for a million characters, over that for one composition", long / short, 2, detail)


def main() -> None:
    targets = Targets()
    swaps = list(map(json.loads, (data.DATA / "slips" / "dev.jsonl").read_text("utf-8").splitlines()))
    sound = data.texts_of(data.wenyan_dev("independent"), "文言")
    on_compositions(targets)
    on_sentences(targets, swaps, sound)
    targets.at_most("The data's size, MB", sum(path.stat().st_size for path in FOLDER.iterdir()) / 1e6, 8)
    with_slips = [swap["text"] for swap in swaps] * 9
    alternating = [text for pair in zip(with_slips, sound, strict=False) for text in pair]
    memory(targets, alternating)
    speed(targets, alternating)
    targets.exit()


if __name__ == "__main__":
    main()
