"""Handing back: how the time for Word comments grows, and what a visitor's largest class costs."""

import time
import tracemalloc
from io import BytesIO

from benchmarks.measuring import Targets
from classifier.common.limits import DEFAULT_LIMITS
from classifier.formats.compositions import MAX_CHARACTERS, Composition
from classifier.workflows.marking.hand_back import HandBack
from classifier.workflows.marking.marked_compositions import mark_all

SENTENCE = "余觉得此言甚善，爸爸非常高兴，我们遂书之。"  # model-written


def class_of(pupils: int, characters: int) -> list[Composition]:
    text = (SENTENCE * characters)[:characters]
    return [Composition(str(pupil), text) for pupil in range(pupils)]


def hand_back(compositions: list[Composition]) -> HandBack:
    return HandBack(mark_all(compositions, "normal", ()), [], list, str, DEFAULT_LIMITS)


def cpu_seconds(files: HandBack, kind: str) -> float:
    start = time.process_time()
    files.write(kind, BytesIO())
    return time.process_time() - start


def peak_megabytes(pupils: int) -> float:
    """Return the most memory that proofreading a class takes, beyond the marks that it returns."""
    compositions = class_of(pupils, MAX_CHARACTERS)
    tracemalloc.start()
    marked = mark_all(compositions, "normal", ())
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(marked) == pupils
    return (peak - kept) / 1e6


def main() -> None:
    targets = Targets()
    short, long = (hand_back(class_of(1, size)) for size in (MAX_CHARACTERS // 4, MAX_CHARACTERS))
    short_seconds, long_seconds = (
        min(cpu_seconds(files, "docx") for _ in range(3)) for files in (short, long)
    )
    detail = f"{long_seconds:.2f} s and {short_seconds:.2f} s"
    targets.at_most(
        "A Word file with 4 times the comments, time ratio", long_seconds / short_seconds, 5, detail
    )

    files = hand_back(class_of(25, MAX_CHARACTERS))
    expected = files.seconds_for("zip")
    seconds = cpu_seconds(files, "zip")
    detail = f"{seconds:.1f} s for {sum(len(marked.marks) for marked in files.compositions):,} comments"
    targets.at_most("25 long compositions, over the cost declared", seconds / expected, 2, detail)

    few, many = peak_megabytes(2), peak_megabytes(8)
    targets.at_most(
        "4 times the class, working memory ratio", many / few, 1.5, f"{many:.0f} MB and {few:.0f} MB"
    )
    targets.exit()


if __name__ == "__main__":
    main()
