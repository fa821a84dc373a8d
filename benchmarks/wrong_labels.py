"""How many labels flipped at random reach the top of the review queue."""

import random
from itertools import islice

from benchmarks import data
from benchmarks.measuring import Targets, timed
from classifier.engine.evaluation.label_issues import wrong_labels

ROWS = 50_000
FLIPPED = 0.05
TOP = 0.075
_OTHER = {"文言": "白话", "白话": "文言"}


def main() -> None:
    targets = Targets()
    rows = data.wenyan_train()[:ROWS]
    flipped = set(random.Random(0).sample(range(ROWS), round(FLIPPED * ROWS)))
    noisy = [(_OTHER[label] if row in flipped else label, text) for row, (label, text) in enumerate(rows)]
    queue, seconds = timed(lambda: [issue.place for issue in wrong_labels(noisy)])
    top = flipped.intersection(islice(queue, round(TOP * ROWS)))
    targets.at_least(
        f"Flips in the top {TOP:.1%} of {ROWS:,} rows, %",
        100 * len(top) / len(flipped),
        90,
        f"{len(top):,} of {len(flipped):,}",
    )
    anywhere = 100 * len(flipped.intersection(queue)) / len(flipped)
    targets.note(
        "Flips anywhere in the queue, %", anywhere, f"{len(queue):,} rows, ranked in {seconds:.1f} s"
    )
    targets.exit()


if __name__ == "__main__":
    main()
